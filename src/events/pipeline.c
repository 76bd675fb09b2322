#include "events/pipeline.h"

#include <string.h>

#include "base/machine.h"
#include "events/trend.h"

/* A team's ring of days and what it keeps of each cell of its tile. */
typedef struct {
    sample_ring ring;
    open_event *open;
    year_tally *tallies;
} station;

typedef struct {
    const detection_pipeline *parts;
    team_work work;
    station *stations;
    struct worker *workers;
    const double *quantiles; /* for trends */
    uint64_t events_begun;   /* in a daily CSV file */
} pipeline_run;

typedef struct worker {
    pipeline_run *shared;
    station *station;
    archive_reader *reader;
    array_reader *curve_reader;
    band view;
    event_buffer ended;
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

static seaheat_status read_days(worker *self, const team_task *task, seaheat_error *error)
{
    const sample_ring *ring = &self->station->ring;
    for (const day_read *read = task->reads; read < task->reads + task->read_count; read++) {
        TRY(archive_read(self->reader, read->day, &task->tile,
                         ring->samples + read->row * ring->row_bytes, error));
    }
    lap(self, &self->totals.read_seconds);
    return SEAHEAT_OK;
}

static seaheat_status read_curve(const void *context, const band *view, int which, int slot_index,
                                 double *values, seaheat_error *error)
{
    const worker *self = context;
    return curves_read(self->shared->parts->curves, self->curve_reader, which, slot_index,
                       &view->cells, values, view->spare[0], error);
}

static seaheat_status keep_event(void *buffer, const event *ended, seaheat_error *error)
{
    return spill_event(buffer, ended, error);
}

static seaheat_status write_layer(const void *writer, annual_variable which, int layer,
                                  const cell_span *cells, double *values, seaheat_error *error)
{
    return write_annual(writer, which, layer, cells, values, error);
}

static seaheat_status find_events(worker *self, const team_task *task, year_tally *tallies,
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
    self->ended.chain = task->tile_index * parts->plan->shape.bands + task->band;
    tracker tracking = {.open = self->station->open + task->cells.first,
                        .tallies = tallies,
                        .keep = parts->events ? keep_event : NULL,
                        .context = &self->ended};
    TRY(track_events(&tracking, view, error));
    self->totals.events += tracking.count;
    return SEAHEAT_OK;
}

static seaheat_status detect_in_band(worker *self, const team_task *task, seaheat_error *error)
{
    pipeline_run *shared = self->shared;
    const detection_pipeline *parts = shared->parts;
    const day_span *batch = task->band_work;
    TRY(band_load(&self->view, &task->cells, *batch, &self->station->ring,
                  &(curve_supply){read_curve, self}, error));
    lap(self, &self->totals.read_seconds);

    year_tally *tallies =
        parts->annual ? self->station->tallies + task->cells.first * (size_t)parts->job->years
                      : NULL;
    TRY(find_events(self, task, tallies, error));
    lap(self, &self->totals.compute_seconds);

    TRY(spill_flush(&self->ended, error));
    if (parts->daily) {
        TRY(write_days(&self->view, parts->daily, &shared->events_begun, error));
    }
    if (tallies && (size_t)batch->end == detection_days(parts->job)) {
        TRY(finish_years(tallies, &self->view, shared->quantiles, self->annual_work,
                         &(annual_sink){write_layer, parts->annual}, error));
    }
    lap(self, &self->totals.write_seconds);
    return SEAHEAT_OK;
}

static seaheat_status handle_task(void *context, const team_task *task, seaheat_error *error)
{
    worker *self = context;
    self->lap_start = seconds_now();
    return task->band_work ? detect_in_band(self, task, error) : read_days(self, task, error);
}

static seaheat_status work(void *context, team *own, int thread, seaheat_error *error)
{
    const detection_pipeline *parts = ((pipeline_run *)context)->parts;
    worker *self = &((pipeline_run *)context)->workers[thread];
    self->reader = archive_reader_create(parts->source, parts->plan->tiles.longest);
    self->curve_reader = array_reader_create(0);
    const seaheat_status status = self->reader && self->curve_reader
                                      ? serve_team(own, handle_task, self, error)
                                      : OUT_OF_MEMORY(error);
    array_reader_destroy(self->curve_reader);
    archive_reader_destroy(self->reader);
    return status;
}

static seaheat_status equip_station(station *self, const detection_pipeline *parts, arena *memory,
                                    seaheat_error *error)
{
    const detection_shape *shape = &parts->plan->shape;
    const size_t tally_bytes = shape->tile_cells * (size_t)parts->job->years * sizeof(year_tally);
    self->ring =
        (sample_ring){.samples = arena_pages(memory, shape->window_days * shape->row_bytes),
                      .rows = shape->window_days,
                      .row_bytes = shape->row_bytes};
    self->open = arena_pages(memory, shape->tile_cells * sizeof *self->open);
    self->tallies = parts->annual ? arena_pages(memory, tally_bytes) : NULL;
    if (!self->ring.samples || !self->open || (parts->annual && !self->tallies)) {
        return FAIL(error, SEAHEAT_ERROR_MEMORY, "cannot allocate %s; lower --memory",
                    size_text(shape->memory_bytes).text);
    }
    return SEAHEAT_OK;
}

static seaheat_status equip_worker(worker *self, arena *memory, seaheat_error *error)
{
    const detection_pipeline *parts = self->shared->parts;
    const detection_shape *shape = &parts->plan->shape;
    TRY(band_create(&self->view, parts->job, parts->plan->places, shape->band_cells,
                    shape->window_days, memory, error));
    if (parts->events) {
        TRY(event_buffer_create(&self->ended, parts->events, memory, error));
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
        state->workers[i] =
            (worker){.shared = state, .station = &state->stations[i % shape->teams]};
        TRY(equip_worker(&state->workers[i], memory, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status run_workers(pipeline_run *state, const seaheat_run_options *run,
                                  detection_totals *totals, seaheat_error *error)
{
    const detection_shape *shape = &state->parts->plan->shape;
    const seaheat_status status = run_teams(run, &state->work, work, state, error);
    *totals = (detection_totals){0};
    for (const worker *next = state->workers; next < state->workers + shape->threads; next++) {
        totals->read_seconds += next->totals.read_seconds;
        totals->compute_seconds += next->totals.compute_seconds;
        totals->write_seconds += next->totals.write_seconds;
        totals->events += next->totals.events;
        totals->has_values |= next->totals.has_values;
    }
    return status;
}

seaheat_status run_detection(const detection_pipeline *parts, const seaheat_run_options *run,
                             detection_totals *totals, seaheat_error *error)
{
    const detection_plan *plan = parts->plan;
    pipeline_run state = {
        .parts = parts,
        .work = {.source = parts->source,
                 .tiles = &plan->tiles,
                 .steps = plan->steps,
                 .step_count = plan->step_count,
                 .band_cells = plan->shape.band_cells,
                 .teams = plan->shape.teams,
                 .threads = plan->shape.threads,
                 .progress.name = "detection"},
    };
    arena memory = {0};
    seaheat_status status = allocate(&state, &memory, error);
    if (status == SEAHEAT_OK) {
        status = run_workers(&state, run, totals, error);
    }
    arena_free(&memory);
    return status;
}
