/* The threshold that a day is held to, and whether a value is beyond it. */
#ifndef SEAHEAT_KERNEL_EVENTS_THRESHOLDS_H
#define SEAHEAT_KERNEL_EVENTS_THRESHOLDS_H

#include <math.h>
#include <stdbool.h>

#include "kernel/reals.h"

/* The rules near freezing, in the units of the values. Where one does not apply, its limit is
 * infinite. */
typedef struct {
    double near_freezing; /* the means that are truly below this keep the margin */
    double margin;
    double frozen; /* negated: the values above it are never cold */
} ice_rules;

/* Under ice a threshold is so near its mean that a tenth of a degree would be extreme. Both curves
 * come multiplied by `sign`, and a missing threshold stays so. */
INLINE reals threshold_in_use(const ice_rules *ice, double sign, reals mean, reals threshold)
{
    const reals least = mean + ice->margin;
    return where((sign * mean < ice->near_freezing) & (threshold < least), least, threshold);
}

typedef struct {
    reals mean;
    reals threshold;
} day_curves;

/* Those in use on a day to which a trend adds `shift`; all three come multiplied by `sign`. The
 * margin alone would not keep a trend of the summers from making heatwaves of winter ice. */
INLINE day_curves shifted_curves(const ice_rules *ice, double sign, day_curves kept, reals shift)
{
    const reals mean = kept.mean + shift;
    const reals threshold = where((sign * kept.mean < ice->near_freezing) & (shift < 0),
                                  kept.threshold, kept.threshold + shift);
    const day_curves shifted = {mean, threshold_in_use(ice, sign, mean, threshold)};
    return shifted;
}

/* Differences up to this may be no more than the rounding of a float. */
INLINE reals rounding_slack(reals mean, reals threshold)
{
    const reals one = magnitude(threshold);
    const reals other = magnitude(mean);
    return 1e-6 * where(one > other, one, other);
}

INLINE real_flags has_classes(day_curves own)
{
    return own.threshold - own.mean > rounding_slack(own.mean, own.threshold);
}

/* Its whole part is the class of a day that has one, up to the highest. For doubles and for reals.
 */
#define CLASS_LEVEL(value, mean, threshold) (1 + ((value) - (threshold)) / ((threshold) - (mean)))

/* What a day without classes needs to be hot, beside being above its threshold. */
INLINE bool is_clearly_above(double value, double mean, double threshold, double least_slack)
{
    const double excess = value - threshold;
    return excess > real_at(rounding_slack(reals_of(mean), reals_of(threshold)), 0) &&
           excess > least_slack;
}

#endif
