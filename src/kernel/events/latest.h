/* How one cell stands on the last searched day. */
#ifndef SEAHEAT_KERNEL_EVENTS_LATEST_H
#define SEAHEAT_KERNEL_EVENTS_LATEST_H

#include "kernel/events/days.h"
#include "kernel/events/results.h"

enum {
    LATEST_ANOMALY,
    LATEST_CATEGORY,
    LATEST_DAYS,
    LATEST_HOT_DAYS,
    LATEST_VARIABLES
};

/* Both count those that end `days`, and look at no others. */
INLINE int final_hot_days(const band *view, size_t cell, day_span days)
{
    int first = days.end;
    for (; first > days.first; first--) {
        const band_day before = band_at(view, first - 1);
        if (!is_hot(view, &before, cell, band_value(view, first - 1, cell))) {
            break;
        }
    }
    return days.end - first;
}

INLINE int final_event_days(const band *view, size_t cell, day_span days)
{
    int first = days.end;
    while (first > days.first && has_cell(band_at(view, first - 1).inside, cell)) {
        first--;
    }
    return days.end - first;
}

/* Into rows that lie `stride` apart. */
INLINE void describe_latest(const band *view, size_t cell, double *values, size_t stride)
{
    const day_span all = {0, view->searched_days};
    double anomaly;
    double category;
    describe_cell(view, all.end - 1, cell, &anomaly, &category);
    const bool is_valid = !isnan(category);
    values[LATEST_ANOMALY * stride] = is_valid ? anomaly : NAN;
    values[LATEST_CATEGORY * stride] = category;
    values[LATEST_DAYS * stride] = is_valid ? (double)final_event_days(view, cell, all) : NAN;
    values[LATEST_HOT_DAYS * stride] = is_valid ? (double)final_hot_days(view, cell, all) : NAN;
}

/* Whether new days could extend a cell's last event. A search that stops short of the record's end
 * goes on for too long after each listed event to say so of any. */
INLINE void mark_if_ongoing(const band *view, size_t cell, event *last)
{
    const day_span after = {view->origin + last->end + 1, view->searched_days};
    const int days = after.end - after.first;
    bool may_go_on = days < view->max_gap + view->min_duration &&
                     days - final_hot_days(view, cell, after) <= view->max_gap;
    for (int day = after.first; may_go_on && day < after.end; day++) {
        may_go_on = has_cell(band_at(view, day).defined, cell);
    }
    last->ongoing = (int8_t)may_go_on;
}

#endif
