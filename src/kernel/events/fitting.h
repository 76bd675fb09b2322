/* Least-squares trends, with their 95% confidence and their p, of cells side by side. */
#ifndef SEAHEAT_KERNEL_EVENTS_FITTING_H
#define SEAHEAT_KERNEL_EVENTS_FITTING_H

#include <math.h>
#include <stdbool.h>

#include "kernel/events/chance.h"

/* A row for each year. A value counts unless it is NaN or its flag is not 1. */
typedef struct {
    const double *values;
    const double *flags;
    size_t stride;
    int years;
} trend_rows;

INLINE reals counted_value(const trend_rows *rows, int year)
{
    const size_t first = (size_t)year * rows->stride;
    return where(reals_at(rows->flags, first) == 1, reals_at(rows->values, first), reals_of(NAN));
}

/* The term that a year adds to a sum. */
INLINE reals if_counted(reals value, reals term)
{
    return where(value <= (double)INFINITY, term, reals_of(0));
}

/* Each has a value for every lane. */
typedef struct {
    double *slopes;
    double *half_widths;
    double *chances;
    double *means;
} trend_results;

/* With fewer than three values, all but the mean are NaN. `quantiles` is as trend.h makes it. */
INLINE void fit_trends(const trend_rows *rows, const double *quantiles, const trend_results *to)
{
    reals used = reals_of(0);
    reals mean_year = reals_of(0);
    reals mean = reals_of(0);
    reals least = reals_of(INFINITY);
    reals most = reals_of(-INFINITY);
    for (int year = 0; year < rows->years; year++) {
        const reals value = counted_value(rows, year);
        used += if_counted(value, reals_of(1));
        mean_year += if_counted(value, reals_of(year));
        mean += if_counted(value, value);
        least = where(value < least, value, least);
        most = where(value > most, value, most);
    }
    mean_year /= used;
    mean =
        where(least == most, least, mean / used); /* or rounding would give equal values a trend */
    reals spread = reals_of(0);
    reals covariance = reals_of(0);
    for (int year = 0; year < rows->years; year++) {
        const reals value = counted_value(rows, year);
        const reals since = reals_of(year) - mean_year;
        spread += if_counted(value, product(since, since));
        covariance += if_counted(value, product(since, value - mean));
    }
    const reals slope = covariance / spread;
    reals misfit = reals_of(0);
    for (int year = 0; year < rows->years; year++) {
        const reals residual =
            counted_value(rows, year) - mean - product(slope, reals_of(year) - mean_year);
        misfit += if_counted(residual, product(residual, residual));
    }
    const reals variance = misfit / (used - 2) / spread;
    const reals explained = product(slope, covariance);
    for (int lane = 0; lane < REAL_COUNT; lane++) {
        const int degrees = (int)real_at(used, lane) - 2;
        const double gain = real_at(explained, lane);
        to->means[lane] = degrees > -2 ? real_at(mean, lane) : NAN;
        to->slopes[lane] = degrees > 0 ? real_at(slope, lane) : NAN;
        to->half_widths[lane] =
            degrees > 0 ? quantiles[degrees] * sqrt(real_at(variance, lane)) : NAN;
        to->chances[lane] = degrees <= 0 ? NAN
                            : gain > 0   ? student_chance(degrees, gain, real_at(misfit, lane))
                                         : 1;
    }
}

#endif
