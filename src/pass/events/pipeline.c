#include "pass/events/pipeline.h"

#include <limits.h>
#include <malloc.h>
#include <string.h>

#include "base/machine.h"
#include "base/memory_limit.h"
#include "base/ranks.h"
#include "pass/events/trend.h"

/* What a team keeps of its tile. */
typedef struct {
    open_event *open;
    year_tally *tallies;
    tile_events spilled;
    atomic_uint_least64_t events;
} station;

typedef struct {
    const detection_pipeline *parts;
    finished_map finished;
    station *stations;
    struct worker *workers;
    const double *quantiles; /* for trends */
    uint64_t events_begun;   /* in a daily CSV file */
} pipeline_run;

typedef struct worker {
    pipeline_run *shared;
    station *station;
    array_reader *curve_reader;
    band view;
    event_buffer ended;
    uint64_t events; /* of the band */
    double *annual_work;
    detection_totals totals;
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
    return curves_read(self->shared->parts->curves, self->curve_reader, which, slot_index,
                       &view->cells, values, view->spare[0], error);
}

static seaheat_status keep_event(void *context, const event *ended, seaheat_error *error)
{
    worker *self = context;
    const rectangle *tile = &self->view.cells.tile;
    const size_t width = self->view.job->source->grid->shape[COLUMNS];
    const rectangle cell = {{ended->cell / width, ended->cell % width}, {1, 1}};
    /* An earlier run, with other tiles, may have finished some cells of this one. */
    const result_set finished = finished_in(&self->shared->finished, &cell);
    if (has_result(&finished, 0)) {
        return SEAHEAT_OK;
    }
    self->events++;
    const size_t in_tile = cell_within(tile, cell.first[ROWS], cell.first[COLUMNS]);
    return self->shared->parts->events ? spill_event(&self->ended, ended, in_tile, error)
                                       : SEAHEAT_OK;
}

static seaheat_status find_events(worker *self, const band_task *task, year_tally *tallies,
                                  seaheat_error *error)
{
    const detection_pipeline *parts = self->shared->parts;
    const band *view = &self->view;
    mark_events(view, parts->isa);
    self->totals.has_values = self->totals.has_values || has_judged_day(view);
    if (tallies && view->batch.first == 0) {
        memset(tallies, 0, (size_t)parts->job->years * view->cells.count * sizeof *tallies);
    }
    if (tallies) {
        tally_valid_days(tallies, view);
    }
    self->ended.band = task->band;
    self->events = 0;
    tracker tracking = {.open = self->station->open + task->cells.first,
                        .tallies = tallies,
                        .keep = keep_event,
                        .context = self,
                        .reach = self->totals.reach};
    TRY(track_events(&tracking, view, error));
    self->totals.reach = tracking.reach;
    self->station->events += self->events;
    return SEAHEAT_OK;
}

