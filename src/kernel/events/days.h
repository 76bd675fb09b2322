/* A cell's anomaly, class and category on one day. */
#ifndef SEAHEAT_KERNEL_EVENTS_DAYS_H
#define SEAHEAT_KERNEL_EVENTS_DAYS_H

#include "kernel/events/band.h"

INLINE bool is_hot(const band *view, const band_day *day, size_t cell, double value)
{
    const double threshold = threshold_on(view, day, cell);
    return value > threshold && value > view->floor && value <= view->ice.frozen &&
           has_cell(day->defined, cell) &&
           (!is_classless(view, day, cell) || !isnan(view->fixed) ||
            is_clearly_above(value, mean_on(view, day, cell), threshold, view->least_slack));
}

INLINE double category_of(const band *view, const band_day *day, size_t cell, double value)
{
    if (isnan(value) || !has_cell(day->defined, cell)) {
        return NAN;
    }
    if (!has_cell(day->inside, cell)) {
        return 0;
    }
    const double threshold = threshold_on(view, day, cell);
    const double level = CLASS_LEVEL(value, mean_on(view, day, cell), threshold);
    return is_classless(view, day, cell) ? 1 : 1 + (level >= 2) + (level >= 3) + (level >= 4);
}

/* Both are NaN where missing. */
INLINE void describe_cell(const band *view, int day, size_t cell, double *anomaly, double *category)
{
    const band_day today = band_at(view, day);
    const double value = band_value(view, day, cell);
    const double departure = view->sign * value - view->sign * mean_on(view, &today, cell);
    *anomaly = isnan(departure) ? NAN : departure; /* always the same NaN */
    *category = category_of(view, &today, cell, value);
}

#endif
