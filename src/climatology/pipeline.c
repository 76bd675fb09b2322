#include "climatology/pipeline.h"

#include <math.h>
#include <string.h>

#include "archive/team.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "climatology/finishing.h"

/* A team's ring of columns and the curves of each band of its tile. */
typedef struct {
    char *ring;
    char *curves;
} station;

typedef struct {
    const pipeline *parts;
    station *station;
    size_t first_band; /* of the team, among those of all teams */
    archive_reader *reader;
    engine_worker *backend;
    double *finished; /* one row of a band */
    pipeline_totals totals;
} worker;

typedef struct {
    const pipeline *parts;
    team_work work;
    station *stations;
    worker *workers;
} pipeline_run;

static size_t row_bytes(const pipeline *parts)
{
    return parts->plan->shape.row_stride * sample_bytes(parts->job->encoding.type);
}

static seaheat_status read_days(worker *self, const team_task *task, seaheat_error *error)
{
    const double start = seconds_now();
    engine_name_stage(self->backend, "read");
    for (const day_read *read = task->reads; read < task->reads + task->read_count; read++) {
        char *row = self->station->ring + read->row * row_bytes(self->parts);
        TRY(archive_read(self->reader, read->day, &task->tile, row, error));
    }
    self->totals.read_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

static curves band_curves(const worker *self, size_t band)
{
    const plan *course = self->parts->plan;
    const size_t stride = course->shape.band_cells;
    const size_t rows =
        (size_t)course->batches.row_count * (1 + (size_t)self->parts->job->percentile_count);
    double *values = (double *)(self->station->curves + band * course->shape.curve_bytes);
    return (curves){
        .values = values, .samples = (int32_t *)(values + rows * stride), .stride = stride};
}

static size_t slot_row(const pipeline *parts, int slot_index)
{
    return (size_t)parts->plan->batches.rows[wrap_slot(&parts->slots->table, slot_index)];
}

static double *slot_values(const pipeline *parts, const curves *kept, int slot_index, int variable)
{
    const size_t variables = 1 + (size_t)parts->job->percentile_count;
    return kept->values +
           (slot_row(parts, slot_index) * variables + (size_t)variable) * kept->stride;
}

static int32_t *slot_samples(const pipeline *parts, const curves *kept, int slot_index)
{
    return kept->samples + slot_row(parts, slot_index) * kept->stride;
}

static void fill_leap_day(const pipeline *parts, const curves *kept, size_t cells)
{
    const int leap_day = parts->slots->table.leap_day;
    for (int variable = 0; variable <= parts->job->percentile_count; variable++) {
        average_rows(slot_values(parts, kept, leap_day - 1, variable),
                     slot_values(parts, kept, leap_day + 1, variable), cells,
                     slot_values(parts, kept, leap_day, variable));
    }
    memset(slot_samples(parts, kept, leap_day), 0, cells * sizeof(int32_t));
}

static const double *finished_values(worker *self, const curves *kept, int slot_index, int variable,
                                     size_t cells)
{
    const int width = self->parts->slots->smoothing;
    if (width == 1) {
        return slot_values(self->parts, kept, slot_index, variable);
    }
    const double start = seconds_now();
    const double *rows[MAX_SLOTS];
    for (int i = 0; i < width; i++) {
        rows[i] = slot_values(self->parts, kept, slot_index - width / 2 + i, variable);
    }
    smooth_rows(self->parts->isa, rows, width, cells, self->finished);
    const double spent = seconds_now() - start;
    self->totals.finish_seconds += spent;
    self->totals.write_seconds -= spent; /* which the caller is timing */
    return self->finished;
}

static seaheat_status write_slot(worker *self, const curves *kept, int written,
                                 const cell_span *cells, seaheat_error *error)
{
    const pipeline *parts = self->parts;
    const int slot_index = parts->slots->written_index[written];
    for (int variable = 0; variable <= parts->job->percentile_count; variable++) {
        const double *values = finished_values(self, kept, slot_index, variable, cells->count);
        for (size_t cell = 0; cell < cells->count && !self->totals.has_values; cell++) {
            self->totals.has_values = !isnan(values[cell]);
        }
        TRY(write_curve(parts->writer, variable, written, cells, values, self->finished, error));
    }
    return write_samples(parts->writer, written, cells, slot_samples(parts, kept, slot_index),
                         error);
}

static seaheat_status reduce_band(worker *self, const team_task *task, seaheat_error *error)
{
    const pipeline *parts = self->parts;
    const plan *course = parts->plan;
    const batch *pools = task->band_work;
    const cell_span cells = task->cells;
    const slab samples = {
        .samples = self->station->ring + cells.first * sample_bytes(parts->job->encoding.type),
        .cells = cells.count,
        .row_stride = course->shape.row_stride,
        .ring_columns = course->shape.ring_columns,
        .first_column = pools->first_column,
        .pools = pools->pools,
        .tile = task->tile_index,
        .band = self->first_band + task->band,
    };
    curves kept = band_curves(self, task->band);
    kept.rows = &course->batches.rows[pools->first_slot];
    TRY(engine_reduce(self->backend, &samples, &kept, error));

    const double start = seconds_now();
    engine_name_stage(self->backend, "write");
    if (pools->completes_leap_day) {
        fill_leap_day(parts, &kept, cells.count);
    }
    for (int i = pools->first_ready; i < pools->first_ready + pools->ready_count; i++) {
        TRY(write_slot(self, &kept, course->batches.ready[i], &cells, error));
    }
    self->totals.write_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

static seaheat_status handle_task(void *context, const team_task *task, seaheat_error *error)
{
    worker *self = context;
    return task->band_work ? reduce_band(self, task, error) : read_days(self, task, error);
}

static seaheat_status work(void *context, team *own, int thread, seaheat_error *error)
{
    const pipeline *parts = ((pipeline_run *)context)->parts;
    worker *self = &((pipeline_run *)context)->workers[thread];
    TRY(engine_worker_open(parts->backend, thread, &parts->plan->shape.limits, &self->backend,
                           error));
    self->reader = archive_reader_create(parts->source, parts->plan->tiles.longest);
    const seaheat_status status =
        self->reader ? serve_team(own, handle_task, self, error) : OUT_OF_MEMORY(error);
    archive_reader_destroy(self->reader);
    engine_worker_close(self->backend);
    return status;
}

static seaheat_status allocate(pipeline_run *state, arena *memory, seaheat_error *error)
{
    const plan_shape *shape = &state->parts->plan->shape;
    state->stations = arena_array(memory, (size_t)shape->teams, sizeof *state->stations);
    state->workers = arena_array(memory, (size_t)shape->threads, sizeof *state->workers);
    if (!state->stations || !state->workers) {
        return OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < shape->threads; i++) {
        station *own = &state->stations[i % shape->teams];
        if (i < shape->teams) {
            own->ring = arena_pages(memory, shape->ring_bytes);
            own->curves = arena_pages(memory, shape->bands * shape->curve_bytes);
        }
        state->workers[i] = (worker){
            .parts = state->parts,
            .station = own,
            .first_band = (size_t)(i % shape->teams) * shape->bands,
            .finished = arena_array(memory, shape->band_cells, sizeof(double)),
        };
        if (!own->ring || !own->curves || !state->workers[i].finished) {
            return FAIL(error, SEAHEAT_ERROR_MEMORY, "cannot allocate %s; lower --memory",
                        size_text(shape->memory_bytes).text);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status run_workers(pipeline_run *state, const seaheat_run_options *run,
                                  pipeline_totals *totals, seaheat_error *error)
{
    const plan_shape *shape = &state->parts->plan->shape;
    const seaheat_status status = run_teams(run, &state->work, work, state, error);
    for (const worker *next = state->workers; next < state->workers + shape->threads; next++) {
        totals->read_seconds += next->totals.read_seconds;
        totals->finish_seconds += next->totals.finish_seconds;
        totals->write_seconds += next->totals.write_seconds;
        totals->has_values |= next->totals.has_values;
    }
    return status;
}

seaheat_status run_pipeline(const pipeline *parts, const seaheat_run_options *run,
                            pipeline_totals *totals, seaheat_error *error)
{
    const plan *course = parts->plan;
    pipeline_run state = {
        .parts = parts,
        .work = {.source = parts->source,
                 .tiles = &course->tiles,
                 .steps = course->steps,
                 .step_count = course->step_count,
                 .band_cells = course->shape.band_cells,
                 .teams = course->shape.teams,
                 .threads = course->shape.threads,
                 .progress.name = "climatology"},
    };
    arena memory = {0};
    seaheat_status status = allocate(&state, &memory, error);
    if (status == SEAHEAT_OK) {
        status = run_workers(&state, run, totals, error);
    }
    arena_free(&memory);
    return status;
}
