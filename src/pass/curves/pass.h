/* The pass that makes a climatology. A team's ring holds the columns of one or two batches of
 * pools, and a step's work on a band is to reduce a batch, and to finish and write what that
 * completes. */
#ifndef SEAHEAT_PASS_CURVES_PASS_H
#define SEAHEAT_PASS_CURVES_PASS_H

#include "output/sink.h"
#include "pass/curves/recipe.h"
#include "pass/curves/time_estimate.h"
#include "pass/sea_rows.h"
#include "pass/team.h"

typedef struct {
    /* To plan it. */
    day_source *source;  /* prepared */
    curve_recipe recipe; /* settled */
    sea_map sea;         /* the cells to reduce */

    pass_plan plan;
    plan_work work;

    /* To run it. */
    const sink *result; /* for a source on a device, arrays that lie there too */
    journal *log;       /* may be NULL */
} curve_pass;

/* All are collective. The first is for an array on a device, and the second leaves the plan without
 * cards where the third is to be made. */
seaheat_status plan_resident_curves(curve_pass *self, arena *memory, seaheat_error *error);
seaheat_status plan_curves_on_cards(curve_pass *self, arena *memory, seaheat_error *error);
seaheat_status plan_curves(curve_pass *self, arena *memory, seaheat_error *error);
seaheat_status run_curves(const curve_pass *self, pass_totals *totals, seaheat_error *error);

/* ---- For the files of this folder ---- */

enum {
    SLOTS_AT_ONCE = 16 /* that a thread finishes and writes */
};

/* In plan_shape.c. */
seaheat_status choose_curve_shape(curve_pass *self, arena *memory, seaheat_error *error);
slab_limits shape_limits(const curve_pass *self, const plan_shape *shape, int batches);

static inline int ring_columns(const curve_pass *self, const plan_shape *shape)
{
    return (int)shape->ring_rows / self->recipe.order.years;
}

static inline size_t kept_stride(const plan_shape *shape)
{
    return odd_stride(shape->band_cells);
}

/* A thread's room for finished rows, and for a piece of one with its land. */
static inline size_t finishing_cells(const plan_shape *shape)
{
    return SLOTS_AT_ONCE * kept_stride(shape) + piece_cells_for(shape->band_cells);
}

/* In by_cell.c: the same pass on the host where it needs whole records, and what a thread takes. */
seaheat_status plan_curves_by_cell(curve_pass *self, arena *memory, seaheat_error *error);
seaheat_status run_curves_by_cell(const curve_pass *self, pass_totals *totals,
                                  seaheat_error *error);
size_t cell_worker_bytes(const curve_recipe *recipe, size_t band_cells);
result_set written_results(const curve_recipe *recipe);

/* In resident.c: the same pass on a card. */
seaheat_status run_resident_curves(const curve_pass *self, pass_totals *totals,
                                   seaheat_error *error);

#endif
