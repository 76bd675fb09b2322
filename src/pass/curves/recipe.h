/* What it takes to make the curves of any cells from their samples. */
#ifndef SEAHEAT_PASS_CURVES_RECIPE_H
#define SEAHEAT_PASS_CURVES_RECIPE_H

#include "backend/cpu/isa.h"
#include "backend/engine.h"
#include "grid/sea_map.h"
#include "kernel/curves/plan.h"
#include "pass/baselines/plan.h"

typedef struct {
    slot_choice slots;
    engine *backend; /* NULL for a source on a device */
    const instruction_set *isa;

    /* Once settled. */
    day_filter wanted;
    reduction order;
    baseline_plan *baselines; /* NULL unless the curves need whole records */
    size_t band_cells;        /* that the back end likes */

    /* These are the plan's to make. */
    batch_list batches;
    sweep_plan sweeps; /* for a pass on a card */
} curve_recipe;

/* On the prepared source, with the baseline settled. Reports the baseline. `searched` are the days
 * of a detection that makes the curves on its way, or NULL. */
seaheat_status settle_recipe(curve_recipe *self, const seaheat_climatology_options *settings,
                             const day_source *source, const day_range *searched, arena *memory,
                             seaheat_report *report, seaheat_error *error);

/* Settles it, unless a plan on cards has, and reports it. */
seaheat_status choose_backend(curve_recipe *self, const day_source *source, const sea_map *sea,
                              seaheat_report *report, seaheat_error *error);

/* The day that a column has in a year, counted from the baseline's first. Where the pools are to
 * leave it out, one that no record has. */
int pooled_day(const curve_recipe *self, int column, int year);

/* Of all columns, where some days come twice. */
static inline size_t pooled_days(const curve_recipe *self)
{
    return (size_t)self->slots.column_count * (size_t)self->order.years;
}

/* The work on a cell, as that many of its samples would take to pool. */
static inline double pooling_effort(const curve_recipe *self)
{
    return self->baselines ? baseline_effort(self->baselines) : (double)pooled_days(self);
}

/* An odd multiple of CELL_ALIGNMENT, so that rows do not all compete for the same cache lines. */
static inline size_t odd_stride(size_t band_cells)
{
    return band_cells | CELL_ALIGNMENT;
}

/* The mean and the thresholds. */
static inline size_t curve_count(const curve_recipe *self)
{
    return 1 + (size_t)self->order.percentile_count;
}

static inline int batch_columns(const curve_recipe *self, int pools)
{
    return pools + self->order.window - 1;
}

/* Of a slab: an odd number of cache lines, so that successive rows fall in different cache sets. */
size_t slab_row_stride(size_t cells, sample_type type);

#endif
