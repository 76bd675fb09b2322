#include "cf/time_units.h"

#include <math.h>

#include "base/numbers.h"
#include "base/words.h"
#include "cf/time_text.h"

static bool take_word(const char **cursor, const char *word)
{
    const char *rest = *cursor;
    const bool is_found = take(&rest, word) && !isalpha((unsigned char)*rest);
    *cursor = is_found ? rest : *cursor;
    return is_found;
}

/* Where the word that leads to the epoch starts, or NULL; and where the epoch does. */
static const char *find_since(const char *text, const char **epoch)
{
    static const char *const words[] = {"since", "after", "from", "ref"};
    for (const char *start = text; *start; start++) {
        const bool starts_word = start > text && strchr(" \t)", start[-1]);
        *epoch = start;
        bool is_found = take(epoch, "@");
        for (size_t i = 0; starts_word && !is_found && i < COUNT_OF(words); i++) {
            is_found = take_word(epoch, words[i]);
        }
        if (is_found) {
            take_spaces(epoch);
            return start;
        }
    }
    return NULL;
}

static bool take_field(const char **cursor, bool is_packed, int *number)
{
    const char *rest = *cursor;
    if ((!is_packed && !take(&rest, "-")) || count_digits(rest) == 0) {
        return false;
    }
    *cursor = rest;
    return take_number(cursor, 2, number);
}

/* Y[-M[-D]] or YYYYMM[DD], as UDUNITS has them. */
static bool take_date(const char **cursor, date *when, bool *has_day)
{
    *when = (date){.month = 1, .day = 1};
    const bool is_negative = !take(cursor, "+") && take(cursor, "-");
    const size_t digits = count_digits(*cursor);
    const bool is_packed = digits > 4 && (*cursor)[digits] != '-';
    if (digits > 8 || !take_number(cursor, is_packed ? 4 : 8, &when->year)) {
        return false;
    }
    when->year *= is_negative ? -1 : 1;
    *has_day =
        take_field(cursor, is_packed, &when->month) && take_field(cursor, is_packed, &when->day);
    return count_digits(*cursor) == 0;
}

/* With colons or as HHMM[SS], and perhaps of twelve hours. */
static bool take_time_of_day(const char **cursor, int64_t *milliseconds)
{
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (count_digits(*cursor) > 2) {
        take_number(cursor, 2, &hour);
        take_number(cursor, 2, &minute);
        take_number(cursor, 2, &second);
    }
    /* What is left of a packed time is its fraction of a second. */
    if (((hour || minute || second) && count_digits(*cursor) > 0) || hour > 24 || minute > 59 ||
        second > 60 || !take_clock(cursor, milliseconds)) {
        return false;
    }
    *milliseconds += 1000 * (int64_t)(3600 * hour + 60 * minute + second);
    take_spaces(cursor);
    const bool is_afternoon = take_word(cursor, "PM");
    if (is_afternoon || take_word(cursor, "AM")) {
        const int64_t noon = DAY_MILLISECONDS / 2;
        *milliseconds = *milliseconds % noon + (is_afternoon ? noon : 0);
    }
    take_spaces(cursor);
    return true;
}

/* A date, and the milliseconds from its start in UTC. */
static bool parse_epoch(const char *text, date *when, int64_t *milliseconds)
{
    bool has_day;
    if (!take_date(&text, when, &has_day)) {
        return false;
    }
    /* cftime takes any one letter between a date and its time, even a sign. */
    const bool has_separator = *text && count_digits(text + 1) > 0 && strchr(text, ':');
    if (has_day && has_separator) {
        text++;
    } else {
        text += strspn(text, " \t,_Tt");
    }
    const bool has_clock = count_digits(text) > 0;
    int64_t zone;
    if (*text == '.' || !take_time_of_day(&text, milliseconds) || !take_zone(&text, &zone)) {
        return false;
    }
    *milliseconds -= zone;
    take_spaces(&text);
    /* It also passes over a remark, such as "(UTC)" or "local time". */
    const bool may_hide_clock = !has_clock && strchr(text, ':');
    return !*text || (has_day && !may_hide_clock && !strchr("0123456789+-:./", *text));
}

static bool is_absolute(const char *text)
{
    return strcmp(text, "day as %Y%m%d.%f") == 0;
}

/* Not so are "K @ 273.15" and "hours after sunrise". */
bool looks_like_time_units(const char *text)
{
    const char *epoch;
    const char *since = text ? find_since(text, &epoch) : NULL;
    double milliseconds;
    if (!since) {
        return text && is_absolute(text);
    }
    return strncasecmp(since, "since", strlen("since")) == 0 ||
           (count_digits(epoch + strspn(epoch, "+-")) > 0 &&
            parse_duration(text, since, CALENDAR_STANDARD, &milliseconds) != DURATION_UNKNOWN);
}

const char *parse_time_units(const char *text, calendar_kind calendar, time_units *units)
{
    static const char malformed[] = "are not of the form \"days since 1970-01-01 00:00:00\"";
    *units = (time_units){DAY_MILLISECONDS, .is_absolute = is_absolute(text), .calendar = calendar};
    if (units->is_absolute) {
        return NULL;
    }
    const char *epoch;
    const char *since = find_since(text, &epoch);
    const duration_verdict verdict =
        since ? parse_duration(text, since, calendar, &units->unit_milliseconds) : DURATION_UNKNOWN;
    if (verdict == DURATION_VARIES) {
        return "count months or years, whose length varies; daily data are needed, counted in days";
    }
    date when;
    int64_t clock;
    if (verdict == DURATION_UNKNOWN || !parse_epoch(epoch, &when, &clock)) {
        return malformed;
    }
    /* On these two calendars 1 BC is the year -1. Tools disagree on what a year 0 then means. */
    const bool lacks_year_0 = calendar == CALENDAR_STANDARD || calendar == CALENDAR_JULIAN;
    if (lacks_year_0 && when.year == 0) {
        return "count from the year 0, which the calendar does not have; if it is the year before "
               "1 "
               "in today's calendar, set the attribute calendar to proleptic_gregorian";
    }
    when.year += lacks_year_0 && when.year < 0;
    if (!date_exists(calendar, when)) {
        return "count from a date that the calendar does not have";
    }
    units->epoch = day_from_date(calendar, when) * DAY_MILLISECONDS + clock;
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
