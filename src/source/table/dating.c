/* What only all the dates together can tell: their order, their century and their calendar. */
#include <time.h>

#include "source/table/entries.h"

enum {
    FIRST_SHORT_YEAR = 1969, /* as in POSIX, two digits usually stand for 1969 to 2068 */
    YEAR_OF_WRITING = 2026   /* for machines whose clock was never set */
};

/* ---- The order ----------------------------------------------------------------------------- */

typedef struct {
    const entry *open;        /* the first whose spelling gives no order */
    const entry *day_first;   /* as 31/01/2024 shows */
    const entry *month_first; /* as 01/31/2024 does */
    const entry *last;
    size_t changes[3]; /* of each part, from one row to the next */
    int highest[3];
} order_evidence;

static order_evidence weigh(const entry *first, const entry *end)
{
    order_evidence seen = {0};
    for (const entry *next = first; next < end; next++) {
        const int16_t *parts = next->when.parts;
        if (next->when.order != SEAHEAT_DATE_ORDER_EVIDENT) {
            continue;
        }
        for (int i = 0; i < 3; i++) {
            seen.changes[i] += seen.last && seen.last->when.parts[i] != parts[i];
            seen.highest[i] = parts[i] > seen.highest[i] ? parts[i] : seen.highest[i];
        }
        seen.open = seen.open ? seen.open : next;
        seen.last = next;
        if (!next->when.has_short_year) {
            seen.day_first = !seen.day_first && parts[0] > 12 ? next : seen.day_first;
            seen.month_first = !seen.month_first && parts[1] > 12 ? next : seen.month_first;
        }
    }
    return seen;
}

/* Where years have two digits: the day is the part that passes 12 and changes far more often than
 * the others, once a month has turned. */
static bool is_the_day(const order_evidence *seen, int part)
{
    const size_t others = seen->changes[(part + 1) % 3] + seen->changes[(part + 2) % 3];
    return seen->highest[part] > 12 && others > 0 && seen->changes[part] > 4 * others;
}

static seaheat_date_order order_shown(const order_evidence *seen)
{
    if (seen->day_first || seen->month_first) {
        return !seen->month_first ? SEAHEAT_DATE_ORDER_DMY
               : !seen->day_first ? SEAHEAT_DATE_ORDER_MDY
                                  : SEAHEAT_DATE_ORDER_EVIDENT;
    }
    return is_the_day(seen, 0)   ? SEAHEAT_DATE_ORDER_DMY
           : is_the_day(seen, 1) ? SEAHEAT_DATE_ORDER_MDY
           : is_the_day(seen, 2) ? SEAHEAT_DATE_ORDER_YMD
                                 : SEAHEAT_DATE_ORDER_EVIDENT;
}

/* A file that shows no order has that of the others. */
static seaheat_status find_order(const char *path, const order_evidence *seen,
                                 seaheat_date_order common, seaheat_date_order *order,
                                 seaheat_error *error)
{
    if (seen->day_first && seen->month_first) {
        return FAIL_AT(
            error, path, seen->day_first->line,
            "\"%s\" has the day first, but \"%s\" in line %u the month; write all dates one way",
            date_text(&seen->day_first->when).text, date_text(&seen->month_first->when).text,
            seen->month_first->line);
    }
    *order = order_shown(seen) != SEAHEAT_DATE_ORDER_EVIDENT ? order_shown(seen) : common;
    if (!seen->open || *order != SEAHEAT_DATE_ORDER_EVIDENT) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(error, path, seen->open->line, "\"%s\" %s", date_text(&seen->open->when).text,
                   seen->open->when.has_short_year
                       ? "has a year of two digits, in an order that the other dates do not show; "
                         "pass --date-order dmy, mdy or ymd"
                       : "may have the day or the month first; pass --date-order dmy or mdy");
}

static seaheat_status put_in_order(const char *path, seaheat_date_order order, entry *next,
                                   seaheat_error *error)
{
    static const int sources[][3] = {[SEAHEAT_DATE_ORDER_DMY] = {2, 1, 0},
                                     [SEAHEAT_DATE_ORDER_MDY] = {2, 0, 1},
                                     [SEAHEAT_DATE_ORDER_YMD] = {0, 1, 2}};
    const written_date written = next->when;
    const bool is_spelt = written.order != SEAHEAT_DATE_ORDER_EVIDENT;
    const int *from = sources[is_spelt ? written.order : order];
    for (int i = 0; i < 3; i++) {
        next->when.parts[i] = written.parts[from[i]];
    }
    next->when.order = SEAHEAT_DATE_ORDER_YMD;
    const bool fits = (!written.month_name || written.month_name == from[1] + 1) &&
                      next->when.parts[1] <= 12 && next->when.parts[2] <= 31;
    if (is_spelt || fits) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(error, path, next->line,
                   "there is no such day as \"%s\"; correct it, or check --date-order",
                   date_text(&written).text);
}

