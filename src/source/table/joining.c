/* One series from rows that may repeat each other, in one file or in several. */
#include <math.h>
#include <stdlib.h>

#include "cf/time_units.h"
#include "source/table/entries.h"

enum {
    SECOND = 1000,
    HOUR = 3600 * SECOND
};

/* ---- Units --------------------------------------------------------------------------------- */

static bool is_of_water(const entry_list *list)
{
    return is_water_temperature(list->input->quantity, list->series[0].quantity, true);
}

static temperature_scale scale_at(const entry_list *list, const entry *next)
{
    return list->series[next->file].scale;
}

/* Whether reading will count it as missing. */
static bool is_blank(const entry_list *list, const entry *next)
{
    const double value = next->value;
    for (size_t i = 0; i < list->input->missing_value_count; i++) {
        if (value == list->input->missing_values[i]) {
            return true;
        }
    }
    const value_range range = is_of_water(list)
                                  ? water_range(scale_at(list, next))
                                  : other_range(list->input->quantity, list->series[0].units);
    return isnan(value) || ((value < range.low || value > range.high) && is_usual_marker(value));
}

/* Each file's is that of its units or, for water without any, of its values. */
static void find_scales(const entry_list *list)
{
    for (size_t i = 0; i < list->file_count; i++) {
        list->series[i].scale = scale_of(list->series[i].units);
    }
    for (const entry *next = list->entries; next < list->entries + list->count; next++) {
        table_series *part = &list->series[next->file];
        if (part->scale == SCALE_NONE && is_of_water(list) && !next->is_flagged &&
            !is_blank(list, next)) {
            part->scale = scale_by_value(next->value);
        }
    }
}

static seaheat_status check_units(const entry_list *list, seaheat_error *error)
{
    const table_series *first = list->series;
    for (size_t i = 1; i < list->file_count; i++) {
        const table_series *part = &list->series[i];
        /* Cold water in Fahrenheit, left unsaid, would pass for warm water in Celsius. */
        const bool is_in_doubt = (!first->units && part->scale == SCALE_FAHRENHEIT) ||
                                 (!part->units && first->scale == SCALE_FAHRENHEIT);
        if (!same_units(part->units, first->units) && (!is_of_water(list) || is_in_doubt)) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: the units are %s, but %s in %s; give each file's after the column's "
                        "name, as in \"sst (degC)\", and the same for what is not water",
                        list->paths[i], part->units ? part->units : "not given",
                        first->units ? first->units : "not given", list->paths[0]);
        }
    }
    return SEAHEAT_OK;
}

/* Where the files' scales differ, the series needs units to be converted to. */
static void settle_units(const entry_list *list)
{
    table_series *first = list->series;
    for (const table_series *part = first + 1; part < first + list->file_count; part++) {
        if (scale_of(first->units) == SCALE_NONE && part->scale != SCALE_NONE &&
            (part->scale != first->scale || part->units)) {
            first->units = scale_name(first->scale != SCALE_NONE ? first->scale : part->scale);
        }
    }
}

/* ---- Order --------------------------------------------------------------------------------- */