static seaheat_status detect_in_band(void *context, const band_task *task, seaheat_error *error)
{
    worker *self = context;
    pipeline_run *shared = self->shared;
    const detection_pipeline *parts = shared->parts;
    const day_span *batch = task->work;
    const detection_shape *shape = &parts->plan->shape;
    const sample_ring ring = {
        .samples = task->ring, .rows = shape->window_days, .row_bytes = shape->row_bytes};
    self->lap_start = seconds_now();
    TRY(band_load(&self->view, &task->cells, *batch, &ring, &(curve_supply){read_curve, self},
                  parts->isa, error));
    lap(self, &self->totals.curve_seconds);

    year_tally *tallies =
        parts->annual ? self->station->tallies + task->cells.first * (size_t)parts->job->years
                      : NULL;
    TRY(find_events(self, task, tallies, error));
    lap(self, &self->totals.compute_seconds);

    TRY(spill_flush(&self->ended, error));
    if (parts->daily) {
        TRY(write_days(&self->view, parts->daily, &shared->events_begun, error));
    }
    if (tallies && (size_t)batch->end == searched_days(parts->job)) {
        TRY(finish_years(tallies, &self->view, shared->quantiles, self->annual_work, parts->annual,
                         error));
    }
    lap(self, &self->totals.write_seconds);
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

static seaheat_status record_tile(void *context, int number, const finished_piece *piece,
                                  seaheat_error *error)
{
    const pipeline_run *shared = context;
    station *own = &shared->stations[number];
    const uint64_t events = atomic_exchange(&own->events, 0);
    journal_entry entry = {.piece = *piece, .events = events};
    if (shared->parts->events) {
        TRY(spill_tile(&own->spilled, rectangle_cells(&piece->area), &entry.directory, error));
    }
    return shared->parts->log ? journal_record(shared->parts->log, entry, error) : SEAHEAT_OK;
}

static seaheat_status equip_station(station *self, const detection_pipeline *parts, arena *memory,
                                    seaheat_error *error)
{
    const detection_shape *shape = &parts->plan->shape;
    const size_t tally_bytes = shape->tile_cells * (size_t)parts->job->years * sizeof(year_tally);
    self->open = arena_pages(memory, shape->tile_cells * sizeof *self->open);
    self->tallies = parts->annual ? arena_pages(memory, tally_bytes) : NULL;
    if (!self->open || (parts->annual && !self->tallies)) {
        return refuse_allocation(shape->memory_bytes, error);
    }
    return parts->events ? tile_events_create(&self->spilled, parts->events, shape->tile_cells,
                                              shape->bands, memory, error)
                         : SEAHEAT_OK;
}

static seaheat_status equip_worker(worker *self, arena *memory, seaheat_error *error)
{
    const detection_pipeline *parts = self->shared->parts;
    const detection_shape *shape = &parts->plan->shape;
    TRY(band_create(&self->view, parts->job, parts->plan->places, shape->band_cells,
                    shape->window_days, memory, error));
    if (parts->events) {
        TRY(event_buffer_create(&self->ended, &self->station->spilled, memory, error));
    }
    if (parts->annual) {
        self->annual_work =
            arena_pages(memory, annual_work_count(parts->job, shape->band_cells) * sizeof(double));
    }
    return parts->annual && !self->annual_work ? OUT_OF_MEMORY(error) : SEAHEAT_OK;
}

static seaheat_status allocate(pipeline_run *state, arena *memory, seaheat_error *error)
{
    const detection_pipeline *parts = state->parts;
    const detection_shape *shape = &parts->plan->shape;
    state->stations = arena_array(memory, (size_t)shape->teams, sizeof *state->stations);
    state->workers = arena_array(memory, (size_t)shape->threads, sizeof *state->workers);
    state->quantiles = list_quantiles(parts->annual ? parts->job->years : 0, memory);
    if (!state->stations || !state->workers || !state->quantiles) {
        return OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < shape->teams; i++) {
        TRY(equip_station(&state->stations[i], parts, memory, error));
    }
    for (int i = 0; i < shape->threads; i++) {
        state->workers[i] = (worker){.shared = state,
                                     .station = &state->stations[i % shape->teams],
                                     .totals.reach = period_span(parts->job)};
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

static seaheat_status run_workers(pipeline_run *state, const seaheat_run_options *run,
                                  detection_totals *totals, seaheat_error *error)
{
    const detection_pipeline *parts = state->parts;
    stage progress = {.name = parts->log ? "detection" : "following events"};
    if (parts->log) {
        TRY(journal_begin_pass(parts->log, PASS_DETECTION, &progress, &state->finished, error));
    }
    const team_work all = {.plan = &parts->plan->teams,
                           .source = parts->source,
                           .finished = &state->finished,
                           .progress = &progress,
                           .member = work,
                           .record = record_tile,
                           .context = state};
    /* Nothing more is known of finished work. */
    *totals =
        (detection_totals){.has_values = state->finished.results, .reach = period_span(parts->job)};
    TRY(run_teams(run, &all, &totals->teams, error));
    for (int i = 0; i < parts->plan->shape.threads; i++) {
        const detection_totals *next = &state->workers[i].totals;
        totals->curve_seconds += next->curve_seconds;
        totals->compute_seconds += next->compute_seconds;
        totals->write_seconds += next->write_seconds;
        totals->has_values |= next->has_values;
        totals->reach = joined_spans(totals->reach, next->reach);
    }
    TRY(join_reaches(run, &totals->reach, error));
    return ranks_any(run, &totals->has_values, error);
}

void return_freed_memory(void)
{
    malloc_trim(0);
}

seaheat_status run_detection(const detection_pipeline *parts, const seaheat_run_options *run,
                             detection_totals *totals, seaheat_error *error)
{
    pipeline_run state = {.parts = parts};
    arena memory = {0};
    return_freed_memory();
    seaheat_status status = allocate(&state, &memory, error);
    if (status == SEAHEAT_OK) {
        status = run_workers(&state, run, totals, error);
    }
    arena_free(&memory);
    return_freed_memory();
    return status;
}
