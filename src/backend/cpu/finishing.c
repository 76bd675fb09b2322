#include "backend/cpu/finishing.h"

#include "kernel/curves/smoothing.h"

void thin_pools(const thinning *order)
{
    for (int pool = 0; pool < order->pools; pool++) {
        const int32_t *counts = pool_counts(order, pool);
        const int32_t least = order->least_samples[pool];
        int has_sparse = 0; /* as a bool, this would not be vectorised */
        for (size_t cell = 0; cell < order->cells; cell++) {
            has_sparse |= is_sparse(counts[cell], least);
        }
        for (size_t cell = 0; has_sparse && cell < order->cells; cell++) {
            thin_cell(order, pool, cell);
        }
    }
}

void average_rows(const double *before, const double *after, size_t cells, double *result)
{
    for (size_t cell = 0; cell < cells; cell++) {
        result[cell] = average_of(before[cell], after[cell]);
    }
}

void smooth_rows(const instruction_set *isa, const double *const *rows, int width, size_t cells,
                 double *result)
{
    isa->smooth(rows, width, cells, result);
}
