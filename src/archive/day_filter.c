#include "archive/day_filter.h"

#include <limits.h>
#include <string.h>

day_filter every_day(void)
{
    day_filter filter = {INT_MIN, INT_MAX, -MAX_YEAR, MAX_YEAR, .margin = 0};
    memset(filter.dates, true, sizeof filter.dates);
    return filter;
}

day_filter no_day(void)
{
    return (day_filter){INT_MIN, INT_MAX, -MAX_YEAR, MAX_YEAR, .margin = 0};
}

day_filter widened_filter(const day_filter *filter, int days)
{
    day_filter wider = *filter;
    wider.first -= filter->first > INT_MIN ? days : 0;
    wider.last += filter->last < INT_MAX ? days : 0;
    wider.margin += days;
    wider.period_first -= days;
    wider.period_days += filter->period_days > 0 ? 2 * days : 0;
    return wider;
}

void filter_days(const day_filter *filter, calendar_kind calendar, int first_day, size_t count,
                 bool *wanted)
{
    int wanted_until = INT_MIN;
    for (int i = -2 * filter->margin; i < (int)count; i++) {
        const int day = first_day + i;
        const date ahead = date_from_day(calendar, day + filter->margin);
        if (ahead.year >= filter->first_year && ahead.year <= filter->last_year &&
            filter->dates[ahead.month][ahead.day]) {
            wanted_until = day + 2 * filter->margin;
        }
        if (i >= 0) {
            wanted[i] =
                (day <= wanted_until && day >= filter->first && day <= filter->last) ||
                (day >= filter->period_first && day - filter->period_first < filter->period_days);
        }
    }
}
