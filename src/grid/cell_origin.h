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

/* A mean_origin as files and the library's callers have it: three counts, and two distances. */
static inline void mean_to_numbers(const mean_origin *own, double *counts, double *distances)
{
    counts[0] = own->chosen.count;
    counts[1] = own->most.count;
    counts[2] = own->fewest;
    distances[0] = own->chosen.distance;
    distances[1] = own->most.distance;
}

static inline mean_origin mean_from_numbers(const double *counts, const double *distances)
{
    return (mean_origin){{counts[0], distances[0]}, {counts[1], distances[1]}, counts[2]};
}

static inline void export_lone_mean(const cell_origin *origin, double numbers[SEAHEAT_AREA_NUMBERS])
{
    mean_to_numbers(origin->mean_count == 1 ? origin->means : &(mean_origin){0}, numbers,
                    numbers + 3);
}

#endif
