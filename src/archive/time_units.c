#include "archive/time_units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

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

/* Each `take` moves the cursor past what it finds, and otherwise leaves it. */

static bool take(const char **cursor, const char *word)
{
    const bool found = strncasecmp(*cursor, word, strlen(word)) == 0;
    *cursor += found ? strlen(word) : 0;
    return found;
}

static bool take_spaces(const char **cursor)
{
    const size_t count = strspn(*cursor, " \t");
    *cursor += count;
    return count > 0;
}

static bool take_number(const char **cursor, int most_digits, int *number)
{
    const char *start = *cursor;
    for (*number = 0; *cursor - start < most_digits && isdigit((unsigned char)**cursor);) {
        *number = 10 * *number + (*(*cursor)++ - '0');
    }
    return *cursor > start;
}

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

/* H[:M[:S[.fraction]]], or nothing for midnight. */
static bool take_clock(const char **cursor, int64_t *milliseconds)
{
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (take_number(cursor, 2, &hour) && take(cursor, ":")) {
        if (!take_number(cursor, 2, &minute) ||
            (take(cursor, ":") && !take_number(cursor, 2, &second))) {
            return false;
        }
    }
    *milliseconds = 1000 * (3600 * hour + 60 * minute + second);
    if (take(cursor, ".")) {
        for (int digit, worth = 100; take_number(cursor, 1, &digit); worth /= 10) {
            *milliseconds += digit * worth;
        }
    }
    return hour <= 24 && minute < 60 && second <= 60 && !isdigit((unsigned char)**cursor);
}

/* Z, UTC, or an offset such as +8, -6:00 or +0530; or nothing for UTC. */
static bool take_zone(const char **cursor, int64_t *milliseconds)
{
    if (take(cursor, "Z") || take(cursor, "UTC") || take(cursor, "GMT")) {
        take_spaces(cursor);
    }
    const bool is_west = take(cursor, "-");
    const bool has_sign = is_west || take(cursor, "+");
    const int hour_digits = strspn(*cursor, "0123456789") == 3 ? 1 : 2;
    int hours = 0;
    int minutes = 0;
    if (take_number(cursor, hour_digits, &hours)) {
        take(cursor, ":");
        take_number(cursor, 2, &minutes);
    } else if (has_sign) {
        return false;
    }
    *milliseconds = (is_west ? -60000 : 60000) * (60 * hours + minutes);
    return hours <= 14 && minutes < 60;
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
