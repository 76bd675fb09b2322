#include "backend/cpu/finishing.h"

#include <math.h>
#include <stdbool.h>

#include "kernel/curves/smoothing.h"

enum {
    GROUP = CELL_ALIGNMENT / 2 /* cells whose sums stay in registers */
};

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

INLINE void smooth_group(const double *const *rows, int width, size_t first, double *result)
{
    const double *centres = rows[width / 2] + first;
    double sums[GROUP] = {0};
    bool has_sea = false;
    for (int i = 0; i < GROUP; i++) {
        has_sea |= !isnan(centres[i]);
    }
    for (int row = 0; has_sea && row < width; row++) {
        const double *values = rows[row] + first;
        for (int i = 0; i < GROUP; i++) {
            sums[i] += values[i] - centres[i];
        }
    }
    for (int i = 0; i < GROUP; i++) {
        const bool meets_gap = isnan(sums[i]) && !isnan(centres[i]);
        result[i] = meets_gap ? average_of_pairs(rows, width, first + (size_t)i)
                              : centres[i] + sums[i] / width;
    }
}

INLINE void smooth_groups(const double *const *rows, int width, size_t cells, double *result)
{
    for (size_t first = 0; first < cells; first += GROUP) {
        smooth_group(rows, width, first, result + first);
    }
}

WITH_WIDE_VECTORS void smooth_widely(const double *const *rows, int width, size_t cells,
                                     double *result)
{
    smooth_groups(rows, width, cells, result);
}

void smooth_rows(const instruction_set *isa, const double *const *rows, int width, size_t cells,
                 double *result)
{
    if (has_wide_vectors(isa)) {
        smooth_widely(rows, width, cells, result);
    } else {
        smooth_groups(rows, width, cells, result);
    }
}
