/* Where a series that --point or --area-mean made of a grid comes from. All 0 for other input. */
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
    const grid *stored;    /* that --point chose from, which no file records */
    double diagonal;       /* of the cell that it took, in km */
    cell_signature chosen; /* for the mean, by the grid, --region and --mask */
    cell_signature most;   /* that had a value on one day */
    double fewest;         /* on a day with any */
} cell_origin;

#endif
