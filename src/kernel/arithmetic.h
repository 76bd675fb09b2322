/* The arithmetic of ranks, means and thresholds. Every back end takes it from here, so that all
 * round alike. */
#ifndef SEAHEAT_KERNEL_ARITHMETIC_H
#define SEAHEAT_KERNEL_ARITHMETIC_H

#include <math.h>
#include <stdbool.h>

#include "kernel/reals.h"
#include "kernel/slab.h"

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
INLINE reals rank_among(rank_rule rule, reals count)
{
    const reals rank = product(count + rule.count_shift, reals_of(rule.share)) + rule.rank_shift;
    const reals capped = where(rank < count - 1, rank, count - 1);
    return where(capped > 0, capped, reals_of(0));
}

/* The place, counted from 1 at one end of the pool, of the farther of the two samples
 * around a percentile. */
INLINE reals depth_of(reals rank, reals count, bool is_from_top)
{
    const reals lower = whole_part(rank);
    return is_from_top ? count - lower : where(lower + 2 < count, lower + 2, count);
}

INLINE reals unpack(const sample_encoding *encoding, reals stored)
{
    return product(stored, reals_of(encoding->scale)) + encoding->offset;
}

INLINE reals part_way(reals fraction, reals lower, reals upper)
{
    return lower + product(fraction, upper - lower);
}

/* `lower` and `upper` are the unpacked samples on either side of `rank`. */
INLINE reals interpolate(reals rank, reals lower, reals upper)
{
    return part_way(rank - whole_part(rank), lower, upper);
}

INLINE reals mean_of(const sample_encoding *encoding, reals stored_sum, reals count)
{
    return unpack(encoding, stored_sum / count);
}

/* A pool with too few samples has the results of an empty one. */
INLINE reals count_if_enough(reals count, int32_t least)
{
    return where(count >= (double)least, count, reals_of(0));
}

/* A result as it is stored. Processors differ in the NaN that an overflow leads to, and sorts in
 * the order of -0 and +0, so each has one form. */
INLINE reals settle(reals value, reals count)
{
    return where((count > 0.0) & are_numbers(value), value + 0.0, reals_of(NAN));
}

#endif
