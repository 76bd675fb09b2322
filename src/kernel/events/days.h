/* A cell's anomaly, class and category on one day. */
#ifndef SEAHEAT_KERNEL_EVENTS_DAYS_H
#define SEAHEAT_KERNEL_EVENTS_DAYS_H

#include "kernel/events/band.h"

/* From 1 (moderate) to CLASS_COUNT, or 0 for a day that has none. */
INLINE int day_class(double value, double mean, double threshold)
{
    const double level = 1 + (value - threshold) / (threshold - mean);
    return has_classes(mean, threshold) *
           ((level >= 1) + (level >= 2) + (level >= 3) + (level >= 4));
}

INLINE double category_of(const band_day *day, size_t cell, double value)
{
    if (isnan(value) || !has_cell(day->defined, cell)) {
        return NAN;
    }
    if (!has_cell(day->inside, cell)) {
        return 0;
    }
    const int level = day_class(value, day->means[cell], day->thresholds[cell]);
    return level > 1 ? level : 1;
}

/* Both are NaN where missing. */
INLINE void describe_cell(const band *view, const band_day *day, size_t cell, double *anomaly,
                          double *category)
{
    const double value = band_value(view, day, cell);
    const double departure = view->sign * value - view->sign * day->means[cell];
    *anomaly = isnan(departure) ? NAN : departure; /* always the same NaN */
    *category = category_of(day, cell, value);
}

#endif
