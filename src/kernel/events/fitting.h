/* Least-squares trends, with their 95% confidence. */
#ifndef SEAHEAT_KERNEL_EVENTS_FITTING_H
#define SEAHEAT_KERNEL_EVENTS_FITTING_H

#include <math.h>

#include "kernel/reals.h"

typedef struct {
    double slope;
    double half_width;
} trend;

/* Skips NaN, and gives NaN with fewer than three values. `quantiles` is as trend.h makes it. */
INLINE trend fit_trend(const double *values, int count, const double *quantiles)
{
    trend fitted = {NAN, NAN};
    int used = 0;
    double mean_year = 0;
    double mean = 0;
    for (int year = 0; year < count; year++) {
        if (!isnan(values[year])) {
            used++;
            mean_year += year;
            mean += values[year];
        }
    }
    if (used < 3) {
        return fitted;
    }
    mean_year /= used;
    mean /= used;
    double spread = 0;
    double covariance = 0;
    for (int year = 0; year < count; year++) {
        if (!isnan(values[year])) {
            spread += product(year - mean_year, year - mean_year);
            covariance += product(year - mean_year, values[year] - mean);
        }
    }
    fitted.slope = covariance / spread;
    double misfit = 0;
    for (int year = 0; year < count; year++) {
        const double residual = values[year] - mean - product(fitted.slope, year - mean_year);
        misfit += isnan(residual) ? 0 : product(residual, residual);
    }
    fitted.half_width = quantiles[used - 2] * sqrt(misfit / (used - 2) / spread);
    return fitted;
}

#endif