static int compare(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

static int by_time_alone(const entry *a, const entry *b)
{
    return a->day != b->day ? compare(a->day, b->day)
                            : compare(a->when.milliseconds, b->when.milliseconds);
}

static int by_file(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    const int order = a->file != b->file ? compare(a->file, b->file) : by_time_alone(a, b);
    return order != 0                     ? order
           : a->when.zone != b->when.zone ? compare(a->when.zone, b->when.zone)
                                          : compare(a->line, b->line);
}

static int by_time(const void *left, const void *right)
{
    const int order = by_time_alone(left, right);
    return order != 0 ? order : by_file(left, right);
}

static void sort_entries(entry_list *list, int (*order)(const void *, const void *))
{
    for (size_t i = 1; i < list->count; i++) {
        if (order(&list->entries[i - 1], &list->entries[i]) > 0) {
            qsort(list->entries, list->count, sizeof *list->entries, order);
            return;
        }
    }
}

/* ---- The hour that comes twice ------------------------------------------------------------- */

/* Nearly everywhere, summer time ends in the small hours of a Sunday in spring or autumn. */
static bool may_be_set_back(const entry_list *list, const entry *next)
{
    const int sunday = day_from_date(list->calendar, (date){2000, 1, 2});
    const int month = date_from_day(list->calendar, next->day).month;
    return (next->day - sunday) % 7 == 0 &&
           (month == 3 || month == 4 || (month >= 9 && month <= 11)) &&
           next->when.milliseconds >= HOUR && next->when.milliseconds <= 3 * HOUR;
}

static bool share_a_day(const entry *a, const entry *b)
{
    return a->file == b->file && a->day == b->day;
}

/* Without zones, it shows where the rest of the day does not come twice. */
static bool is_set_back(const entry_list *list, const entry *again)
{
    const entry *const end = list->entries + list->count;
    const entry *later = again;
    while (later < end && share_a_day(later, again) && may_be_set_back(list, later)) {
        later++;
    }
    return later > again && later + 1 < end && share_a_day(later + 1, again) &&
           by_time_alone(later, later + 1) != 0;
}

/* Its second run is moved by a second, so that it is no repeat. The entries are by file. */
static void part_repeated_hours(entry_list *list)
{
    const entry *first = list->entries; /* with that stamp */
    for (entry *next = list->entries + 1; next < list->entries + list->count; next++) {
        if (next->file != first->file || by_time_alone(first, next) != 0) {
            first = next;
        } else if (next->when.zone != first->when.zone ||
                   (next == first + 1 && is_set_back(list, next))) {
            next->when.milliseconds +=
                next->when.milliseconds + SECOND < DAY_MILLISECONDS ? SECOND : -SECOND;
        }
    }
}

/* Daily files may differ in the hour that they write. The entries are by file. */
static bool are_all_daily(const entry_list *list)
{
    for (const entry *next = list->entries + 1; next < list->entries + list->count; next++) {
        if (share_a_day(next - 1, next) && by_time_alone(next - 1, next) != 0) {
            return false;
        }
    }
    return !list->input->daily_mean;
}

/* ---- Repeats ------------------------------------------------------------------------------- */

static bool agree(const entry_list *list, const entry *a, const entry *b)
{
    const temperature_scale from = scale_at(list, a);
    const temperature_scale to = scale_at(list, b);
    /* Each scale has its own rounding. */
    const double slack =
        from != to ? convert_difference(0.06, SCALE_KELVIN, to) : 1e-6 * fabs(b->value);
    return fabs(convert_temperature(a->value, from, to) - b->value) <= slack;
}

/* Two that disagree in one file both stay, for the record's own check of repeated days. */
static seaheat_status drop_repeats(entry_list *list, bool is_daily, seaheat_error *error)
{
    entry *kept = list->entries;
    for (const entry *next = kept + 1; next < list->entries + list->count; next++) {
        const bool is_repeat = is_daily ? next->day == kept->day : by_time_alone(kept, next) == 0;
        if (is_repeat && is_blank(list, next)) {
            continue;
        }
        if (is_repeat && is_blank(list, kept)) {
            *kept = *next;
        } else if (is_repeat && agree(list, kept, next)) {
            kept->is_flagged |= next->is_flagged;
        } else if (is_repeat && kept->file != next->file) {
            return FAIL_AT(error, list->paths[next->file], next->line,
                           "has %g on %s, but line %u of %s has %g for the same time; remove one "
                           "of those repeated rows, or the file that is of another series",
                           next->value, day_text(list->calendar, next->day).text, kept->line,
                           list->paths[kept->file], kept->value);
        } else {
            *++kept = *next;
        }
    }
    list->count = (size_t)(kept - list->entries) + 1;
    return SEAHEAT_OK;
}

/* A logger's remarks, and other sensors, have rows at times past the hour when this one never
 * measures. Those are no steps of its day. */
static void drop_idle_rows(entry_list *list)
{
    bool measures_at[HOUR / SECOND] = {false};
    entry *const end = list->entries + list->count;
    for (const entry *next = list->entries; next < end; next++) {
        measures_at[next->when.milliseconds % HOUR / SECOND] |= !is_blank(list, next);
    }
    entry *kept = list->entries;
    for (entry *first = kept, *next = first; first < end; first = next) {
        bool has_steps = false;
        for (; next < end && next->day == first->day; next++) {
            has_steps |= measures_at[next->when.milliseconds % HOUR / SECOND];
        }
        for (const entry *each = first; each < next; each++) {
            if (has_steps ? measures_at[each->when.milliseconds % HOUR / SECOND] : each == first) {
                *kept++ = *each;
            }
        }
    }
    list->count = (size_t)(kept - list->entries);
}

/* As from a buoy that measured only the weather. */
static seaheat_status check_for_values(const entry_list *list, seaheat_error *error)
{
    for (const entry *next = list->entries; next < list->entries + list->count; next++) {
        if (!is_blank(list, next)) {
            return SEAHEAT_OK;
        }
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: every value under \"%s\" is missing; name another column with --var",
                list->paths[0], list->series->name);
}

seaheat_status join_entries(entry_list *list, seaheat_error *error)
{
    find_scales(list);
    TRY(check_for_values(list, error));
    TRY(check_units(list, error));
    settle_units(list);
    sort_entries(list, by_file);
    part_repeated_hours(list);
    const bool is_daily = are_all_daily(list);
    sort_entries(list, by_time);
    TRY(drop_repeats(list, is_daily, error));
    drop_idle_rows(list);
    return SEAHEAT_OK;
}
