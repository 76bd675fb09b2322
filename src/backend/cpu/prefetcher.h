/* Prefetching. Rows lie too far apart for the processor to foresee, and asking for a column at once
 * would stall it, so a few lines are asked for between the steps of the work. */
#ifndef SEAHEAT_BACKEND_CPU_PREFETCHER_H
#define SEAHEAT_BACKEND_CPU_PREFETCHER_H

#include "backend/cpu/tile.h"
#include "kernel/curves/sample.h"

/* Rows in the first-level cache would push out the lists. */
#define INTO_SECOND_LEVEL 2

/* So many groups share a cache line, and the rows to ask for. */
#define LINE_GROUPS (LINE_BYTES / VECTOR_BYTES)

/* The usual job has a sort, a pool and one and a half merges for every 30 rows. */
#define ROWS_PER_SORT (16 / LINE_GROUPS)
#define ROWS_PER_MERGE (8 / LINE_GROUPS)
#define ROWS_PER_POOL (4 / LINE_GROUPS)

typedef struct {
    const sample *cells;
    const size_t *row_starts;
} some_rows;

typedef struct {
    some_rows next;
    ptrdiff_t left;
} prefetcher;

/* For a network, which cannot afford to test for the end: past that, it asks for one row again. */
INLINE some_rows next_rows(prefetcher *self, int count)
{
    static const size_t first_row[ROWS_PER_SORT];
    const some_rows rows = self->next;
    if (self->left < count) {
        return (some_rows){rows.cells, first_row};
    }
    self->next.row_starts += count;
    self->left -= count;
    return rows;
}

INLINE void prefetch_row(some_rows rows, ptrdiff_t index)
{
    __builtin_prefetch(rows.cells + rows.row_starts[index], 0, INTO_SECOND_LEVEL);
}

/* Spreads `count` rows over the steps of a network. All but the rows are constants. */
INLINE void prefetch_at(some_rows rows, int count, int step, int steps)
{
    const int steps_per_row = steps / count;
    if (step % steps_per_row == 0 && step / steps_per_row < count) {
        prefetch_row(rows, step / steps_per_row);
    }
}

INLINE void prefetch_rows(prefetcher *self, ptrdiff_t most)
{
    const ptrdiff_t count = most < self->left ? most : self->left;
    for (ptrdiff_t i = 0; i < count; i++) {
        prefetch_row(self->next, i);
    }
    self->next.row_starts += count;
    self->left -= count;
}

#endif
