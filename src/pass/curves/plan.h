/* How a job is cut up. A plan is plain data, and changes no bit of the result.
 *
 * The grid is cut into tiles. A team of threads takes one tile at a time through a list of steps. A
 * step reads some days into the team's ring of columns, reduces one batch of pools in each band of
 * the tile, or does both at once. Contiguous files give small tiles and teams of one; a compressed
 * field, which can only be read whole, gives one tile and one team. */
#ifndef SEAHEAT_PASS_CURVES_PLAN_H
#define SEAHEAT_PASS_CURVES_PLAN_H

#include "backend/engine.h"
#include "pass/curves/batches.h"
#include "pass/curves/price.h"
#include "pass/team.h"

/* What a plan is made for. */
typedef struct {
    const agenda *slots;
    const reduction *job;
    const day_filter *wanted;
    const day_source *source;
    const engine *backend;
    size_t band_cells; /* that the back end likes */
    int ranks;
    int threads;           /* of each */
    uint64_t memory_bytes; /* free for the plan to use */
} plan_terms;

/* The choices, and what follows from them at once. */
typedef struct {
    axis_cut cuts[2];
    bool is_relayed;
    int threads;
    int teams;
    int batch_pools;
    int ring_columns;
    size_t row_stride; /* of the ring, in samples */
    size_t band_cells;
    size_t bands; /* in the largest tile */
    slab_limits limits;

    size_t curve_bytes; /* for each band of each team */
    uint64_t memory_bytes;
    plan_work work;
    double seconds; /* a rough estimate, to compare plans by */
} plan_shape;

/* An odd number of cache lines, so that successive rows fall in different cache sets. */
size_t ring_row_stride(size_t cells, sample_type type);

/* The fastest shape that fits in the memory. If none does, returns false with the smallest. */
bool choose_shape(const plan_terms *terms, plan_shape *chosen);

typedef struct {
    plan_shape shape;
    team_plan teams; /* whose work on bands is a batch to reduce */
    batch_list batches;

    read_list reads; /* of all steps */
} plan;

seaheat_status make_plan(const plan_terms *terms, const plan_shape *shape, arena *memory,
                         plan *result, seaheat_error *error);

#endif
