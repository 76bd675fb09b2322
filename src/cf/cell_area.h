/* How large cells are: as their file says, or by their bounds, or by their neighbours' places. */
#ifndef SEAHEAT_CF_CELL_AREA_H
#define SEAHEAT_CF_CELL_AREA_H

#include "cf/open_file.h"

/* Of the cells in a window of a stored grid. */
typedef struct {
    const grid *cells;
    rectangle window;
    enum {
        AREAS_STORED,
        AREAS_FROM_AXES,
        AREAS_FROM_NEIGHBOURS, /* on a curvilinear grid */
        AREAS_FROM_CORNERS     /* on an unstructured one */
    } basis;
    axis_roles stored;
    size_t bytes;             /* that reading them takes */
    const double *listed;     /* for each cell of the window */
    const double *given;      /* or for each stored cell */
    const double *factors[2]; /* or for each stored LATITUDE and LONGITUDE that lies on an axis */
} cell_areas;

/* Fails where the file gives no way to tell. */
seaheat_status find_areas(const open_file *file, const grid *cells, rectangle window,
                          cell_areas *areas, seaheat_error *error);
seaheat_status read_areas(open_file *file, arena *memory, cell_areas *areas, seaheat_error *error);

/* By the bounds of a LATITUDE or LONGITUDE that lies on an axis, as measure_factors gives them. */
seaheat_status read_bounded_factors(open_file *file, const grid *cells, int which, double *factors,
                                    bool *has_bounds, seaheat_error *error);

/* In proportion to the area of that cell of the window; 0 where it has none. */
double cell_area(const cell_areas *areas, size_t row, size_t column);

/* In square_metres.c: for each cell of the window, its area in whole square metres. `areas` comes
 * with its grid, its window and any that are given. */
seaheat_status list_square_metres(open_file *file, cell_areas *areas,
                                  const seaheat_run_options *run, double *sizes,
                                  seaheat_error *error);

#endif
