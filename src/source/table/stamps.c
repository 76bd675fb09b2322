#include "source/table/stamps.h"

#include <math.h>
#include <string.h>

#include "base/words.h"
#include "source/table/numbers.h"

/* ---- Finding them -------------------------------------------------------------------------- */

/* From the row of units, from a title such as "time (days since 1950-01-01)", or for Unix time. */
static bool find_time_units(const heading *top, int column, time_units *units)
{
    const char *title = top->names.fields[column];
    const double sample = number_in(sample_of(top, column));
    short_text text = short_print("%s", field_at(&top->units, column));
    if (!has_word(text.text, "since") && has_word(remark_in(title).text, "since")) {
        text = remark_in(title);
    } else if (!has_word(text.text, "since") && has_word(title, "unix unixtime posix epoch")) {
        text = short_print("%s since 1970-01-01", sample > 1e11 ? "milliseconds" : "seconds");
    }
    return !isnan(sample) && has_word(text.text, "since") &&
           !parse_time_units(text.text, CALENDAR_STANDARD, units);
}

static bool keeps_one_text(const heading *top, int column)
{
    const row *last = &top->samples[top->sample_count - 1];
    return strcmp(field_at(last, column), sample_of(top, column)) == 0;
}

/* Holding a date counts for more than any name, and "date" for more than other names. Of equals,
 * one that never changes is that of a deployment or a download. */
static int date_score(const heading *top, int column)
{
    const char *title = top->names.fields[column];
    time_units units;
    const bool holds_dates =
        is_date(sample_of(top, column)) || find_time_units(top, column, &units);
    return 16 * holds_dates + 8 * (strcasecmp(name_in(title).text, "date") == 0) +
           4 * is_named_as(title, COLUMN_DATE) + 2 * names_a_date(title) +
           (holds_dates && !keeps_one_text(top, column));
}

static seaheat_status find_date(const char *path, const heading *top, stamp_columns *found,
                                seaheat_error *error)
{
    int best = 0;
    int rival = NO_COLUMN;
    for (int i = 1; i < top->names.count; i++) {
        const int lead = date_score(top, i) - date_score(top, best);
        rival = lead > 0 ? NO_COLUMN : lead == 0 ? i : rival;
        best = lead > 0 ? i : best;
    }
    if (rival != NO_COLUMN) {
        return FAIL_AT(
            error, path, top->names.line,
            "either \"%s\" or \"%s\" may date the values; name the right column \"date\"",
            top->names.fields[best], top->names.fields[rival]);
    }
    found->of[COLUMN_DATE] = best;
    found->counts_time = find_time_units(top, best, &found->units);
    found->earliest = top->starts_at_earliest ? number_in(sample_of(top, best)) : -INFINITY;
    return SEAHEAT_OK;
}

static seaheat_status find_date_parts(const char *path, const heading *top, int *of,
                                      seaheat_error *error)
{
    const row *names = &top->names;
    const int day = top->named[COLUMN_DAY];
    const int month = top->named[COLUMN_MONTH];
    const bool is_minute = month > 0 && is_named_as(names->fields[month], COLUMN_MINUTE) &&
                           is_named_as(names->fields[month - 1], COLUMN_HOUR);
    of[COLUMN_YEAR] = top->named[COLUMN_YEAR];
    if (day != NO_COLUMN && month != NO_COLUMN && !is_minute) {
        of[COLUMN_MONTH] = month;
        of[COLUMN_DAY] = day;
        return SEAHEAT_OK;
    }
    of[COLUMN_DAY_OF_YEAR] = top->named[COLUMN_DAY_OF_YEAR];
    if (of[COLUMN_DAY_OF_YEAR] != NO_COLUMN) {
        return SEAHEAT_OK;
    }
    if (names->count > 3 && highest_sample(top, day) <= 31) {
        return FAIL_AT(error, path, names->line,
                       "\"%s\" may count the days of the month or of the year; name the month's "
                       "column \"month\", or this one \"doy\"",
                       names->fields[day]);
    }
    of[COLUMN_DAY_OF_YEAR] = day;
    return SEAHEAT_OK;
}

