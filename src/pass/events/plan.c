/* The steps of detection, and the tables that all its bands share. */
#include "pass/events/pass.h"

#include "base/numbers.h"
#include "pass/events/coral/rules.h"
#include "pass/events/reach.h"
#include "pass/events/trend.h"
#include "product/ice.h"
#include "product/seasons.h"

/* The nearest searched day from the period's first up to its end. */
static int within_period(const detection *search, int day)
{
    const day_span period = period_span(search);
    day -= search->searched.first;
    return day < period.first ? period.first : day > period.end ? period.end : day;
}

static seaheat_status list_places(event_pass *self, arena *memory, seaheat_error *error)
{
    const detection *search = self->search;
    const calendar_kind calendar = search->source->calendar;
    day_place *places;
    period_year *years;
    TRY(ALLOCATE(memory, places, searched_days(search), error));
    TRY(ALLOCATE(memory, years, (size_t)search->years, error));
    self->searched_slot_count = 0;
    slot_table slots;
    list_slots(calendar, false, &slots);
    const baseline_plan *baselines = baselines_of(self);
    self->blank.sets = baselines ? baselines->set_count : 1;
    self->blank.set_slots = slots.count;
    bool is_searched[MAX_SLOTS] = {false};
    for (size_t i = 0; i < searched_days(search); i++) {
        const date when = date_from_day(calendar, search->searched.first + (int)i);
        const int slot_index = find_slot(&slots, when.month, when.day);
        const int set = baselines ? set_of_year(baselines, when.year) : 0;
        places[i] = (day_place){set * slots.count + slot_index, .year = -1};
        if (!is_searched[slot_index]) {
            is_searched[slot_index] = true;
            self->searched_slots[self->searched_slot_count++] = (int16_t)slot_index;
        }
    }
    for (int i = 0; i < search->years; i++) {
        const day_range days = season_days(search, search->first_year + i);
        const int end = days.last + 1;
        years[i].days = (day_span){within_period(search, days.first), within_period(search, end)};
        years[i].least_days = (int)ceil(search->rules->min_coverage * (end - days.first) - 1e-9);
        for (int day = years[i].days.first; day < years[i].days.end; day++) {
            places[day].year = i;
        }
    }
    self->blank.places = places;
    list_annual_fields(search, &self->fields);
    self->annual = (annual_work){search->years, .years = years,
                                 .takes_sen = search->rules->trend == SEAHEAT_TREND_SEN,
                                 .variables = annual_statistics(search)};
    self->annual.quantiles = list_quantiles(search->years, memory);
    return ALLOCATED(self->annual.quantiles, error);
}

/* Values that were once in the units that the curves had keep the rounding that they had there. */
static double least_slack(unit_change curves_had)
{
    if (!changes_values(curves_had) || curves_had.is_difference) {
        return 0;
    }
    const double freezing = convert_temperature(0, SCALE_CELSIUS, curves_had.from);
    return convert_difference(rounding_slack(freezing, freezing), curves_had.from, curves_had.to);
}

/* The highest value that is not yet beyond the limit, which may be NaN. */
static double floor_at(double limit)
{
    if (isnan(limit)) {
        return -INFINITY;
    }
    const double slack = rounding_slack(limit, limit);
    const double near = limit + slack;
    return near - limit > slack ? nextafter(near, -INFINITY) : near;
}

static band blank_band(const detection *search)
{
    const bool is_cold = seeks_cold(search);
    band self = {.searched_days = (int)searched_days(search),
                 .origin = search->first_day - search->searched.first,
                 .period = period_span(search),
                 .min_duration = search->rules->min_duration,
                 .max_gap = search->rules->max_gap,
                 .sign = is_cold ? -1 : 1,
                 .encoding = search->source->encoding,
                 .ice = make_ice_rules(applied_ice_margin(search), search->source->scale, is_cold),
                 .least_slack = least_slack(search->curve_units)};
    const seaheat_detect_options *rules = search->rules;
    self.clock = baseline_clock(search->traits, search->source->calendar, search->searched.first);
    self.counts_judged_days = rules->ranks_events;
    self.listed = rules->ranks_events ? (day_span){0, self.searched_days} : self.period;
    self.fixed = self.sign * rules->threshold;
    self.floor = fmax(floor_at(self.fixed), floor_at(is_cold ? -rules->below : rules->above));
    self.encoding.scale *= self.sign;
    self.encoding.offset *= self.sign;
    return self;
}

static seaheat_status list_steps(event_pass *self, arena *memory, seaheat_error *error)
{
    pass_plan *plan = &self->plan;
    const size_t days = cube_days(self);
    const size_t count = divide_up(days, plan->shape.batch);
    day_read *reads;
    team_step *steps;
    day_span *batches;
    TRY(ALLOCATE(memory, reads, days, error));
    TRY(ALLOCATE(memory, steps, 2 * count, error));
    TRY(ALLOCATE(memory, batches, count, error));
    for (size_t i = 0; i < days; i++) {
        reads[i] = (day_read){self->search->searched.first + (int)i, i % plan->shape.batch};
    }
    const result_set all = {{1}}; /* a cell has one result */
    for (size_t i = 0; i < count; i++) {
        const size_t first = i * plan->shape.batch;
        const size_t end = size_min(first + plan->shape.batch, days);
        batches[i] = (day_span){(int)first, (int)end};
        steps[2 * i] = (team_step){{reads + first, end - first}, .reads_serve = all};
        steps[2 * i + 1] = (team_step){.band_work = &batches[i], .bands_serve = all};
    }
    steps[2 * count - 1].finishes = all;
    plan->reads = (read_list){reads, days};
    plan->steps = steps;
    plan->step_count = 2 * (int)count;
    return SEAHEAT_OK;
}

seaheat_status plan_detection_on_cards(event_pass *self, engine *backend, arena *memory,
                                       seaheat_error *error)
{
    self->blank = blank_band(self->search);
    TRY(list_places(self, memory, error));
    return offer_to_cards(self, backend, memory, error);
}

seaheat_status plan_detection(event_pass *self, arena *memory, seaheat_error *error)
{
    self->blank = blank_band(self->search);
    TRY(list_places(self, memory, error));
    if (self->source->card) {
        return plan_resident_detection(self, memory, error);
    }
    if (self->search->coral) {
        TRY(make_coral_method(self->search, memory, &self->coral, error));
    }
    TRY(choose_cube_shape(self, memory, error));
    return list_steps(self, memory, error);
}
