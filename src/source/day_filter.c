#include "source/day_filter.h"

#include <limits.h>
#include <math.h>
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

day_range judged_days(const day_filter *wanted, calendar_kind calendar, day_range record)
{
    day_range range = record;
    if (wanted->first_year > -MAX_YEAR) {
        const int first = day_from_date(calendar, (date){wanted->first_year, 1, 1});
        const int end = day_from_date(calendar, (date){wanted->last_year + 1, 1, 1});
        range.first = range.first < first ? (int)fmax(range.first, first - wanted->margin) : first;
        range.last = range.last >= end ? (int)fmin(range.last, end - 1 + wanted->margin) : end - 1;
    }
    if (wanted->period_days > 0) {
        const int last = wanted->period_first + wanted->period_days - 1;
        range.first = (int)fmin(range.first, fmax(wanted->period_first, record.first));
        range.last = (int)fmax(range.last, fmin(last, record.last));
    }
    return range;
}

short_text range_text(calendar_kind calendar, day_range range)
{
    if (range.first == range.last) {
        return day_text(calendar, range.first);
    }
    return short_print("%s:%s", day_text(calendar, range.first).text,
                       day_text(calendar, range.last).text);
}
