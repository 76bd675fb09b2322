/* Making the curves of a baseline_plan, in the same steps on the host and on a card. */
#ifndef SEAHEAT_PASS_BASELINES_MAKER_H
#define SEAHEAT_PASS_BASELINES_MAKER_H

#include "base/threads.h"
#include "kernel/baselines/steps.h"
#include "kernel/curves/thinning.h"
#include "pass/curves/recipe.h"

/* What the hardware does, in turn. Its memory lasts as long as the maker. */
typedef struct {
    seaheat_status (*allocate)(void *hardware, size_t bytes, void **memory, seaheat_error *error);
    seaheat_status (*share)(void *hardware, const void *table, size_t bytes, const void **shared,
                            seaheat_error *error);
    seaheat_status (*derive)(void *hardware, const baseline_step *step, seaheat_error *error);
    seaheat_status (*pool_years)(void *hardware, const yearly_pools *order, seaheat_error *error);
    seaheat_status (*reduce)(void *hardware, const slab *samples, const thinning *result,
                             seaheat_error *error);
    seaheat_status (*smooth)(void *hardware, const smoothing *order, seaheat_error *error);
} maker_calls;

typedef struct {
    size_t held;    /* cells whose curves are there at once */
    size_t at_once; /* and that are made at once */
    size_t sharers; /* cells times slots, that each have scratch for the years' lists */
} maker_size;

typedef struct {
    const curve_recipe *recipe;
    const maker_calls *calls;
    void *hardware;

    /* These lie with the hardware. */
    double *curves;      /* for each set and slot, a row of each curve */
    baseline_step blank; /* with the slopes, the counts, and the stride of all three */
    yearly_pools yearly;
    const double *const *circle; /* the first set's means around the year, as for smoothing */
} baseline_maker;

size_t baseline_maker_bytes(const curve_recipe *recipe, maker_size size);

/* It comes with its first three members. */
seaheat_status baseline_maker_open(baseline_maker *self, maker_size size, arena *memory,
                                   seaheat_error *error);

/* For `cells` of the held ones, from `first` on. It ends early if the job is stopping. */
seaheat_status make_baselines(const baseline_maker *self, day_rows samples, size_t first,
                              size_t cells, const stage *progress, seaheat_error *error);

/* Of the first set. */
static inline double *made_row(const baseline_maker *self, int slot_index, size_t curve)
{
    return curve_in(&self->blank, self->curves, (size_t)slot_index, (int)curve);
}

#endif