/* "year" and "day" alone give way to a column of whole dates, since that day may be the month's. */
static bool is_dated_by_parts(const heading *top)
{
    if (!names_date_parts(&top->names)) {
        return false;
    }
    const bool has_month =
        top->named[COLUMN_MONTH] != NO_COLUMN && highest_sample(top, top->named[COLUMN_DAY]) <= 31;
    for (int i = 0; i < top->names.count && !has_month; i++) {
        if (names_a_date(top->names.fields[i]) && is_date(sample_of(top, i))) {
            return false;
        }
    }
    return true;
}

/* Also with a zone, as "hour_utc". */
static bool names_a_clock(const char *title)
{
    const short_text name = name_in(title);
    return is_named_as(title, COLUMN_CLOCK) || is_named_as(title, COLUMN_HOUR) ||
           (strlen(name.text) <= strlen("time_local") && has_word(name.text, "time hour") &&
            !has_word(name.text, "temp sst"));
}

static void find_clock(const heading *top, stamp_columns *found)
{
    const row *names = &top->names;
    int *of = found->of;
    for (int i = 0; i < names->count && of[COLUMN_CLOCK] == NO_COLUMN; i++) {
        const char *title = names->fields[i];
        const bool is_named = names_a_clock(title);
        const double highest = highest_sample(top, i);
        if (is_stamp_column(found, i)) {
            continue;
        }
        if ((is_named || names_a_date(title) || has_word(title, "utc gmt lst")) &&
            strchr(sample_of(top, i), ':')) {
            of[COLUMN_CLOCK] = i;
        } else if (is_named && highest >= 0 && highest <= 240000) {
            of[COLUMN_CLOCK] = i;
            found->clock_digits = highest > 2400 ? 6 : highest > 24 ? 4 : 0;
        }
    }
    /* "mm" and "min" mean a minute only after an hour. */
    int last = of[COLUMN_CLOCK];
    for (column_role role = COLUMN_MINUTE; role <= COLUMN_SECOND && last != NO_COLUMN; role++) {
        last = of[role] = is_named_as(field_at(names, last + 1), role) ? last + 1 : NO_COLUMN;
    }
}

seaheat_status find_stamp_columns(const char *path, const heading *top, stamp_columns *found,
                                  seaheat_error *error)
{
    *found = (stamp_columns){0};
    for (column_role role = COLUMN_DATE; role <= COLUMN_SECOND; role++) {
        found->of[role] = NO_COLUMN;
    }
    if (is_dated_by_parts(top)) {
        TRY(find_date_parts(path, top, found->of, error));
    } else {
        TRY(find_date(path, top, found, error));
    }
    if (!found->counts_time) {
        find_clock(top, found);
    }
    return SEAHEAT_OK;
}

bool is_stamp_column(const stamp_columns *columns, int column)
{
    for (column_role role = COLUMN_DATE; role <= COLUMN_SECOND; role++) {
        if (columns->of[role] == column) {
            return true;
        }
    }
    return false;
}

/* ---- Reading them -------------------------------------------------------------------------- */

static bool read_count(const stamp_columns *columns, const char *text, written_date *written)
{
    int64_t instant;
    if (!instant_of(&columns->units, number_in(text), &instant)) {
        return false;
    }
    const int day = day_of(instant);
    const date when = date_from_day(CALENDAR_STANDARD, day);
    *written = (written_date){
        .parts = {(int16_t)when.year, (int16_t)when.month, (int16_t)when.day},
        .milliseconds = (int32_t)(instant - day * DAY_MILLISECONDS),
        .order = SEAHEAT_DATE_ORDER_YMD,
    };
    return when.year >= 0 && when.year <= 9999;
}

