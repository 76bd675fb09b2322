/* Reducing slabs that lie on a station's card. */
#ifndef SEAHEAT_PASS_CURVES_SWEEPER_H
#define SEAHEAT_PASS_CURVES_SWEEPER_H

#include "pass/card/station.h"
#include "pass/curves/recipe.h"

typedef struct {
    const workspace *place;
    sweep_plan plan; /* its networks and the scratch are on the card */
    void *scratch;
} sweeper;

/* Gives a settled recipe its sweeps and its batches. */
seaheat_status plan_sweeping(curve_recipe *recipe, arena *memory, seaheat_error *error);

size_t sweeper_bytes(const curve_recipe *recipe, size_t band_cells);

seaheat_status sweeper_open(sweeper *self, const curve_recipe *recipe, station *post,
                            seaheat_error *error);

/* Queues the pools, and then the thinning of their results. */
seaheat_status sweep_pools(const sweeper *self, const slab *samples, const thinning *result,
                           seaheat_error *error);

#endif
