/* From the curves of single pools to the curves that are written. */
#ifndef SEAHEAT_BACKEND_CPU_FINISHING_H
#define SEAHEAT_BACKEND_CPU_FINISHING_H

#include "backend/cpu/isa.h"
#include "kernel/curves/thinning.h"

void thin_pools(const thinning *order);

/* Each cell's average of its two values; missing if either is. */
void average_rows(const double *before, const double *after, size_t cells, double *result);

/* Each cell's moving average over an odd number of rows, for the middle one. A missing value stays
 * missing, and its neighbours skip it and its opposite. Rows are padded to CELL_ALIGNMENT. */
void smooth_rows(const instruction_set *isa, const double *const *rows, int width, size_t cells,
                 double *result);

#endif
