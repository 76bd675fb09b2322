/* How large a cell is, from the coordinates of its neighbours. */
#ifndef SEAHEAT_ARCHIVE_CELL_AREA_H
#define SEAHEAT_ARCHIVE_CELL_AREA_H

#include "archive/grid.h"

typedef struct {
    const grid *cells;
    bool is_even[2]; /* of a rectilinear grid: whether the axis has one spacing throughout */
} cell_areas;

cell_areas measure_cells(const grid *cells);

/* In proportion to the cell's area. Stations, and cells without places, all count 1. */
double cell_area(const cell_areas *areas, size_t row, size_t column);

#endif
