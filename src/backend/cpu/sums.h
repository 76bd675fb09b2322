/* Adding up vectors of samples. */
#ifndef SEAHEAT_BACKEND_CPU_SUMS_H
#define SEAHEAT_BACKEND_CPU_SUMS_H

#include "backend/cpu/lanes.h"

/* Sums are wider than samples, but for float64. */
#define SUM_COUNT BY_TYPE(2, 2, 1)

typedef struct {
    BY_TYPE(int32s, reals, reals) halves[SUM_COUNT];
} column_sum;

INLINE void add_samples(column_sum *sum, const lanes *stored)
{
    UNROLLED
    for (int i = 0; i < SUM_COUNT; i++) {
        sum->halves[i] += BY_TYPE(widen_int16s(((const half_int16s *)stored)[i]),
                                  widen_floats(((const half_floats *)stored)[i]), *stored);
    }
}

INLINE reals sum_part(const column_sum *sum, int part)
{
    return BY_TYPE(int32_half(sum->halves[part / 2], part % 2), sum->halves[part],
                   sum->halves[part]);
}

#endif
