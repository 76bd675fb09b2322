#include "base/calendar.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

static const struct {
    const char *name;
    calendar_kind calendar;
} names[] = {
    /* Each calendar's own name stands at its own index. */
    {"standard", CALENDAR_STANDARD},  {"proleptic_gregorian", CALENDAR_PROLEPTIC},
    {"julian", CALENDAR_JULIAN},      {"noleap", CALENDAR_NOLEAP},
    {"all_leap", CALENDAR_ALL_LEAP},  {"360_day", CALENDAR_360_DAY},
    {"gregorian", CALENDAR_STANDARD}, {"365_day", CALENDAR_NOLEAP},
    {"no_leap", CALENDAR_NOLEAP},     {"gregorian_proleptic", CALENDAR_PROLEPTIC},
    {"366_day", CALENDAR_ALL_LEAP},   {"utc", CALENDAR_STANDARD},
    {"tai", CALENDAR_STANDARD},
};

/* Julian and Gregorian days share one count, so the standard calendar just changes rules here. */
enum {
    FIRST_GREGORIAN_DAY = 578101 /* 15 October 1582 */
};

bool calendar_from_name(const char *name, calendar_kind *calendar)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const size_t length = strlen(names[i].name);
        if (strncasecmp(name, names[i].name, length) == 0 &&
            name[length + strspn(name + length, " ")] == '\0') {
            *calendar = names[i].calendar;
            return true;
        }
    }
    return false;
}

const char *calendar_name(calendar_kind calendar)
{
    return names[calendar].name;
}

bool calendar_has_leap_years(calendar_kind calendar)
{
    return calendar <= CALENDAR_JULIAN;
}

/* How many multiples of `step` lie in [0, year), counted negative before year 0. */
static int multiples_before(int year, int step)
{
    return year > 0 ? (year + step - 1) / step : year / step;
}

static int new_year_day(calendar_kind kind, int year)
{
    switch (kind) {
    case CALENDAR_JULIAN:
        return 365 * year + multiples_before(year, 4) - 2;
    case CALENDAR_NOLEAP:
        return 365 * year;
    case CALENDAR_ALL_LEAP:
        return 366 * year;
    case CALENDAR_360_DAY:
        return 360 * year;
    default:
        return 365 * year + multiples_before(year, 4) - multiples_before(year, 100) +
               multiples_before(year, 400);
    }
}

int month_length(calendar_kind calendar, int year, int month)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (calendar == CALENDAR_360_DAY) {
        return 30;
    }
    if (month != 2) {
        return lengths[month - 1];
    }
    const bool is_julian = calendar == CALENDAR_STANDARD && year <= GREGORIAN_REFORM_YEAR;
    const calendar_kind kind = is_julian ? CALENDAR_JULIAN : calendar;
    return new_year_day(kind, year + 1) - new_year_day(kind, year) == 366 ? 29 : 28;
}

double mean_year_days(calendar_kind calendar)
{
    return calendar == CALENDAR_360_DAY    ? 360
           : calendar == CALENDAR_NOLEAP   ? 365
           : calendar == CALENDAR_ALL_LEAP ? 366
                                           : 365.25;
}

int first_full_year(calendar_kind calendar, int year)
{
    while (calendar_has_leap_years(calendar) && month_length(calendar, year, 2) == 28) {
        year++;
    }
    return year;
}

static int day_by_kind(calendar_kind kind, date when)
{
    int day = new_year_day(kind, when.year) + when.day - 1;
    for (int month = 1; month < when.month; month++) {
        day += month_length(kind, when.year, month);
    }
    return day;
}

int day_from_date(calendar_kind calendar, date when)
{
    if (calendar != CALENDAR_STANDARD) {
        return day_by_kind(calendar, when);
    }
    const int gregorian = day_by_kind(CALENDAR_PROLEPTIC, when);
    return gregorian >= FIRST_GREGORIAN_DAY ? gregorian : day_by_kind(CALENDAR_JULIAN, when);
}

date date_from_day(calendar_kind calendar, int day)
{
    calendar_kind kind = calendar;
    if (calendar == CALENDAR_STANDARD) {
        kind = day >= FIRST_GREGORIAN_DAY ? CALENDAR_PROLEPTIC : CALENDAR_JULIAN;
    }
    const double year_length = (new_year_day(kind, 400) - new_year_day(kind, 0)) / 400.0;
    date when = {.year = (int)floor(day / year_length) + 1, .month = 1};
    while (new_year_day(kind, when.year) > day) {
        when.year--;
    }
    when.day = day - new_year_day(kind, when.year) + 1;
    while (when.day > month_length(kind, when.year, when.month)) {
        when.day -= month_length(kind, when.year, when.month);
        when.month++;
    }
    return when;
}

bool date_exists(calendar_kind calendar, date when)
{
    if (when.year < -MAX_YEAR || when.year > MAX_YEAR || when.month < 1 || when.month > 12 ||
        when.day < 1 || when.day > 31) {
        return false;
    }
    const date again = date_from_day(calendar, day_from_date(calendar, when));
    return again.month == when.month && again.day == when.day;
}

bool is_on_some_calendar(seaheat_month_day when)
{
    const date in_any_year = {1, when.month, when.day};
    return date_exists(CALENDAR_ALL_LEAP, in_any_year) ||
           date_exists(CALENDAR_360_DAY, in_any_year);
}

seaheat_date public_date(date when)
{
    return (seaheat_date){when.year, when.month, when.day};
}

seaheat_date public_day(calendar_kind calendar, int day)
{
    return public_date(date_from_day(calendar, day));
}

short_text day_text(calendar_kind calendar, int day)
{
    const date when = date_from_day(calendar, day);
    return short_print("%04d-%02d-%02d", when.year, when.month, when.day);
}
