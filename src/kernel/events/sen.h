/* Sen's slope, with the Mann-Kendall test, of cells side by side. The slopes of all pairs of years
 * are made afresh for each look at them, so that they need no memory. */
#ifndef SEAHEAT_KERNEL_EVENTS_SEN_H
#define SEAHEAT_KERNEL_EVENTS_SEN_H

#include "kernel/events/fitting.h"

/* How a guess divides the slopes. */
typedef struct {
    reals count; /* of those up to it */
    reals below; /* the largest of those */
    reals above; /* the least of the others */
} slope_split;

INLINE slope_split split_slopes(const trend_rows *rows, reals guess)
{
    slope_split split = {reals_of(0), reals_of(-INFINITY), reals_of(INFINITY)};
    for (int lag = 1; lag < rows->years; lag++) {
        const reals per_year = reals_of(1.0 / lag);
        for (int year = lag; year < rows->years; year++) {
            const reals slope =
                product(counted_value(rows, year) - counted_value(rows, year - lag), per_year);
            split.count += where(slope <= guess, reals_of(1), reals_of(0));
            split.below = where((slope <= guess) & (slope > split.below), slope, split.below);
            split.above = where((slope > guess) & (slope < split.above), slope, split.above);
        }
    }
    return split;
}

INLINE bool is_any_below(reals low, reals high)
{
    bool is_any = false;
    for (int lane = 0; lane < REAL_COUNT; lane++) {
        is_any |= real_at(low, lane) < real_at(high, lane);
    }
    return is_any;
}

/* Halves the range that holds the lower of the middle two, until it has one slope. */
INLINE reals median_slope(const trend_rows *rows)
{
    const slope_split all = split_slopes(rows, reals_of(INFINITY));
    reals low = split_slopes(rows, reals_of(-INFINITY)).above;
    reals high = all.below;
    while (is_any_below(low, high)) {
        const reals middle = low / 2 + high / 2;
        const slope_split split = split_slopes(rows, where(middle < high, middle, low));
        const reals surplus = split.count + split.count - all.count;
        const reals higher = where(surplus < 0, split.above, low);
        high = where(surplus < 0, high, split.below);
        low = higher;
    }
    const slope_split last = split_slopes(rows, low);
    return where(last.count + last.count > all.count, low, (low + last.above) / 2);
}

/* Gives NaN with fewer than three values. */
INLINE void fit_sen_trends(const trend_rows *rows, double *slopes, double *chances)
{
    reals used = reals_of(0);
    reals score = reals_of(0);
    reals ties = reals_of(0);
    for (int year = 0; year < rows->years; year++) {
        const reals value = counted_value(rows, year);
        reals equals = reals_of(0);
        for (int other = 0; other < rows->years; other++) {
            const reals theirs = counted_value(rows, other);
            equals += where(theirs == value, reals_of(1), reals_of(0));
            score += where(theirs < value, reals_of(other < year ? 1 : -1), reals_of(0));
        }
        used += if_counted(value, reals_of(1));
        ties += if_counted(value, (equals - 1) * (2 * equals + 5));
    }
    const reals variance = (used * (used - 1) * (2 * used + 5) - ties) / 18;
    const reals slope = median_slope(rows) + 0.0;
    for (int lane = 0; lane < REAL_COUNT; lane++) {
        const double size = fabs(real_at(score, lane));
        const bool has_trend = real_at(used, lane) >= 3;
        slopes[lane] = has_trend ? real_at(slope, lane) : NAN;
        chances[lane] = !has_trend  ? NAN
                        : size == 0 ? 1
                                    : normal_chance((size - 1) / sqrt(2 * real_at(variance, lane)));
    }
}

#endif