static seaheat_status settle_order(entry_list *list, seaheat_error *error)
{
    entry *const end = list->entries + list->count;
    const order_evidence of_all = weigh(list->entries, end);
    for (entry *first = list->entries, *next = first; first < end; first = next) {
        const char *path = list->paths[first->file];
        while (next < end && next->file == first->file) {
            next++;
        }
        seaheat_date_order order = list->input->date_order;
        if (order == SEAHEAT_DATE_ORDER_EVIDENT) {
            const order_evidence own = weigh(first, next);
            TRY(find_order(path, &own, order_shown(&of_all), &order, error));
        }
        for (entry *each = first; each < next; each++) {
            TRY(put_in_order(path, order, each, error));
        }
    }
    return SEAHEAT_OK;
}

/* ---- The century --------------------------------------------------------------------------- */

static int this_year(void)
{
    const time_t now = time(NULL);
    struct tm parts = {0};
    gmtime_r(&now, &parts);
    return 1900 + parts.tm_year > YEAR_OF_WRITING ? 1900 + parts.tm_year : YEAR_OF_WRITING;
}

typedef struct {
    const entry *first_with[100]; /* those two digits */
    bool is_certain[200];         /* from 1900: written in full, or as 69 to 99 */
} years_seen;

/* Whether the record runs from that year to a certain one, without missing any. */
static bool leads_to_certain_year(const years_seen *seen, int year)
{
    for (int step = -1; step <= 1; step += 2) {
        for (int next = year - 1900; next >= 0 && next < 200; next += step) {
            if (seen->is_certain[next]) {
                return true;
            }
            if (!seen->first_with[next % 100]) {
                break;
            }
        }
    }
    return false;
}

/* 0 where it is in doubt. The clock never chooses a century: it only keeps an old record that
 * cannot show its own from being moved into the future. */
static int full_year(const years_seen *seen, int digits)
{
    if (1900 + digits >= FIRST_SHORT_YEAR) {
        return 1900 + digits;
    }
    const bool is_early = leads_to_certain_year(seen, 1900 + digits);
    if (leads_to_certain_year(seen, 2000 + digits)) {
        return is_early ? 0 : 2000 + digits;
    }
    return is_early ? 1900 + digits : 2000 + digits <= this_year() + 1 ? 2000 + digits : 0;
}

static seaheat_status settle_century(entry_list *list, seaheat_error *error)
{
    entry *const end = list->entries + list->count;
    years_seen seen = {0};
    for (const entry *next = list->entries; next < end; next++) {
        const int year = next->when.parts[0];
        if (next->when.has_short_year && year < 100) {
            seen.first_with[year] = seen.first_with[year] ? seen.first_with[year] : next;
            seen.is_certain[year] |= 1900 + year >= FIRST_SHORT_YEAR;
        } else if (year >= 1900 && year < 2100) {
            seen.is_certain[year - 1900] = true;
        }
    }
    int years[100];
    for (int digits = 0; digits < 100; digits++) {
        const entry *first = seen.first_with[digits];
        years[digits] = first ? full_year(&seen, digits) : 0;
        if (first && years[digits] == 0) {
            return FAIL_AT(error, list->paths[first->file], first->line,
                           "a year of two digits may be 19%02d or 20%02d; write all four", digits,
                           digits);
        }
    }
    for (entry *next = list->entries; next < end; next++) {
        if (next->when.has_short_year && next->when.parts[0] < 100) {
            next->when.parts[0] = (int16_t)years[next->when.parts[0]];
        }
    }
    return SEAHEAT_OK;
}

seaheat_status settle_dates(entry_list *list, seaheat_error *error)
{
    TRY(settle_order(list, error));
    return settle_century(list, error);
}

/* ---- The calendar -------------------------------------------------------------------------- */

calendar_kind choose_calendar(const entry_list *list)
{
    const entry *february_30 = NULL;
    for (const entry *next = list->entries; next < list->entries + list->count; next++) {
        const int16_t *parts = next->when.parts;
        if (parts[2] == 31) {
            return CALENDAR_STANDARD;
        }
        february_30 = parts[1] == 2 && parts[2] == 30 ? next : february_30;
    }
    if (!february_30) {
        return CALENDAR_STANDARD;
    }
    tell(list->run, SEAHEAT_NOTE, "%s: has 30 February and no 31st, so its calendar is 360_day",
         list->paths[february_30->file]);
    return CALENDAR_360_DAY;
}

static bool find_day(calendar_kind calendar, const written_date *written, int *day)
{
    const int16_t *parts = written->parts;
    const date when = {parts[0], parts[1], written->counts_from_new_year ? 1 : parts[2]};
    if (!date_exists(calendar, when)) {
        return false;
    }
    *day = day_from_date(calendar, when) + parts[2] - when.day;
    return !written->counts_from_new_year || date_from_day(calendar, *day).year == when.year;
}

seaheat_status number_days(entry_list *list, calendar_kind calendar, seaheat_error *error)
{
    list->calendar = calendar;
    for (entry *next = list->entries; next < list->entries + list->count; next++) {
        if (!find_day(calendar, &next->when, &next->day)) {
            return FAIL_AT(error, list->paths[next->file], next->line,
                           "there is no such day as \"%s\"; correct it",
                           date_text(&next->when).text);
        }
    }
    return SEAHEAT_OK;
}
