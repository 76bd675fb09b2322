#include "pass/curves/slot_choice.h"

#include <string.h>

#include "product/baselines.h"

/* The slots from `first` on, around the year. */
typedef struct {
    int first;
    int count;
} slot_range;

static int month_day_order(int month, int day)
{
    return 32 * month + day;
}

/* An end that the calendar lacks, such as 31 August of 360 days, stands for the days within it. */
static slot_range wanted_range(const slot_table *table, const seaheat_climatology_options *settings)
{
    const int from = month_day_order(settings->first_day.month, settings->first_day.day);
    const int to = month_day_order(settings->last_day.month, settings->last_day.day);
    slot_range range = {0, 0};
    for (int i = 0; i < table->count; i++) {
        const int order = month_day_order(table->slots[i].month, table->slots[i].day);
        range.first += order < from;
        range.count += from <= to ? order >= from && order <= to : order >= from || order <= to;
    }
    return range;
}

/* With the slots that smoothing and the leap day draw on. */
static slot_range needed_range(const slot_choice *slots, slot_range wanted)
{
    const slot_table *table = &slots->table;
    slot_range range = {wanted.first - slots->smoothing / 2, wanted.count + slots->smoothing - 1};
    if (wrap_slot(table, range.first + range.count - 1) == table->leap_day) {
        range.count++;
    }
    if (wrap_slot(table, range.first) == table->leap_day) {
        range.first--;
        range.count++;
    }
    return range.count >= table->count ? (slot_range){0, table->count} : range;
}

static void list_runs(slot_choice *slots, slot_range needed)
{
    slot_run *run = NULL;
    for (int i = 0; i < needed.count; i++) {
        const int index = wrap_slot(&slots->table, needed.first + i);
        const slot *next = &slots->table.slots[index];
        if (index == slots->table.leap_day) {
            slots->averages_leap_day = true;
            continue;
        }
        const bool follows_february = next->month == 3 && next->day == 1;
        if (!run || index == 0 || (follows_february && calendar_has_leap_years(slots->calendar))) {
            run = &slots->runs[slots->run_count++];
            *run = (slot_run){.first_slot = index, .first_column = slots->column_count};
            slots->column_count += slots->window - 1;
        }
        run->pools++;
        slots->pool_count++;
        slots->column_count++;
    }
}

seaheat_status choose_slots(seaheat_climatology_options *settings, calendar_kind calendar,
                            slot_choice *result, seaheat_error *error)
{
    *result = (slot_choice){.calendar = calendar,
                            .window = 2 * settings->half_window + 1,
                            .smoothing = settings->smooth > 0 ? settings->smooth : 1};
    slot_table *table = &result->table;
    list_slots(calendar, settings->leap_day == SEAHEAT_LEAP_DAY_OMIT, table);
    if (!settings->has_days) {
        settings->has_days = true;
        settings->first_day = (seaheat_month_day){1, 1};
        settings->last_day = (seaheat_month_day){12, table->slots[table->count - 1].day};
    }
    const slot_range wanted = wanted_range(table, settings);
    if (wanted.count == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "--days holds no day of the %s calendar%s",
                    calendar_name(calendar),
                    settings->leap_day == SEAHEAT_LEAP_DAY_OMIT ? " with --leap-day omit" : "");
    }
    if (result->smoothing > table->count) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "--smooth is %d, but the year has only %d days",
                    settings->smooth, table->count);
    }
    for (int i = 0; i < table->count; i++) {
        if (wrap_slot(table, i - wanted.first) < wanted.count) {
            result->written[result->written_count] = table->slots[i];
            result->written_index[result->written_count++] = i;
        }
    }
    list_runs(result, needed_range(result, wanted));
    return SEAHEAT_OK;
}

void settle_needs(slot_choice *slots, const seaheat_climatology_options *settings,
                  const day_source *record, const seaheat_run_options *run)
{
    pool_needs needs;
    find_pool_needs(record, settings, &needs);
    for (int i = 0; i < slots->table.count; i++) {
        const slot *next = &slots->table.slots[i];
        slots->least_samples[i] = needs.least_samples[next->month][next->day];
    }
    if (needs.cut_slots > 0) {
        tell(run, SEAHEAT_NOTE,
             "the record lacks the same season in every year, so the %d days next to it get no "
             "climatology; --season-ends keep gives them one from one-sided windows",
             needs.cut_slots);
    }
}

day_filter filter_for_slots(const slot_choice *slots, const seaheat_climatology_options *settings)
{
    const day_filter all = every_day();
    day_filter filter = {all.first, all.last, all.first_year, all.last_year,
                         .margin = settings->half_window};
    for (const slot_run *run = slots->runs; run < slots->runs + slots->run_count; run++) {
        for (int i = run->first_slot; i < run->first_slot + run->pools; i++) {
            filter.dates[slots->table.slots[i].month][slots->table.slots[i].day] = true;
        }
    }
    if (needs_whole_records(settings)) {
        memset(filter.dates, true, sizeof filter.dates);
    }
    if (settings->has_baseline) {
        filter.first_year = settings->first_year;
        /* The last year is in no baseline that trails. */
        filter.last_year =
            settings->last_year - (settings->moving_years > 0 && !settings->is_centred);
    }
    if (settings->has_baseline && settings->edges == SEAHEAT_EDGES_BASELINE) {
        filter.first = day_from_date(slots->calendar, (date){settings->first_year, 1, 1});
        filter.last = day_from_date(slots->calendar, (date){settings->last_year + 1, 1, 1}) - 1;
    }
    return filter;
}

int column_day(const slot_choice *slots, int column, int year)
{
    const slot_run *run = &slots->runs[slots->run_count - 1];
    while (run->first_column > column) {
        run--;
    }
    const slot *first = &slots->table.slots[run->first_slot];
    const int centre = day_from_date(slots->calendar, (date){year, first->month, first->day});
    return centre - slots->window / 2 + column - run->first_column;
}
