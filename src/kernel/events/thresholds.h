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
INLINE double threshold_in_use(const ice_rules *ice, double sign, double mean, double threshold)
{
    const double least = mean + ice->margin;
    const bool is_too_near = (sign * mean < ice->near_freezing) & (threshold < least);
    return is_too_near ? least : threshold;
}

typedef struct {
    double mean;
    double threshold;
} day_curves;

/* Those in use on a day to which a trend adds `shift`; all three come multiplied by `sign`. The
 * margin alone would not keep a trend of the summers from making heatwaves of winter ice. */
INLINE day_curves shifted_curves(const ice_rules *ice, double sign, day_curves kept, double shift)
{
    const bool stays = (sign * kept.mean < ice->near_freezing) & (shift < 0);
    const double mean = kept.mean + shift;
    const double threshold = kept.threshold + (stays ? 0 : shift);
    const day_curves shifted = {mean, threshold_in_use(ice, sign, mean, threshold)};
    return shifted;
}

/* Differences up to this may be no more than the rounding of a float. */
INLINE double rounding_slack(double mean, double threshold)
{
    return 1e-6 * (fabs(threshold) > fabs(mean) ? fabs(threshold) : fabs(mean));
}

INLINE bool has_classes(double mean, double threshold)
{
    return threshold - mean > rounding_slack(mean, threshold);
}

/* Its whole part is the class of a day that has one, up to the highest. For doubles and for reals.
 */
#define CLASS_LEVEL(value, mean, threshold) (1 + ((value) - (threshold)) / ((threshold) - (mean)))

/* What a day without classes needs to be hot, beside being above its threshold. */
INLINE bool is_clearly_above(double value, double mean, double threshold, double least_slack)
{
    const double excess = value - threshold;
    return excess > rounding_slack(mean, threshold) && excess > least_slack;
}

#endif
