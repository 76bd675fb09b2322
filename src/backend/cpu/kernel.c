/* Compiled once for each instruction set and stored type, under the name KERNEL. */
#include "backend/cpu/lanes.h"
#include "backend/cpu/prefetcher.h"

#include "base/numbers.h"
#include "kernel/curves/sweep.h"

#define STRIP_CELLS (STRIP_BYTES / sizeof(sample))

/* Prefetching may fall behind by a few columns, and catches up during a block's suffix merges. */
#define COLUMNS_BEHIND 4
#define COLUMNS_AHEAD (COLUMNS_BEHIND + 3)

cpu_kernel KERNEL;

/* The column that is being prefetched, which runs on into the next strip. */
typedef struct {
    cursor at;
    size_t cell;
    prefetcher rows;
} scout;

INLINE void advance_scout(const sweep *side, const slab *samples, scout *self)
{
    self->at = next_column(side, samples, self->at);
    if (!is_in_slab(side, samples, self->at)) {
        self->at = first_column(samples);
        self->cell += STRIP_CELLS;
    }
}

/* Adds the scout's column to the rows to be asked for, which must lie one after the other. */
INLINE void foresee_column(const sweep *side, const slab *samples, scout *self)
{
    prefetcher *rows = &self->rows;
    const bool follows_on = self->at.number > 0 && self->at.place > 0;
    while (rows->rows_left > (follows_on ? COLUMNS_BEHIND * side->years : 0)) {
        foresee_row(rows);
    }
    if (self->cell < samples->cells) {
        if (rows->rows_left == 0) {
            rows->next = column_start(side, samples, self->at, self->cell);
        }
        rows->rows_left += side->years;
    }
}

/* A store that misses the cache holds up all the networks' stores behind it. */
INLINE void prefetch_results(const sweep *side, const slab *samples, const curves *result,
                             const scout *ahead)
{
    const int pool = ahead->at.number - (side->window - 1);
    if (pool < 0 || ahead->cell >= samples->cells) {
        return;
    }
    const pool_row row = row_of_pool(side, result, pool, ahead->cell);
    for (size_t cell = 0; cell < STRIP_CELLS; cell += STRIP_BYTES / sizeof(double)) {
        __builtin_prefetch(&row.samples[cell], 1);
        for (int value = 0; value < side->values_per_pool; value++) {
            __builtin_prefetch(&row.values[value * row.stride + cell], 1);
        }
    }
}

static void sweep_strip(const sweep *side, const slab *samples, const curves *result, size_t cell,
                        char *scratch, scout *ahead)
{
    const list_shape shape = side->shape;
    const size_t piece_bytes = scratch_piece_bytes(shape, side->window);
    group groups[STRIP_GROUPS];
    for (size_t i = 0; i < STRIP_GROUPS; i++) {
        groups[i] =
            group_at(cell + i * LANE_COUNT, shape, side->window, &scratch[i * piece_bytes], 0);
        groups[i].tools.ahead = &ahead->rows;
    }
    for (cursor at = first_column(samples); is_in_slab(side, samples, at);
         at = next_column(side, samples, at)) {
        foresee_column(side, samples, ahead);
        prefetch_results(side, samples, result, ahead);
        for (size_t i = 0; i < STRIP_GROUPS; i++) {
            sweep_column(side, shape, samples, result, &groups[i], at);
        }
        advance_scout(side, samples, ahead);
    }
}

void KERNEL(const sweep *side, const slab *samples, const curves *result, void *scratch)
{
    scout ahead = {.at = first_column(samples), .rows = {.row_stride = samples->row_stride}};
    for (int i = 0; i < COLUMNS_AHEAD; i++) {
        advance_scout(side, samples, &ahead);
    }
    for (size_t cell = 0; cell < samples->cells; cell += STRIP_CELLS) {
        sweep_strip(side, samples, result, cell, scratch, &ahead);
    }
}
