/* The stored type of a kernel. The build compiles each kernel once for every SAMPLE_BITS. */
#ifndef SEAHEAT_KERNEL_CURVES_SAMPLE_H
#define SEAHEAT_KERNEL_CURVES_SAMPLE_H

#include "kernel/arithmetic.h"

#if SAMPLE_BITS == 16
#define BY_TYPE(int16, float32, float64) int16
#elif SAMPLE_BITS == 32
#define BY_TYPE(int16, float32, float64) float32
#else
#define BY_TYPE(int16, float32, float64) float64
#endif

/* A second kernel of a source is named like its KERNEL, with _yearly after that. */
#define WITH_ENDING(name, ending) name##ending
#define YEARLY_NAME(name) WITH_ENDING(name, _yearly)

typedef BY_TYPE(int16_t, float, double) sample;
#define LOWEST BY_TYPE(INT16_MIN, (-INFINITY), (-INFINITY))
#define HIGHEST BY_TYPE(INT16_MAX, INFINITY, INFINITY)

/* Lists hold keys: samples, whose order a mirrored sweep has reversed with MIRROR. */
#define MIRROR(value, flip) (BY_TYPE((value) ^ (flip), (value) * (flip), (value) * (flip)))
#define FLIP(is_mirrored) ((sample)((is_mirrored) ? -1 : BY_TYPE(0, 1, 1)))

INLINE reals stored_value(reals key, bool is_mirrored)
{
    return is_mirrored ? BY_TYPE(-1, 0, 0) - key : key;
}

/* Leaves the larger value in a and the smaller in b. */
#define EXCHANGE(a, b)                                                                             \
    do {                                                                                           \
        const lanes exchanged = lanes_max(a, b);                                                   \
        (b) = THE_OTHER(a, b, exchanged);                                                          \
        (a) = exchanged;                                                                           \
    } while (0)

/* The lanes of a vector of samples fill this many vectors of reals. */
#define PART_COUNT (LANE_COUNT / REAL_COUNT)
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name that is declared.
#define EACH_PART(part)                                                                            \
    UNROLLED                                                                                       \
    for (int part = 0; part < PART_COUNT; part++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
