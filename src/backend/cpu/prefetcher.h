/* Prefetching. Rows lie too far apart for the processor to foresee, and asking for a column at once
 * would stall it, so the networks ask for one row now and then. */
#ifndef SEAHEAT_BACKEND_CPU_PREFETCHER_H
#define SEAHEAT_BACKEND_CPU_PREFETCHER_H

#include "backend/cpu/isa.h"
#include "kernel/curves/sample.h"

/* So many groups share a cache line, and the rows to ask for. */
#define STRIP_GROUPS (STRIP_BYTES / VECTOR_BYTES)

/* A little fewer than a sort and two merges have for each year, so that it keeps up. */
#define EXCHANGES_PER_ROW (11 * STRIP_GROUPS)

/* Rows in the first-level cache would push out the lists. */
#define INTO_SECOND_LEVEL 2

typedef struct prefetcher {
    const sample *next;
    size_t row_stride;
    int rows_left;
} prefetcher;

INLINE void foresee_row(prefetcher *self)
{
    if (self->rows_left > 0) {
        __builtin_prefetch(self->next, 0, INTO_SECOND_LEVEL);
        self->next += self->row_stride;
        self->rows_left--;
    }
}

#define FORESEE(ahead, exchange)                                                                   \
    ((exchange) % EXCHANGES_PER_ROW == 0 ? foresee_row(ahead) : (void)0)

#endif
