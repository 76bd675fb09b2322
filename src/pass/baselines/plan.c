#include "pass/baselines/plan.h"

day_span days_of_year(const baseline_plan *self, int year)
{
    const calendar_kind calendar = self->calendar;
    const int number = self->first_year + year;
    return (day_span){day_from_date(calendar, (date){number, 1, 1}) - self->days.first,
                      day_from_date(calendar, (date){number + 1, 1, 1}) - self->days.first};
}

int day_in_column(const baseline_plan *self, int column, int year)
{
    return column_day(&self->pooled, column, self->first_year + year) - self->days.first;
}

int set_of_year(const baseline_plan *self, int year)
{
    const int first = date_from_day(self->calendar, self->days.first).year;
    return self->year_sets ? self->year_sets[year - first] : 0;
}

int calendar_slot(const baseline_plan *self, int pooled_index)
{
    const slot *own = &self->pooled.table.slots[pooled_index];
    return find_slot(&self->slots, own->month, own->day);
}

/* For heatwaveR, 29 February is a slot like any other. */
static seaheat_status choose_pooled_slots(baseline_plan *self, seaheat_error *error)
{
    seaheat_climatology_options whole_year = *self->settings;
    whole_year.has_days = false;
    return choose_slots(&whole_year,
                        whole_year.is_like_heatwaver ? CALENDAR_ALL_LEAP : self->calendar,
                        &self->pooled, error);
}

static seaheat_status list_slot_facts(baseline_plan *self, const slot_choice *asked, arena *memory,
                                      seaheat_error *error)
{
    slot_facts *facts;
    TRY(ALLOCATE(memory, facts, 1, error));
    for (int i = 0; i < self->slots.count; i++) {
        facts->numbers[i] = i;
        facts->first_columns[i] = -1;
    }
    const slot_choice *pooled = &self->pooled;
    for (int i = 0; i < pooled->table.count; i++) {
        facts->circled[calendar_slot(self, i)] = i;
    }
    for (const slot_run *run = pooled->runs; run < pooled->runs + pooled->run_count; run++) {
        for (int i = 0; i < run->pools; i++) {
            facts->first_columns[calendar_slot(self, run->first_slot + i)] = run->first_column + i;
        }
    }
    for (int i = 0; i < asked->written_count; i++) {
        facts->written[i] = find_slot(&self->slots, asked->written[i].month, asked->written[i].day);
        facts->is_written[facts->written[i]] = true;
    }
    self->written_count = asked->written_count;
    self->tables[SLOT_FACTS] = (baseline_table){facts, sizeof *facts};
    return SEAHEAT_OK;
}

static seaheat_status list_slot_days(baseline_plan *self, arena *memory, seaheat_error *error)
{
    const size_t count = (size_t)self->slots.count * (size_t)self->years;
    int32_t *days;
    TRY(ALLOCATE(memory, days, count, error));
    for (int i = 0; i < (int)count; i++) {
        const slot *own = &self->slots.slots[i / self->years];
        const date when = {self->first_year + i % self->years, own->month, own->day};
        days[i] = date_exists(self->calendar, when)
                      ? day_from_date(self->calendar, when) - self->days.first
                      : NO_DAY;
    }
    self->tables[SLOT_DAYS] = (baseline_table){days, count * sizeof *days};
    return SEAHEAT_OK;
}

static seaheat_status list_column_days(baseline_plan *self, arena *memory, seaheat_error *error)
{
    const size_t count = (size_t)self->pooled.column_count * (size_t)self->all_years;
    int32_t *days;
    TRY(ALLOCATE(memory, days, count, error));
    for (int i = 0; i < (int)count; i++) {
        days[i] = day_in_column(self, i / self->all_years, i % self->all_years);
    }
    self->tables[COLUMN_DAYS] = (baseline_table){days, count * sizeof *days};
    return SEAHEAT_OK;
}

static seaheat_status list_day_slots(baseline_plan *self, arena *memory, seaheat_error *error)
{
    const size_t count = record_days(self);
    int16_t *slots;
    TRY(ALLOCATE(memory, slots, count, error));
    for (size_t i = 0; i < count; i++) {
        const date when = date_from_day(self->calendar, self->days.first + (int)i);
        slots[i] = (int16_t)find_slot(&self->slots, when.month, when.day);
    }
    self->tables[DAY_SLOTS] = (baseline_table){slots, count * sizeof *slots};
    return SEAHEAT_OK;
}

seaheat_status plan_baselines(baseline_plan *self, const seaheat_climatology_options *settings,
                              const slot_choice *asked, const day_source *source, day_range days,
                              arena *memory, seaheat_error *error)
{
    const int all_years = settings->last_year - settings->first_year + 1;
    *self = (baseline_plan){settings,
                            source->facts->calendar,
                            days,
                            source->facts->encoding,
                            .first_year = settings->first_year,
                            .all_years = all_years,
                            .years = baseline_years(settings)};
    list_slots(self->calendar, false, &self->slots);
    TRY(choose_pooled_slots(self, error));
    TRY(list_slot_facts(self, asked, memory, error));
    TRY(list_sets(self, source, memory, error));
    if (settings->detrends || settings->is_like_heatwaver) {
        TRY(list_slot_days(self, memory, error));
    }
    if (!settings->is_like_heatwaver) {
        TRY(list_column_days(self, memory, error));
    }
    if (settings->pool == SEAHEAT_POOL_ANOMALIES) {
        TRY(list_day_slots(self, memory, error));
    }
    return derives_samples(settings) ? SEAHEAT_OK : plan_year_steps(self, memory, error);
}

double baseline_effort(const baseline_plan *self)
{
    const double width = (double)sample_bytes(self->encoding.type);
    const double samples_for_a_step = 20;
    return self->pooled.column_count *
           (derives_samples(self->settings)
                ? (double)self->set_count * self->years * sizeof(double) / width
                : samples_for_a_step * (self->all_years + self->set_count) / 2);
}
