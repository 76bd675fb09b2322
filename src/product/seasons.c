#include "product/seasons.h"

/* The first day that is not before that month and day, which the year may lack. */
static int day_from_on(calendar_kind calendar, date when)
{
    while (!date_exists(calendar, when)) {
        when = when.day < 31     ? (date){when.year, when.month, when.day + 1}
               : when.month < 12 ? (date){when.year, when.month + 1, 1}
                                 : (date){when.year + 1, 1, 1};
    }
    return day_from_date(calendar, when);
}

day_range season_days(const detection *search, int year)
{
    const seaheat_detect_options *rules = search->rules;
    const calendar_kind calendar = search->source->calendar;
    const seaheat_month_day first =
        rules->has_season ? rules->season_first : (seaheat_month_day){1, 1};
    const seaheat_month_day last =
        rules->has_season ? rules->season_last : (seaheat_month_day){12, 31};
    const bool wraps =
        first.month > last.month || (first.month == last.month && first.day > last.day);
    return (day_range){day_from_on(calendar, (date){year - wraps, first.month, first.day}),
                       day_from_on(calendar, (date){year, last.month, last.day + 1}) - 1};
}

double *list_year_bounds(const detection *search, arena *memory)
{
    double *bounds = arena_array(memory, 2 * (size_t)search->years, sizeof *bounds);
    for (size_t i = 0; bounds && i < (size_t)search->years; i++) {
        const day_range days = season_days(search, search->first_year + (int)i);
        bounds[2 * i] = days.first - search->first_day;
        bounds[2 * i + 1] = days.last + 1 - search->first_day;
    }
    return bounds;
}
