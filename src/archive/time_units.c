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

/* Y[-M[-D]] or YYYYMMDD, as UDUNITS has them. */
static bool take_date(const char **cursor, date *when)
{
    *when = (date){.month = 1, .day = 1};
    if (strspn(*cursor, "0123456789") == 8) {
        return take_number(cursor, 4, &when->year) && take_number(cursor, 2, &when->month) &&
               take_number(cursor, 2, &when->day);
    }
    const bool is_negative = take(cursor, "-");
    if (!take_number(cursor, 5, &when->year) ||
        (take(cursor, "-") && (!take_number(cursor, 2, &when->month) ||
                               (take(cursor, "-") && !take_number(cursor, 2, &when->day))))) {
        return false;
    }
    when->year *= is_negative ? -1 : 1;
    return !isdigit((unsigned char)**cursor);
}

static bool is_absolute(const char *text)
{
    return strcmp(text, "day as %Y%m%d.%f") == 0;
}

bool looks_like_time_units(const char *text)
{
    return text && (strcasestr(text, " since ") || is_absolute(text));
}

const char *parse_time_units(const char *text, calendar_kind calendar, time_units *units)
{
    static const char malformed[] = "are not of the form \"days since 1970-01-01 00:00:00\"";
    *units = (time_units){.is_absolute = is_absolute(text), .calendar = calendar};
    if (units->is_absolute) {
        return NULL;
    }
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
    if (!take(&text, "T") && !take(&text, "_")) {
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

static bool absolute_instant(calendar_kind calendar, double value, int64_t *instant)
{
    const int digits = value > 0 && value < 1e9 ? (int)value : 0;
    const date when = {digits / 10000, digits / 100 % 100, digits % 100};
    if (!date_exists(calendar, when)) {
        return false;
    }
    *instant = day_from_date(calendar, when) * DAY_MILLISECONDS +
               llround((value - digits) * DAY_MILLISECONDS);
    return true;
}

bool instant_of(const time_units *units, double value, int64_t *instant)
{
    if (units->is_absolute) {
        return absolute_instant(units->calendar, value, instant);
    }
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
