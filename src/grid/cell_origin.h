/* Where the series that were made of a grid come from. All 0 for other input. */
#ifndef SEAHEAT_GRID_CELL_ORIGIN_H
#define SEAHEAT_GRID_CELL_ORIGIN_H

#include "grid/grid.h"

/* Tells sets of cells apart, in whatever order, precision and range of longitudes they are stored.
 */
typedef struct {
    double count;
    double distance; /* their mean one from one fixed place, in degrees */
} cell_signature;

typedef struct {
    cell_signature chosen; /* by the grid, --region, --regions and --mask */
    cell_signature most;   /* that had a value on one day */
    double fewest;         /* on a day with any */
} mean_origin;

typedef struct {
    const grid *stored;       /* that --point chose from, which no file records */
    double diagonal;          /* of the cell that it took, in km */
    const mean_origin *means; /* of each series of --area-mean */
    size_t mean_count;
} cell_origin;

#endif