static seaheat_status read_date(const char *path, const stamp_columns *columns, const row *next,
                                written_date *written, seaheat_error *error)
{
    const char *text = field_at(next, columns->of[COLUMN_DATE]);
    if (columns->counts_time && number_in(text) < columns->earliest) {
        return FAIL_AT(error, path, next->line,
                       "the time %.60s is before that of the first row; convert the file again, "
                       "with the instrument's time in seconds",
                       text);
    }
    if (columns->counts_time ? read_count(columns, text, written) : parse_date(text, written)) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(error, path, next->line, "\"%.60s\" is no date; %s", text,
                   is_number(text) && !columns->counts_time
                       ? "have the spreadsheet show the column as YYYY-MM-DD, or name the column "
                         "for what it counts, as in \"time (seconds since 1970-01-01)\""
                       : "write it as YYYY-MM-DD, or remove the row");
}

static seaheat_status read_parts(const char *path, const stamp_columns *columns, const row *next,
                                 written_date *written, seaheat_error *error)
{
    const int *of = columns->of;
    const bool counts_days = of[COLUMN_DAY_OF_YEAR] != NO_COLUMN;
    const char *const texts[] = {field_at(next, of[COLUMN_YEAR]),
                                 counts_days ? "1" : field_at(next, of[COLUMN_MONTH]),
                                 field_at(next, of[counts_days ? COLUMN_DAY_OF_YEAR : COLUMN_DAY])};
    *written = (written_date){.order = SEAHEAT_DATE_ORDER_YMD,
                              .has_short_year = count_digits(texts[0]) == 2,
                              .counts_from_new_year = counts_days};
    for (int i = 0, month; i < 3; i++) {
        const double part =
            i == 1 && parse_month_name(texts[i], &month) ? month : number_in(texts[i]);
        if (!(part >= 0 && part <= 9999 && part == floor(part))) {
            return FAIL_AT(error, path, next->line,
                           "\"%.60s\" is no date, nor a whole number that is part of one; correct "
                           "it, or remove the row",
                           texts[i]);
        }
        written->parts[i] = (int16_t)part;
    }
    return SEAHEAT_OK;
}

/* A clock only keeps the rows of one day apart, so one that cannot be read counts as midnight. */
static void read_clock(const stamp_columns *columns, const row *next, written_date *written)
{
    const char *text = field_at(next, columns->of[COLUMN_CLOCK]);
    if (strchr(text, ':')) {
        written_date clock;
        if (parse_date(text, &clock) || parse_clock(text, &clock)) {
            written->milliseconds = clock.milliseconds;
            written->zone = clock.zone;
        }
        return;
    }
    double seconds = 3600 * number_in(text);
    if (columns->clock_digits > 0) {
        const double packed = number_in(text) * (columns->clock_digits == 4 ? 100 : 1);
        seconds =
            3600 * floor(packed / 10000) + 60 * fmod(floor(packed / 100), 100) + fmod(packed, 100);
    }
    seconds += 60 * fmax(0, number_in(field_at(next, columns->of[COLUMN_MINUTE]))) +
               fmax(0, number_in(field_at(next, columns->of[COLUMN_SECOND])));
    if (seconds >= 0 && 1000 * seconds <= (double)DAY_MILLISECONDS) {
        written->milliseconds = (int32_t)fmin(round(1000 * seconds), (double)DAY_MILLISECONDS - 1);
    }
}

seaheat_status read_stamp(const char *path, const stamp_columns *columns, const row *next,
                          written_date *written, seaheat_error *error)
{
    TRY(columns->of[COLUMN_DATE] != NO_COLUMN ? read_date(path, columns, next, written, error)
                                              : read_parts(path, columns, next, written, error));
    if (columns->of[COLUMN_CLOCK] != NO_COLUMN && written->milliseconds == 0) {
        read_clock(columns, next, written);
    }
    return SEAHEAT_OK;
}
