/* The sets of curves that a record's years are judged by. */
#include <string.h>

#include "pass/baselines/plan.h"

static const baseline_days no_days = {0};

static baseline_days days_from(const baseline_plan *self, int first_year)
{
    const day_span inside = {days_of_year(self, first_year).first,
                             days_of_year(self, first_year + self->years - 1).end};
    const day_span all = {NO_DAY, INT32_MAX};
    return (baseline_days){
        first_year, .allowed = self->settings->edges == SEAHEAT_EDGES_BASELINE ? inside : all};
}

/* The year counts from the first of all sets. */
static baseline_days days_for(const baseline_plan *self, int year)
{
    const seaheat_climatology_options *settings = self->settings;
    const int first = settings->moving_years > 0 ? year - years_before(settings) : 0;
    if (first < 0 || first + self->years > self->all_years) {
        return no_days;
    }
    baseline_days own = days_from(self, first);
    if (settings->leaves_out && year >= first && year < first + self->years) {
        own.left_out = days_of_year(self, year);
    }
    return own;
}

/* Years that share a set lie at the record's ends. That comes last, where it breaks no chain. */
static seaheat_status list_yearly_sets(baseline_plan *self, baseline_days *sets, arena *memory,
                                       seaheat_error *error)
{
    const int first = date_from_day(self->calendar, self->days.first).year - self->first_year;
    const int last = date_from_day(self->calendar, self->days.last).year - self->first_year;
    const baseline_days shared = days_for(self, -1);
    int *numbers;
    TRY(ALLOCATE(memory, numbers, (size_t)(last - first) + 1, error));
    for (int year = first; year <= last; year++) {
        sets[self->set_count] = days_for(self, year);
        const bool is_shared = memcmp(&sets[self->set_count], &shared, sizeof shared) == 0;
        numbers[year - first] = is_shared ? -1 : self->set_count++;
    }
    const int own_sets = self->set_count;
    for (int i = 0; i <= last - first; i++) {
        if (numbers[i] < 0) {
            numbers[i] = own_sets;
            sets[own_sets] = shared;
            self->set_count = own_sets + 1;
        }
    }
    self->year_sets = numbers;
    return SEAHEAT_OK;
}

static seaheat_status list_least_samples(baseline_plan *self, const day_source *source,
                                         arena *memory, seaheat_error *error)
{
    const size_t count = (size_t)self->set_count * (size_t)self->slots.count;
    int32_t *least;
    TRY(ALLOCATE(memory, least, count, error));
    self->tables[LEAST_SAMPLES] = (baseline_table){least, count * sizeof *least};
    seaheat_climatology_options own = *self->settings;
    pool_needs needs;
    for (int set = 0; set < self->set_count; set++) {
        if (set == 0 || self->sets[set].first_year != self->sets[set - 1].first_year) {
            own.first_year = self->first_year + self->sets[set].first_year;
            own.last_year = own.first_year + self->years - 1;
            find_pool_needs(source, &own, &needs);
        }
        for (const slot *next = self->slots.slots; next < self->slots.slots + self->slots.count;
             next++) {
            *least++ = needs.least_samples[next->month][next->day];
        }
    }
    return SEAHEAT_OK;
}

seaheat_status list_sets(baseline_plan *self, const day_source *source, arena *memory,
                         seaheat_error *error)
{
    baseline_days *sets;
    TRY(ALLOCATE(memory, sets, (size_t)self->all_years + 2, error));
    self->sets = sets;
    if (varies_by_year(self->settings)) {
        TRY(list_yearly_sets(self, sets, memory, error));
    } else {
        sets[self->set_count++] = days_from(self, 0);
    }
    return list_least_samples(self, source, memory, error);
}
