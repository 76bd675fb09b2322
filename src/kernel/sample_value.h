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

/* A sample for each lane, from that one on. */
INLINE reals samples_as_reals(sample_type type, const void *samples, size_t index)
{
#if REAL_COUNT == 8
    const char *first = (const char *)samples + index * sample_bytes(type);
    return type == SAMPLE_INT16
               ? _mm512_cvtepi32_pd(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)first)))
           : type == SAMPLE_FLOAT32 ? _mm512_cvtps_pd(_mm256_loadu_ps((const float *)first))
                                    : _mm512_loadu_pd(first);
#elif REAL_COUNT == 4
    const char *first = (const char *)samples + index * sample_bytes(type);
    return type == SAMPLE_INT16
               ? _mm256_cvtepi32_pd(_mm_cvtepi16_epi32(_mm_loadl_epi64((const __m128i *)first)))
           : type == SAMPLE_FLOAT32 ? _mm256_cvtps_pd(_mm_loadu_ps((const float *)first))
                                    : _mm256_loadu_pd((const double *)first);
#else
    double values[REAL_COUNT];
    for (size_t lane = 0; lane < REAL_COUNT; lane++) {
        values[lane] = sample_at(type, samples, index + lane);
    }
    return reals_at(values, 0);
#endif
}

/* The temperature that a sample stands for, or NaN. */
INLINE double sample_value(const sample_encoding *encoding, const void *samples, size_t index)
{
    const double stored = sample_at(encoding->type, samples, index);
    const bool is_present =
        stored >= encoding->low && stored <= encoding->high && stored != encoding->marker;
    return is_present ? product(stored, encoding->scale) + encoding->offset : NAN;
}

#endif
