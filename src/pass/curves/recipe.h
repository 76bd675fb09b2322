/* What it takes to make the curves of any cells from their samples. */
#ifndef SEAHEAT_PASS_CURVES_RECIPE_H
#define SEAHEAT_PASS_CURVES_RECIPE_H

#include "backend/cpu/isa.h"
#include "backend/engine.h"
#include "pass/curves/batches.h"

typedef struct {
    slot_choice slots;
    engine *backend; /* NULL for a source on a device */
    const instruction_set *isa;

    /* Once settled. */
    day_filter wanted;
    reduction order;
    size_t band_cells; /* that the back end likes */

    batch_list batches; /* which are the plan's to make */
} curve_recipe;

/* On the prepared source, with the baseline settled. Reports the baseline and the back end. */
seaheat_status settle_recipe(curve_recipe *self, const seaheat_climatology_options *settings,
                             const day_source *source, seaheat_report *report,
                             seaheat_error *error);

/* The day that a column has in a year, counted from the baseline's first. Where the pools are to
 * leave it out, one that no record has. */
int pooled_day(const curve_recipe *self, int column, int year);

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
