/* Taking away the results of pools with too few samples, on a host or a device. */
#ifndef SEAHEAT_KERNEL_CURVES_THINNING_H
#define SEAHEAT_KERNEL_CURVES_THINNING_H

#include <math.h>

#include "kernel/reals.h"
#include "kernel/slab.h"

typedef struct {
    curves result;
    const int32_t *least_samples; /* for each pool */
    int pools;
    int values_per_pool;
    size_t cells;
} thinning;

INLINE const int32_t *pool_counts(const thinning *order, int pool)
{
    return order->result.samples + (size_t)order->result.rows[pool] * order->result.stride;
}

/* An empty pool has no results already. */
INLINE bool is_sparse(int32_t count, int32_t least)
{
    return (count > 0) & (count < least);
}

INLINE void thin_cell(const thinning *order, int pool, size_t cell)
{
    if (is_sparse(pool_counts(order, pool)[cell], order->least_samples[pool])) {
        const size_t first = (size_t)order->result.rows[pool] * (size_t)order->values_per_pool;
        for (size_t row = first; row < first + (size_t)order->values_per_pool; row++) {
            order->result.values[row * order->result.stride + cell] = NAN;
        }
    }
}

#endif
