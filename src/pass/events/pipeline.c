/* Carrying out the plan of detection: marking, tracking and writing bands. */
#include "pass/events/pass.h"

#include <limits.h>
#include <string.h>

#include "base/machine.h"
#include "base/ranks.h"
#include "pass/events/daily.h"
#include "pass/events/event_days.h"
#include "pass/events/event_sums.h"
#include "pass/events/trend.h"

/* What a team keeps of its tile. */
typedef struct {
    open_event *open;
    year_tally *tallies;
    atomic_uint_least64_t events;
    tile_events spilled;
    event *listed; /* for memory, in place of that: the team has one thread */
    size_t listed_count;
} station;

typedef struct {
    const event_pass *pass;
    bool spills;
    atomic_uint_least64_t events;
    station *stations;
    struct worker *workers;
    const double *quantiles; /* for trends */
    uint64_t events_begun;   /* in a daily CSV file */
} pipeline_run;

typedef struct worker {
    pipeline_run *shared;
    station *station;
    const finished_map *finished;
    array_reader *curve_reader;
    band view;
    event_buffer ended;
    uint64_t events; /* of the band */
    double *annual_work;
    day_span reach;
    double lap_start;
} worker;

static void lap(worker *self, double *seconds)
{
    const double now = seconds_now();
    *seconds += now - self->lap_start;
    self->lap_start = now;
}

static seaheat_status read_curve(const void *context, const band *view, int which, int slot_index,
                                 double *values, seaheat_error *error)
{
    const worker *self = context;
    return curves_read(self->shared->pass->curves, self->curve_reader, which, slot_index,
                       &view->cells, values, view->spare[0], error);
}

static seaheat_status keep_event(void *context, const event *ended, seaheat_error *error)
{
    worker *self = context;
    const rectangle *tile = &self->view.cells.tile;
    const size_t width = self->view.job->source->grid->shape[COLUMNS];
    const rectangle cell = {{ended->cell / width, ended->cell % width}, {1, 1}};
    /* An earlier run, with other tiles, may have finished some cells of this one. */
    const result_set finished = finished_in(self->finished, &cell);
    if (has_result(&finished, 0)) {
        return SEAHEAT_OK;
    }
    self->events++;
    if (self->station->listed) {
        self->station->listed[self->station->listed_count++] = *ended;
    }
    const size_t in_tile = cell_within(tile, cell.first[ROWS], cell.first[COLUMNS]);
    return self->shared->spills ? spill_event(&self->ended, ended, in_tile, error) : SEAHEAT_OK;
}

static seaheat_status find_events(worker *self, const band_task *task, year_tally *tallies,
                                  seaheat_error *error)
{
    const event_pass *pass = self->shared->pass;
    const band *view = &self->view;
    mark_events(view, pass->isa);
    task->totals->has_values = task->totals->has_values || has_judged_day(view);
    if (tallies && view->batch.first == 0) {
        memset(tallies, 0, (size_t)pass->job->years * view->cells.count * sizeof *tallies);
    }
    if (tallies) {
        tally_valid_days(tallies, view);
    }
    self->ended.band = task->band;
    self->events = 0;
    self->finished = task->finished;
    tracker tracking = {.open = self->station->open + task->cells.first,
                        .tallies = tallies,
                        .keep = keep_event,
                        .context = self,
                        .reach = self->reach};
    TRY(track_events(&tracking, view, error));
    self->reach = tracking.reach;
    self->station->events += self->events;
    return SEAHEAT_OK;
}

static seaheat_status detect_in_band(void *context, const band_task *task, seaheat_error *error)
{
    worker *self = context;
    pipeline_run *shared = self->shared;
    const event_pass *pass = shared->pass;
    const day_span *batch = task->work;
    const plan_shape *shape = &pass->plan.shape;
    const sample_ring ring = {
        .samples = task->ring, .rows = shape->ring_rows, .row_bytes = shape->row_bytes};
    self->lap_start = seconds_now();
    TRY(band_load(&self->view, &task->cells, *batch, &ring, &(curve_supply){read_curve, self},
                  pass->isa, error));
    lap(self, &task->totals->read_seconds);

    year_tally *tallies = self->station->tallies ? self->station->tallies +
                                                       task->cells.first * (size_t)pass->job->years
                                                 : NULL;
    TRY(find_events(self, task, tallies, error));
    lap(self, &task->totals->compute_seconds);

    TRY(spill_flush(&self->ended, error));
    if (pass->parts & SEAHEAT_DAILY) {
        TRY(write_days(&self->view, pass->results->daily, &shared->events_begun, error));
    }
    if (tallies && (size_t)batch->end == searched_days(pass->job)) {
        TRY(finish_years(tallies, &self->view, shared->quantiles, self->annual_work,
                         pass->results->annual, error));
    }
    lap(self, &task->totals->write_seconds);
    return SEAHEAT_OK;
}

static seaheat_status work(void *context, team *own, int thread, seaheat_error *error)
{
    worker *self = &((pipeline_run *)context)->workers[thread];
    self->curve_reader = array_reader_create(0);
    const seaheat_status status =
        self->curve_reader ? serve_team(own, detect_in_band, self, error) : OUT_OF_MEMORY(error);
    array_reader_destroy(self->curve_reader);
    return status;
}

