/* A baseline_maker on one thread of the host, which takes a cube's strips one at a time. */
#ifndef SEAHEAT_PASS_BASELINES_ON_HOST_H
#define SEAHEAT_PASS_BASELINES_ON_HOST_H

#include "output/finished.h"
#include "pass/baselines/maker.h"
#include "pass/sea_rows.h"

/* Starts as {0}. It must not move once it is open. */
typedef struct {
    baseline_maker maker;
    arena *memory;
    engine_worker *backend;
} host_maker;

/* Gives a settled recipe its batches. */
void plan_host_maker(curve_recipe *recipe);

size_t host_maker_bytes(const curve_recipe *recipe, size_t held_cells);

/* On its thread. Close it in any case. */
seaheat_status host_maker_open(host_maker *self, const curve_recipe *recipe, size_t held_cells,
                               int thread, arena *memory, seaheat_error *error);
void host_maker_close(host_maker *self);

/* For that many cells, from those of the strip on. */
seaheat_status make_on_host(const host_maker *self, day_rows strip, size_t cells,
                            const stage *progress, seaheat_error *error);

/* All variables of product/curves.h, but for the slots that are `finished`, which may be NULL. */
seaheat_status write_host_curves(const host_maker *self, const sea_rows *cells, const sink *place,
                                 const result_set *finished, bool *has_values,
                                 seaheat_error *error);

#endif
