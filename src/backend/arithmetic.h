/* The arithmetic of ranks, means and thresholds. Every back end takes it from here, so that all
 * round alike. */
#ifndef SEAHEAT_BACKEND_ARITHMETIC_H
#define SEAHEAT_BACKEND_ARITHMETIC_H

#include <math.h>

#include "backend/slab.h"

#if defined(__CUDACC__) || defined(__HIP__)
#define INLINE static __device__ __forceinline__
#else
#define INLINE static inline __attribute__((always_inline))
#endif

/* Among n sorted samples a percentile lies at (n + count_shift) * share + rank_shift. */
typedef struct {
    double count_shift;
    double share;
    double rank_shift;
} rank_rule;

static inline rank_rule rank_rule_of(seaheat_method method, double percentile)
{
    const rank_rule linear = {-1, percentile / 100, 0};
    const rank_rule hazen = {0, percentile / 100, -0.5};
    const rank_rule median_unbiased = {1.0 / 3, percentile / 100, -2.0 / 3};
    if (method == SEAHEAT_METHOD_LINEAR) {
        return linear;
    }
    return method == SEAHEAT_METHOD_HAZEN ? hazen : median_unbiased;
}

/* From 0 to count - 1. */
INLINE double rank_among(rank_rule rule, int32_t count)
{
    const double last = count - 1.0;
    const double rank = (count + rule.count_shift) * rule.share + rule.rank_shift;
    const double capped = rank < last ? rank : last;
    return capped > 0 ? capped : 0;
}

INLINE double unpack(const sample_encoding *encoding, double stored)
{
    return stored * encoding->scale + encoding->offset;
}

/* `lower` and `upper` are the unpacked samples on either side of `rank`. */
INLINE double interpolate(double rank, double lower, double upper)
{
    return lower + (rank - (int32_t)rank) * (upper - lower);
}

INLINE double mean_of(const sample_encoding *encoding, double stored_sum, int32_t count)
{
    return unpack(encoding, stored_sum / count);
}

/* A result as it is stored. Processors differ in the NaN that an overflow leads to, and sorts in
 * the order of -0 and +0, so each has one form. */
INLINE double settle(double value, bool has_enough_samples)
{
    const double number = isnan(value) ? (double)NAN : value + 0.0;
    return has_enough_samples ? number : (double)NAN;
}

#endif
