/* The curves of some cells on the host, from their pools to the rows that are written. Each slot's
 * are kept only for as long as the batches need them. */
#ifndef SEAHEAT_PASS_CURVES_KEPT_CURVES_H
#define SEAHEAT_PASS_CURVES_KEPT_CURVES_H

#include "pass/curves/recipe.h"

typedef struct {
    const curve_recipe *recipe;
    curves rows;
    size_t cells;
} kept_curves;

size_t kept_curve_bytes(const curve_recipe *recipe, int rows, size_t stride);
kept_curves curves_kept_in(const curve_recipe *recipe, void *memory, size_t stride, size_t cells);

/* Has the back end reduce the slab of a batch, and completes its pools. */
seaheat_status reduce_batch(const kept_curves *self, engine_worker *backend, const slab *samples,
                            const batch *pools, seaheat_error *error);

/* The view of `count` cells from that one on, a multiple of CELL_ALIGNMENT, or of all the rest. */
kept_curves kept_part(const kept_curves *self, size_t first, size_t count);

/* A variable of product/curves.h for a written slot that is ready: as it is kept, or in `room`,
 * which is padded like a row. */
const double *finished_row(const kept_curves *self, int written, size_t variable, double *room);

#endif
