/* Area means while they are made, for the three files that make them. There is a series for each
 * region of each layer. */
#ifndef SEAHEAT_SOURCE_FILTERS_AVERAGING_H
#define SEAHEAT_SOURCE_FILTERS_AVERAGING_H

#include "cf/cell_area.h"
#include "source/archive/scan.h"

/* Tiles follow the storage, and so would the rounding of a floating-point sum over them. Whole
 * numbers, of these parts of 1, add up the same in any order. */
static const double whole_units = 0x1p50;
static const double distance_units = 0x1p22;

typedef struct {
    uint64_t count;
    uint64_t distances;
} cell_sums;

typedef struct {
    __int128 weights;
    __int128 values;
    double huge_values; /* that do not fit, being no temperatures */
    cell_sums cells;
    uint64_t without_area; /* of those */
} day_sums;

/* Consecutive cells of a tile that count in one series. */
typedef struct {
    size_t first;
    size_t count;
    size_t series;
} cell_run;

typedef struct {
    archive *source;
    const region_set *regions; /* or NULL, for one series to a layer */
    size_t series;
    arena memory;
    tiling tiles;
    cell_areas areas;
    double largest_area;
    rectangle tile;
    double *weights; /* of its cells, from 0 to 1 */
    uint32_t *distances;
    arena run_memory;
    cell_run *runs; /* of each series in the order of its cells */
    size_t run_count;
    cell_sums *chosen; /* of each series */
    day_sums *sums;    /* for each day, of each series */
} averaging;

/* In areas.c. An array is like a file that has nothing but its grid. Close it in any case. */
seaheat_status open_for_areas(const catalog *files, open_file *main_file, seaheat_error *error);

/* In area_weights.c: settles the tiles and the areas. */
seaheat_status begin_weighing(averaging *state, seaheat_error *error);

/* In area_weights.c: fills in a tile's weights, distances and runs, and counts its chosen cells. */
seaheat_status weigh_tile(void *context, const rectangle *tile, seaheat_error *error);

/* In area_cover.c: takes from the means, which lie as the sums do, those that stand for other water
 * than usual. */
seaheat_status drop_shifted_days(averaging *state, double *means, seaheat_error *error);
size_t cover_bytes(const averaging *state);

#endif
