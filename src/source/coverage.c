#include "source/coverage.h"

#include <limits.h>

#include "base/slots.h"
#include "source/archive/state.h"

enum {
    ENOUGH_SAMPLES = 30,
    ABOUT_A_YEAR = 400 /* days; a record that is no longer shows no season */
};

/* By month and day. */
typedef struct {
    bool has[13][32];
} slot_set;

static slot_set recorded_slots(const timeline *record)
{
    slot_set recorded = {0};
    for (size_t i = 0; i < record->day_count; i++) {
        const date when = date_from_day(record->calendar, record->days[i].day);
        recorded.has[when.month][when.day] = true;
    }
    return recorded;
}

/* How many slots are not recorded, from `index` on in that direction. Some slot is. */
static int unrecorded_run(const slot_set *recorded, const slot_table *table, int index, int step)
{
    for (int length = 0;; length++) {
        const slot *next = &table->slots[wrap_slot(table, index + length * step)];
        if (recorded->has[next->month][next->day]) {
            return length;
        }
    }
}

static slot_set off_season(const slot_set *recorded, const slot_table *table, int half_window)
{
    slot_set off = {0};
    for (int i = 0; i < table->count; i++) {
        const int stretch =
            unrecorded_run(recorded, table, i, 1) + unrecorded_run(recorded, table, i, -1) - 1;
        off.has[table->slots[i].month][table->slots[i].day] =
            stretch > half_window && i != table->leap_day;
    }
    return off;
}

/* What each slot's windows hold, over the baseline's years. */
typedef struct {
    int dates_in_record[13][32];
    slot_set leave_season;
} window_census;

static window_census walk_windows(const source_facts *facts,
                                  const seaheat_climatology_options *settings, const slot_set *off)
{
    const calendar_kind calendar = facts->calendar;
    const int half = settings->half_window;
    const int first = day_from_date(calendar, (date){settings->first_year, 1, 1});
    const int last = day_from_date(calendar, (date){settings->last_year + 1, 1, 1}) - 1;
    const int margin = settings->edges == SEAHEAT_EDGES_BASELINE ? 0 : half;
    const day_range reach = {first - margin, last + margin};
    const day_range present = common_days(reach, (day_range){facts->first_day, facts->last_day});
    window_census census = {0};
    int latest_off = INT_MIN;
    int ahead = reach.first;
    for (int centre = first; centre <= last; centre++) {
        for (; ahead <= centre + half && ahead <= reach.last; ahead++) {
            const date entering = date_from_day(calendar, ahead);
            latest_off = off->has[entering.month][entering.day] ? ahead : latest_off;
        }
        const date when = date_from_day(calendar, centre);
        const day_range held = common_days(present, (day_range){centre - half, centre + half});
        if (held.first <= held.last) {
            census.dates_in_record[when.month][when.day] += held.last - held.first + 1;
        }
        census.leave_season.has[when.month][when.day] |= latest_off >= centre - half;
    }
    return census;
}

static int default_least_samples(int dates_in_record)
{
    const int half = dates_in_record > 0 ? (dates_in_record + 1) / 2 : 1;
    return half < ENOUGH_SAMPLES ? half : ENOUGH_SAMPLES;
}

void find_pool_needs(const day_source *record, const seaheat_climatology_options *settings,
                     pool_needs *needs)
{
    const source_facts *facts = record->facts;
    slot_table table;
    list_slots(facts->calendar, false, &table);
    const slot_set recorded = recorded_slots(&((const archive *)record)->record);
    const bool cuts_ends =
        !settings->keeps_season_ends && facts->last_day - facts->first_day >= ABOUT_A_YEAR;
    const slot_set off =
        cuts_ends ? off_season(&recorded, &table, settings->half_window) : (slot_set){0};
    const window_census census = walk_windows(facts, settings, &off);
    *needs = (pool_needs){0};
    for (const slot *next = table.slots; next < table.slots + table.count; next++) {
        int32_t *least = &needs->least_samples[next->month][next->day];
        if (census.leave_season.has[next->month][next->day]) {
            *least = INT32_MAX;
            needs->cut_slots += recorded.has[next->month][next->day];
        } else if (settings->min_samples > 0) {
            *least = settings->min_samples;
        } else {
            *least = default_least_samples(census.dates_in_record[next->month][next->day]);
        }
    }
}
