/* The stored type of a kernel. The build compiles each kernel once for every SAMPLE_BITS. */
#ifndef SEAHEAT_BACKEND_ALGORITHM_SAMPLE_H
#define SEAHEAT_BACKEND_ALGORITHM_SAMPLE_H

#include "backend/arithmetic.h"

/* A column's sum is exact in `column_sum` for integers. MIRROR reverses the order of samples
 * where `flip` is FLIP, and changes nothing where it is NO_FLIP. */
#if SAMPLE_BITS == 16
typedef int16_t sample;
typedef int32_t column_sum;
#define LOWEST INT16_MIN
#define HIGHEST INT16_MAX
#define NO_FLIP 0
#define MIRROR(value, flip) ((sample)((value) ^ (flip)))
#else
#if SAMPLE_BITS == 32
typedef float sample;
#else
typedef double sample;
#endif
typedef double column_sum;
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#define NO_FLIP 1
#define MIRROR(value, flip) ((value) * (flip))
#endif
#define FLIP (-1)

/* Both values are read before the choice, so that a loop over lanes has no branch. */
INLINE sample choose(bool takes_first, sample first, sample second)
{
    return takes_first ? first : second;
}

#endif
