/* The pass that makes a climatology. A team's ring holds the columns of one or two batches of
 * pools, and a step's work on a band is to reduce a batch, and to finish and write what that
 * completes. */
#ifndef SEAHEAT_PASS_CURVES_PASS_H
#define SEAHEAT_PASS_CURVES_PASS_H

#include "backend/cpu/isa.h"
#include "backend/engine.h"
#include "kernel/curves/plan.h"
#include "output/sink.h"
#include "pass/curves/batches.h"
#include "pass/curves/time_estimate.h"
#include "pass/team.h"

typedef struct {
    /* To plan it. */
    day_source *source; /* prepared */
    const seaheat_run_options *run;
    slot_choice slots;
    day_filter wanted;
    reduction job;
    engine *backend;   /* NULL for a source on a device */
    size_t band_cells; /* that the back end likes */

    pass_plan plan;
    batch_list batches;
    plan_work work;
    sweep_plan sweeps; /* for a source on a device */

    /* To run it. */
    const instruction_set *isa;
    const sink *result; /* for a source on a device, arrays that lie there too */
    journal *log;       /* may be NULL */
} curve_pass;

/* Both are collective. */
seaheat_status plan_curves(curve_pass *self, arena *memory, seaheat_error *error);
seaheat_status run_curves(const curve_pass *self, pass_totals *totals, seaheat_error *error);

/* An odd number of cache lines, so that successive rows fall in different cache sets. */
size_t ring_row_stride(size_t cells, sample_type type);

/* ---- For the files of this folder ---- */

/* In plan_shape.c. */
seaheat_status choose_curve_shape(curve_pass *self, arena *memory, seaheat_error *error);
slab_limits shape_limits(const curve_pass *self, const plan_shape *shape, int batches);
size_t band_curve_bytes(const curve_pass *self, const plan_shape *shape, int rows);

static inline int ring_columns(const curve_pass *self, const plan_shape *shape)
{
    return (int)shape->ring_rows / self->job.years;
}

/* In resident.c: the same pass for a source on a device. */
seaheat_status plan_resident_curves(curve_pass *self, arena *memory, seaheat_error *error);
seaheat_status run_resident_curves(const curve_pass *self, pass_totals *totals,
                                   seaheat_error *error);

#endif
