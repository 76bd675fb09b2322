#include "archive/day_filter.h"

#include <limits.h>
#include <string.h>

day_filter every_day(void)
{
    day_filter filter = {INT_MIN, INT_MAX, -MAX_YEAR, MAX_YEAR, .margin = 0};
    memset(filter.dates, true, sizeof filter.dates);
    return filter;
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
            wanted[i] = day <= wanted_until && day >= filter->first && day <= filter->last;
        }
    }
}
