/* A column of a slab, followed without a division. */
#ifndef SEAHEAT_KERNEL_CURVES_CURSOR_H
#define SEAHEAT_KERNEL_CURVES_CURSOR_H

#include "kernel/curves/plan.h"
#include "kernel/curves/sample.h"

typedef struct {
    int number;   /* in the slab */
    int position; /* in its block */
    int place;    /* in the ring */
} cursor;

INLINE cursor first_column(const slab *samples)
{
    const cursor first = {0, 0, samples->first_column % samples->ring_columns};
    return first;
}

INLINE cursor next_column(const sweep *side, const slab *samples, cursor at)
{
    const cursor next = {at.number + 1, at.position + 1 < side->window ? at.position + 1 : 0,
                         at.place + 1 < samples->ring_columns ? at.place + 1 : 0};
    return next;
}

INLINE bool is_in_slab(const sweep *side, const slab *samples, cursor at)
{
    return at.number < samples->pools + side->window - 1;
}

/* The sample of the oldest year. */
INLINE const sample *column_start(const sweep *side, const slab *samples, cursor at, size_t cell)
{
    const size_t row = (size_t)at.place * (size_t)side->years;
    return (const sample *)samples->samples + row * samples->row_stride + cell;
}

#endif
