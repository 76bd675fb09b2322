/* How large a cell is, from the coordinates of its neighbours. */
#ifndef SEAHEAT_ARCHIVE_CELL_AREA_H
#define SEAHEAT_ARCHIVE_CELL_AREA_H

#include "archive/grid.h"

typedef struct {
    const grid *cells;
    enum {
        AREAS_FROM_AXES,
        AREAS_FROM_NEIGHBOURS, /* on a curvilinear grid */
        AREAS_UNKNOWN          /* as of stations */
    } basis;
    bool is_uneven[2]; /* the spacing of the LATITUDE and LONGITUDE axes */
} cell_areas;

cell_areas measure_cells(const grid *cells);

/* In proportion to the cell's area. Unknown areas are all 1. */
double cell_area(const cell_areas *areas, size_t row, size_t column);

#endif
