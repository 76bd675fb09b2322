#include "pass/events/coral/stress_band.h"

#include "backend/cpu/searcher.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "pass/events/sea_band.h"

static size_t daily_rows(const event_pass *pass)
{
    return pass->parts & SEAHEAT_DAILY ? BLOCK_DAYS * DAILY_STRESSES : 0;
}

static size_t annual_rows(const event_pass *pass)
{
    const size_t layers = (size_t)pass->search->years + TREND_LAYERS;
    return pass->parts & SEAHEAT_ANNUAL ? ANNUAL_STRESSES * layers : 0;
}

static size_t count_doubles(const event_pass *pass, size_t cells)
{
    return (1 + daily_rows(pass) + annual_rows(pass)) * padded_row(cells) + piece_cells_for(cells);
}

size_t stress_band_bytes(const event_pass *pass, size_t cells)
{
    return cells / STRIP_CELLS * sizeof(stress_state) + cells * sizeof(size_t) +
           count_doubles(pass, cells) * sizeof(double);
}

seaheat_status stress_band_create(stress_band *self, const event_pass *pass, arena *memory,
                                  seaheat_error *error)
{
    const size_t cells = pass->plan.shape.band_cells;
    const size_t stride = padded_row(cells);
    *self = (stress_band){pass,
                          arena_pages(memory, cells / STRIP_CELLS * sizeof(stress_state)),
                          {.stride = stride, .annual = pass->annual},
                          arena_pages(memory, count_doubles(pass, cells) * sizeof(double)),
                          arena_array(memory, cells, sizeof(size_t)),
                          {&pass->plan.sea, .piece_cells = piece_cells_for(cells)}};
    TRY(ALLOCATED(self->strips && self->maxima && self->places, error));
    double *days = self->maxima + stride;
    double *layers = days + daily_rows(pass) * stride;
    self->rows.piece = layers + annual_rows(pass) * stride;
    self->results.days = daily_rows(pass) > 0 ? days : NULL;
    self->results.annual.layers = annual_rows(pass) > 0 ? layers : NULL;
    self->results.annual.stride = stride;
    /* A year without a day in the period stays so. */
    for (size_t i = 0; i < annual_rows(pass) * stride; i++) {
        layers[i] = NAN;
    }
    return SEAHEAT_OK;
}

static stress_rows rows_of_strip(const stress_band *self, size_t strip)
{
    stress_rows own = self->results;
    own.days = own.days ? own.days + strip * STRIP_CELLS : NULL;
    own.annual.layers = own.annual.layers ? own.annual.layers + strip * STRIP_CELLS : NULL;
    return own;
}

static void begin_strip(const stress_band *self, const band *view, size_t strip)
{
    const event_pass *pass = self->pass;
    const seaheat_coral_options *given = pass->search->coral;
    stress_state *state = &self->strips[strip];
    if (fits_maxima(given)) {
        pass->isa->search->find_maxima(view, &pass->coral, state->maxima);
    } else {
        fill_strip(state->maxima, to_hundredths(given->mmm));
    }
    for (size_t i = 0; given->mmm_values && i < view->cells; i++) {
        const size_t cell = span_cell(pass->search->source->grid, &self->rows.span,
                                      self->places[strip * STRIP_CELLS + i]);
        state->maxima[i] = to_hundredths(given->mmm_values[cell]);
    }
    begin_stress(state);
}

/* A given maximum is kept only for cells with values, since a plan may or may not hold the land. */
static void end_strip(const stress_band *self, const band *view, size_t strip, pass_totals *totals)
{
    const stress_state *state = &self->strips[strip];
    const stress_rows rows = rows_of_strip(self, strip);
    for (size_t i = 0; i < view->cells; i++) {
        const bool is_kept = state->had_value[i] || fits_maxima(self->pass->search->coral);
        self->maxima[strip * STRIP_CELLS + i] = is_kept ? in_units(state->maxima[i], 100) : NAN;
        totals->has_values |= state->had_value[i] && state->maxima[i] != NO_HUNDREDTHS;
        totals->omits_sea |= state->had_value[i] && state->maxima[i] == NO_HUNDREDTHS;
    }
    if (rows.annual.layers) {
        self->pass->isa->search->fit_trends(view->cells, &rows.annual);
    }
}

static void follow_strips(const stress_band *self, const band_task *task, day_rows cube,
                          day_span days, bool begins)
{
    const event_pass *pass = self->pass;
    const strip_searcher *searcher = pass->isa->search;
    for (size_t strip = 0; strip * STRIP_CELLS < task->sea_cells && !task->progress->stopping;
         strip++) {
        const band view = cube_strip(pass, cube, task->sea_cells, strip);
        const stress_rows rows = rows_of_strip(self, strip);
        if (begins) {
            begin_strip(self, &view, strip);
        }
        searcher->follow_stress(&view, &pass->coral, days, &self->strips[strip], &rows);
        if (days.end == view.period.end) {
            end_strip(self, &view, strip, task->totals);
        }
    }
}

static seaheat_status write_block(const stress_band *self, day_span days, seaheat_error *error)
{
    const int opening = self->pass->blank.period.first;
    for (int day = days.first > opening ? days.first : opening; day < days.end; day++) {
        for (int which = 0; which < DAILY_STRESSES; which++) {
            const size_t row = (size_t)(day % BLOCK_DAYS) * DAILY_STRESSES + (size_t)which;
            TRY(write_sea_row(&self->rows, self->pass->results->daily, which,
                              (size_t)(day - opening),
                              self->results.days + row * self->results.stride, NAN, error));
        }
    }
    return SEAHEAT_OK;
}

/* Both products end with the maxima. */
static seaheat_status write_rest(const stress_band *self, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    const detection_results *results = pass->results;
    if (pass->parts & SEAHEAT_DAILY) {
        TRY(write_sea_row(&self->rows, results->daily, DAILY_STRESSES, 0, self->maxima, NAN,
                          error));
    }
    if (!(pass->parts & SEAHEAT_ANNUAL)) {
        return SEAHEAT_OK;
    }
    TRY(write_years(pass, &self->rows, &self->results.annual, error));
    return write_sea_row(&self->rows, results->annual, pass->fields.count, 0, self->maxima, NAN,
                         error);
}

/* A strip goes through all days at once, unless whole rows of days are to be written. */
seaheat_status take_stress_band(stress_band *self, const band_task *task, day_rows cube,
                                seaheat_error *error)
{
    const day_span period = self->pass->blank.period;
    const int first = period.first > LEAD_DAYS ? period.first - LEAD_DAYS : 0;
    self->rows.span = task->cells;
    self->rows.sea_cells = task->sea_cells;
    list_sea_places(&self->rows, self->places);
    for (day_span days = {first, first}; days.end < period.end; days.first = days.end) {
        const int block_end = (days.first / BLOCK_DAYS + 1) * BLOCK_DAYS;
        days.end = self->results.days && block_end < period.end ? block_end : period.end;
        const double start = seconds_now();
        follow_strips(self, task, cube, days, days.first == first);
        const double computed = seconds_now();
        if (task->progress->stopping) {
            return SEAHEAT_OK;
        }
        TRY(self->results.days ? write_block(self, days, error) : SEAHEAT_OK);
        TRY(days.end == period.end ? write_rest(self, error) : SEAHEAT_OK);
        task->totals->compute_seconds += computed - start;
        task->totals->write_seconds += seconds_now() - computed;
    }
    return SEAHEAT_OK;
}
