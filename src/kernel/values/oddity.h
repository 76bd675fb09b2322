/* Whether one sample is odd, on a host or a device. */
#ifndef SEAHEAT_KERNEL_VALUES_ODDITY_H
#define SEAHEAT_KERNEL_VALUES_ODDITY_H

#include <stdbool.h>

#include "base/samples.h"
#include "kernel/reals.h"

/* A sample is odd if it is present as declared, but lies outside low to high. Its type holds those
 * two exactly. */
typedef struct {
    sample_encoding declared;
    double low;
    double high;
} sample_limits;

/* In the sample's own type and without a branch, so that many are checked at once. */
#define MAY_BE_ODD_AS(type, limits, sample)                                                        \
    ((((sample) < (type)(limits)->low) | ((sample) > (type)(limits)->high)) &                      \
     ((sample) != (type)(limits)->declared.marker))
#define IS_ODD_AS(type, limits, sample)                                                            \
    (MAY_BE_ODD_AS(type, limits, sample) & ((sample) >= (type)(limits)->declared.low) &            \
     ((sample) <= (type)(limits)->declared.high))

/* Of the sample with those bits, which is `width` bytes wide. */
INLINE bool is_odd_sample(const sample_limits *limits, size_t width, uint64_t bits)
{
    const union {
        uint32_t bits;
        float sample;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double sample;
    } wide = {bits};
    return width == sizeof(int16_t) ? IS_ODD_AS(int16_t, limits, (int16_t)bits)
           : width == sizeof(float) ? IS_ODD_AS(float, limits, narrow.sample)
                                    : IS_ODD_AS(double, limits, wide.sample);
}

#endif
