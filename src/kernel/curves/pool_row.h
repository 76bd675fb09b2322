/* Finding a pool's place among the curves. */
#ifndef SEAHEAT_KERNEL_CURVES_POOL_ROW_H
#define SEAHEAT_KERNEL_CURVES_POOL_ROW_H

#include "kernel/reals.h"
#include "kernel/slab.h"

/* Where a group's results for one pool go. */
typedef struct {
    double *values;
    int32_t *samples;
    size_t stride;
} pool_row;

/* Curves without `rows` take the pools in order. */
INLINE pool_row row_of_pool(const curves *result, int values_per_pool, int pool, size_t cell)
{
    const size_t row = (size_t)(result->rows ? result->rows[pool] : pool);
    const pool_row place = {&result->values[row * values_per_pool * result->stride + cell],
                            &result->samples[row * result->stride + cell], result->stride};
    return place;
}

INLINE reals *values_in(pool_row row, int value_number)
{
    return (reals *)&row.values[value_number * row.stride];
}

#endif
