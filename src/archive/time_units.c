#include "archive/time_units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "archive/time_text.h"
#include "base/numbers.h"

static const struct {
    const char *name; /* also with an "s" after it */
    double milliseconds;
} unit_names[] = {
    {"day", 864e5},       {"d", 864e5}, {"hour", 36e5},      {"hr", 36e5},          {"h", 36e5},
    {"minute", 6e4},      {"min", 6e4}, {"second", 1e3},     {"sec", 1e3},          {"s", 1e3},
    {"millisecond", 1},   {"msec", 1},  {"ms", 1},           {"microsecond", 1e-3}, {"us", 1e-3},
    {"nanosecond", 1e-6}, {"ns", 1e-6}, {"week", 7 * 864e5},
};

static bool take_unit(const char **cursor, double *milliseconds)
{
    for (size_t i = 0; i < COUNT_OF(unit_names); i++) {
        const char *rest = *cursor;
        if (take(&rest, unit_names[i].name) && (take_spaces(&rest) || take(&rest, "s "))) {
            *milliseconds = unit_names[i].milliseconds;
            *cursor = rest;
            return true;
        }
    }
    return false;
}

static bool take_date(const char **cursor, date *when)
{
    const bool is_negative = take(cursor, "-");
    if (!take_number(cursor, 5, &when->year) || !take(cursor, "-") ||
        !take_number(cursor, 2, &when->month) || !take(cursor, "-") ||
        !take_number(cursor, 2, &when->day)) {
        return false;
    }
    when->year *= is_negative ? -1 : 1;
    return !isdigit((unsigned char)**cursor);
}

bool looks_like_time_units(const char *text)
{
    return text && strcasestr(text, " since ");
}

const char *parse_time_units(const char *text, calendar_kind calendar, time_units *units)
{
    static const char malformed[] = "are not of the form \"days since 1970-01-01 00:00:00\"";
    take_spaces(&text);
    if (take(&text, "month") || take(&text, "year")) {
        return "count months or years, but daily data are needed";
    }
    if (!take_unit(&text, &units->unit_milliseconds)) {
        return malformed;
    }
    take_spaces(&text);
    date when;
    if (!take(&text, "since") || !take_spaces(&text) || !take_date(&text, &when)) {
        return malformed;
    }
    if (!take(&text, "T")) {
        take_spaces(&text);
    }
    int64_t clock = 0;
    int64_t zone = 0;
    const bool has_clock = take_clock(&text, &clock);
    take_spaces(&text);
    const bool has_zone = take_zone(&text, &zone);
    take_spaces(&text);
    if (!has_clock || !has_zone || *text) {
        return malformed;
    }
    /* CF counts no year 0 on these two calendars, and tools disagree on the years before it. */
    const bool lacks_year_0 = calendar == CALENDAR_STANDARD || calendar == CALENDAR_JULIAN;
    if (!date_exists(calendar, when) || (lacks_year_0 && when.year < 1)) {
        return "count from a date that the calendar does not have";
    }
    units->epoch = day_from_date(calendar, when) * DAY_MILLISECONDS + clock - zone;
    return NULL;
}

bool instant_of(const time_units *units, double value, int64_t *instant)
{
    /* Rounding puts 0.99999999999 days on the midnight that was meant. */
    const double since_epoch = round(value * units->unit_milliseconds);
    const double limit = 360.0 * MAX_YEAR * DAY_MILLISECONDS;
    if (!(fabs(since_epoch + (double)units->epoch) < limit)) {
        return false;
    }
    *instant = units->epoch + (int64_t)since_epoch;
    return true;
}

int day_of(int64_t instant)
{
    return (int)(instant / DAY_MILLISECONDS - (instant % DAY_MILLISECONDS < 0));
}
