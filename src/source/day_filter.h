/* The days that a job reads. */
#ifndef SEAHEAT_SOURCE_DAY_FILTER_H
#define SEAHEAT_SOURCE_DAY_FILTER_H

#include "base/calendar.h"

/* Those from `first` to `last` that lie within `margin` days of one of the dates in one of the
 * years; and all those of the period. */
typedef struct {
    int first;
    int last;
    int first_year;
    int last_year;
    bool dates[13][32]; /* by month and day */
    int margin;
    int period_first;
    int period_days;
} day_filter;

day_filter every_day(void);
day_filter no_day(void);

/* With the days that lie up to `days` away from a wanted one. */
day_filter widened_filter(const day_filter *filter, int days);

/* Sets wanted[i] for the `count` days from `first_day` on. */
void filter_days(const day_filter *filter, calendar_kind calendar, int first_day, size_t count,
                 bool *wanted);

typedef struct {
    int first;
    int last;
} day_range;

/* It may be empty. */
static inline day_range common_days(day_range a, day_range b)
{
    return (day_range){a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last};
}

/* Where a wanted day that a record lacks counts as absent: within the record, and in the filter's
 * own years also beyond its ends. */
day_range judged_days(const day_filter *wanted, calendar_kind calendar, day_range record);

/* A single day, or FIRST:LAST. */
short_text range_text(calendar_kind calendar, day_range range);

#endif
