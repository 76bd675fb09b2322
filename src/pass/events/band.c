#include "pass/events/band.h"

#include "base/numbers.h"
#include "pass/events/event_days.h"
#include "product/ice.h"

const day_place *list_places(const detection *job, arena *memory)
{
    day_place *places = arena_array(memory, searched_days(job), sizeof *places);
    slot_table slots;
    list_slots(job->source->calendar, false, &slots);
    for (size_t i = 0; places && i < searched_days(job); i++) {
        const date when = date_from_day(job->source->calendar, job->searched.first + (int)i);
        places[i] = (day_place){(int16_t)find_slot(&slots, when.month, when.day),
                                (int16_t)(when.year - job->first_year)};
    }
    return places;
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

band empty_band(const detection *job, const day_place *places)
{
    band self = {.job = job,
                 .searched_days = (int)searched_days(job),
                 .period = period_span(job),
                 .min_duration = job->rules->min_duration,
                 .max_gap = job->rules->max_gap,
                 .places = places,
                 .sign = seeks_cold(job) ? -1 : 1,
                 .encoding = job->source->encoding,
                 .ice =
                     make_ice_rules(applied_ice_margin(job), job->source->scale, seeks_cold(job)),
                 .least_slack = least_slack(job->curve_units)};
    self.encoding.scale *= self.sign;
    self.encoding.offset *= self.sign;
    return self;
}

static size_t curve_count(size_t cells, size_t days)
{
    return CURVE_COUNT * size_min(days, MAX_SLOTS) * cells;
}

static size_t set_count(size_t cells, size_t days)
{
    return (SLOT_MARK_KINDS * size_min(days, MAX_SLOTS) + MARK_KINDS * days) *
           (cells / STRIP_CELLS);
}

size_t band_bytes(size_t cells, size_t days)
{
    return (curve_count(cells, days) + 2 * cells) * sizeof(double) +
           set_count(cells, days) * sizeof(cell_set) + days * sizeof(band_day);
}

seaheat_status band_create(band *self, const detection *job, const day_place *places, size_t cells,
                           size_t days, arena *memory, seaheat_error *error)
{
    *self = empty_band(job, places);
    self->curves = arena_pages(memory, band_bytes(cells, days));
    if (!self->curves) {
        return OUT_OF_MEMORY(error);
    }
    self->spare[0] = self->curves + curve_count(cells, days);
    self->spare[1] = self->spare[0] + cells;
    self->slot_marks = (cell_set *)(self->spare[1] + cells);
    self->marks =
        self->slot_marks + SLOT_MARK_KINDS * size_min(days, MAX_SLOTS) * (cells / STRIP_CELLS);
    self->days = (band_day *)(self->slot_marks + set_count(cells, days));
    return SEAHEAT_OK;
}

static double *curve_row(const band *self, size_t row, int which)
{
    return self->curves + (row * CURVE_COUNT + (size_t)which) * self->strips * STRIP_CELLS;
}

static cell_set *slot_marks(const band *self, size_t row)
{
    return self->slot_marks + row * SLOT_MARK_KINDS * self->strips;
}

static seaheat_status load_slot(band *self, size_t row, int slot_index, const curve_supply *supply,
                                const instruction_set *isa, seaheat_error *error)
{
    double *means = curve_row(self, row, MEAN_CURVE);
    double *thresholds = curve_row(self, row, THRESHOLD_CURVE);
    TRY(supply->read(supply->context, self, MEAN_CURVE, slot_index, means, error));
    TRY(supply->read(supply->context, self, THRESHOLD_CURVE, slot_index, thresholds, error));
    mark_slot(self, means, thresholds, slot_marks(self, row), isa);
    return SEAHEAT_OK;
}

seaheat_status band_load(band *self, const cell_span *cells, day_span batch,
                         const sample_ring *ring, const curve_supply *supply,
                         const instruction_set *isa, seaheat_error *error)
{
    const int margin = margin_days(self->job->rules);
    const int total = self->searched_days;
    self->cells = *cells;
    self->strips = divide_up(cells->count, STRIP_CELLS);
    self->batch = batch;
    self->window = (day_span){batch.first > margin ? batch.first - margin : 0,
                              batch.end + margin < total ? batch.end + margin : total};
    const char *samples =
        ring->samples + (cells->first - ring->first_cell) * sample_bytes(self->encoding.type);
    size_t rows_after[MAX_SLOTS] = {0}; /* 1 + the row of each slot that is loaded */
    size_t row_count = 0;
    for (int day = self->window.first; day < self->window.end; day++) {
        const int slot_index = self->places[day].slot;
        if (rows_after[slot_index] == 0) {
            TRY(load_slot(self, row_count, slot_index, supply, isa, error));
            rows_after[slot_index] = ++row_count;
        }
        const size_t row = rows_after[slot_index] - 1;
        const size_t index = (size_t)(day - self->window.first);
        cell_set *marks = self->marks + index * MARK_KINDS * self->strips;
        self->days[index] = (band_day){
            .samples = samples + (size_t)day % ring->rows * ring->row_bytes,
            .means = curve_row(self, row, MEAN_CURVE),
            .thresholds = curve_row(self, row, THRESHOLD_CURVE),
            .defined = slot_marks(self, row),
            .classless = slot_marks(self, row) + self->strips,
            .present = marks,
            .hot = marks + self->strips,
            .inside = marks + 2 * self->strips,
        };
    }
    return SEAHEAT_OK;
}
