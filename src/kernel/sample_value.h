/* Reading one sample, on a host or a device. */
#ifndef SEAHEAT_KERNEL_SAMPLE_VALUE_H
#define SEAHEAT_KERNEL_SAMPLE_VALUE_H

#include <math.h>
#include <stdbool.h>

#include "base/samples.h"
#include "kernel/reals.h"

INLINE double sample_at(sample_type type, const void *samples, size_t index)
{
    return type == SAMPLE_INT16     ? ((const int16_t *)samples)[index]
           : type == SAMPLE_FLOAT32 ? (double)((const float *)samples)[index]
                                    : ((const double *)samples)[index];
}

/* The temperature that a sample stands for, or NaN. */
INLINE double sample_value(const sample_encoding *encoding, const void *samples, size_t index)
{
    const double sample = sample_at(encoding->type, samples, index);
    const bool is_present =
        sample >= encoding->low && sample <= encoding->high && sample != encoding->marker;
    return is_present ? product(sample, encoding->scale) + encoding->offset : NAN;
}

#endif