static seaheat_status record_tile(void *context, int number, size_t tile_index,
                                  journal_entry *entry, seaheat_error *error)
{
    pipeline_run *shared = context;
    station *own = &shared->stations[number];
    const rectangle *area = &entry->piece.area;
    entry->events = atomic_exchange(&own->events, 0);
    shared->events += entry->events;
    if (own->listed) {
        own->listed_count = 0;
        return list_sorted(&shared->pass->results->lists, tile_index, area, own->listed,
                           entry->events, error);
    }
    return shared->spills
               ? spill_tile(&own->spilled, rectangle_cells(area), &entry->directory, error)
               : SEAHEAT_OK;
}

static seaheat_status equip_station(station *self, const pipeline_run *shared, arena *memory,
                                    seaheat_error *error)
{
    const event_pass *pass = shared->pass;
    const plan_shape *shape = &pass->plan.shape;
    const size_t cells = shape->bands * shape->band_cells;
    const bool has_annual = pass->parts & SEAHEAT_ANNUAL;
    const bool lists = (pass->parts & SEAHEAT_EVENTS) && !shared->spills;
    self->open = arena_pages(memory, cells * sizeof *self->open);
    if (has_annual) {
        self->tallies = arena_pages(memory, cells * (size_t)pass->job->years * sizeof(year_tally));
    }
    if (lists) {
        /* Pages are taken only once they are written, so there can be room for the most events. */
        self->listed = arena_pages(memory, cells * most_cell_events(pass->job) * sizeof(event));
    }
    if (!self->open || (has_annual && !self->tallies) || (lists && !self->listed)) {
        return refuse_allocation(pass->plan.process_bytes, error);
    }
    return shared->spills ? tile_events_create(&self->spilled, &pass->results->spilled, cells,
                                               shape->bands, memory, error)
                          : SEAHEAT_OK;
}

static seaheat_status equip_worker(worker *self, arena *memory, seaheat_error *error)
{
    const event_pass *pass = self->shared->pass;
    const plan_shape *shape = &pass->plan.shape;
    TRY(band_create(&self->view, pass->job, pass->places, shape->band_cells, shape->ring_rows,
                    memory, error));
    if (self->shared->spills) {
        TRY(event_buffer_create(&self->ended, &self->station->spilled, memory, error));
    }
    if (!self->station->tallies) {
        return SEAHEAT_OK;
    }
    self->annual_work =
        arena_pages(memory, annual_work_count(pass->job, shape->band_cells) * sizeof(double));
    return self->annual_work ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status allocate(pipeline_run *state, arena *memory, seaheat_error *error)
{
    const event_pass *pass = state->pass;
    const plan_shape *shape = &pass->plan.shape;
    state->stations = arena_array(memory, (size_t)shape->teams, sizeof *state->stations);
    state->workers = arena_array(memory, (size_t)shape->threads, sizeof *state->workers);
    state->quantiles = list_quantiles(pass->parts & SEAHEAT_ANNUAL ? pass->job->years : 0, memory);
    if (!state->stations || !state->workers || !state->quantiles) {
        return OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < shape->teams; i++) {
        TRY(equip_station(&state->stations[i], state, memory, error));
    }
    for (int i = 0; i < shape->threads; i++) {
        state->workers[i] = (worker){.shared = state,
                                     .station = &state->stations[i % shape->teams],
                                     .reach = period_span(pass->job)};
        TRY(equip_worker(&state->workers[i], memory, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status join_reaches(const seaheat_run_options *run, day_span *reach,
                                   seaheat_error *error)
{
    uint64_t first = (uint64_t)reach->first;
    uint64_t left = (uint64_t)(INT_MAX - reach->end);
    TRY(ranks_least(run, &first, error));
    TRY(ranks_least(run, &left, error));
    *reach = (day_span){(int)first, INT_MAX - (int)left};
    return SEAHEAT_OK;
}

static seaheat_status run_workers(pipeline_run *state, arena *memory, detection_totals *totals,
                                  seaheat_error *error)
{
    const event_pass *pass = state->pass;
    const team_work all = {.name = detection_name(pass),
                           .plan = &pass->plan,
                           .source = pass->source,
                           .log = pass->log,
                           .pass = PASS_DETECTION,
                           .member = work,
                           .record = record_tile,
                           .context = state};
    TRY(allocate(state, memory, error));
    TRY(run_teams(pass->run, &all, &totals->pass, error));
    totals->events = state->events;
    for (int i = 0; i < pass->plan.shape.threads; i++) {
        totals->reach = joined_spans(totals->reach, state->workers[i].reach);
    }
    return join_reaches(pass->run, &totals->reach, error);
}

seaheat_status run_detection(const event_pass *self, detection_totals *totals, seaheat_error *error)
{
    *totals = (detection_totals){.reach = period_span(self->job)};
    if (self->source->card) {
        return run_resident_detection(self, totals, error);
    }
    pipeline_run state = {.pass = self,
                          .spills = (self->parts & SEAHEAT_EVENTS) && self->job->output};
    arena memory = {0};
    return_freed_memory(self->job);
    const seaheat_status status = run_workers(&state, &memory, totals, error);
    arena_free(&memory);
    return_freed_memory(self->job);
    return status;
}
