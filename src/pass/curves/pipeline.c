/* Carrying out the plan of a climatology: reducing bands, finishing their curves, writing them. */
#include "pass/curves/pass.h"

#include <math.h>
#include <string.h>

#include "backend/cpu/finishing.h"
#include "base/machine.h"

typedef struct {
    const curve_pass *parts;
    char *curves; /* of each band of the team's tile */
    engine_worker *backend;
    double *finished; /* one row of a band */
    pass_totals *totals;
} worker;

static size_t curve_bytes(const curve_pass *parts)
{
    return band_curve_bytes(parts, &parts->plan.shape, parts->batches.row_count);
}

static curves band_curves(const worker *self, size_t band)
{
    const curve_pass *parts = self->parts;
    const size_t stride = parts->plan.shape.band_cells;
    const size_t rows =
        (size_t)parts->batches.row_count * (1 + (size_t)parts->job.percentile_count);
    double *values = (double *)(self->curves + band * curve_bytes(parts));
    return (curves){
        .values = values, .samples = (int32_t *)(values + rows * stride), .stride = stride};
}

static size_t slot_row(const curve_pass *parts, int slot_index)
{
    return (size_t)parts->batches.rows[wrap_slot(&parts->slots.table, slot_index)];
}

static double *slot_values(const curve_pass *parts, const curves *kept, int slot_index, int curve)
{
    const size_t variables = 1 + (size_t)parts->job.percentile_count;
    return kept->values + (slot_row(parts, slot_index) * variables + (size_t)curve) * kept->stride;
}

static int32_t *slot_samples(const curve_pass *parts, const curves *kept, int slot_index)
{
    return kept->samples + slot_row(parts, slot_index) * kept->stride;
}

static void thin_batch(const curve_pass *parts, const batch *pools, const curves *kept,
                       size_t cells)
{
    const thinning job = {*kept, parts->slots.least_samples + pools->first_slot, pools->pools,
                          1 + parts->job.percentile_count, cells};
    thin_pools(&job);
}

static void fill_leap_day(const curve_pass *parts, const curves *kept, size_t cells)
{
    const int leap_day = parts->slots.table.leap_day;
    for (int curve = 0; curve <= parts->job.percentile_count; curve++) {
        average_rows(slot_values(parts, kept, leap_day - 1, curve),
                     slot_values(parts, kept, leap_day + 1, curve), cells,
                     slot_values(parts, kept, leap_day, curve));
    }
    memset(slot_samples(parts, kept, leap_day), 0, cells * sizeof(int32_t));
}

static const double *finished_values(worker *self, const curves *kept, int slot_index, int curve,
                                     size_t cells)
{
    const int width = self->parts->slots.smoothing;
    if (width == 1) {
        return slot_values(self->parts, kept, slot_index, curve);
    }
    const double start = seconds_now();
    const double *rows[MAX_SLOTS];
    for (int i = 0; i < width; i++) {
        rows[i] = slot_values(self->parts, kept, slot_index - width / 2 + i, curve);
    }
    smooth_rows(self->parts->isa, rows, width, cells, self->finished);
    const double spent = seconds_now() - start;
    self->totals->compute_seconds += spent;
    self->totals->write_seconds -= spent; /* which the caller is timing */
    return self->finished;
}

static seaheat_status write_slot(worker *self, const curves *kept, int written,
                                 const cell_span *cells, seaheat_error *error)
{
    const curve_pass *parts = self->parts;
    const int slot_index = parts->slots.written_index[written];
    for (int curve = 0; curve <= parts->job.percentile_count; curve++) {
        const double *values = finished_values(self, kept, slot_index, curve, cells->count);
        for (size_t cell = 0; cell < cells->count && !self->totals->has_values; cell++) {
            self->totals->has_values = !isnan(values[cell]);
        }
        TRY(sink_write(parts->result, curve, (size_t)written, cells, values, self->finished,
                       error));
    }
    const int32_t *samples = slot_samples(parts, kept, slot_index);
    for (size_t cell = 0; cell < cells->count; cell++) {
        self->finished[cell] = samples[cell];
    }
    return sink_write(parts->result, 1 + parts->job.percentile_count, (size_t)written, cells,
                      self->finished, self->finished, error);
}

static seaheat_status reduce_band(void *context, const band_task *task, seaheat_error *error)
{
    worker *self = context;
    const curve_pass *parts = self->parts;
    const plan_shape *shape = &parts->plan.shape;
    const size_t width = sample_bytes(parts->job.encoding.type);
    const batch *pools = task->work;
    const cell_span cells = task->cells;
    const slab samples = {
        .samples = task->ring + cells.first * width,
        .cells = cells.count,
        .row_stride = shape->row_bytes / width,
        .ring_columns = ring_columns(parts, shape),
        .first_column = pools->first_column,
        .pools = pools->pools,
        .tile = task->tile_index,
        .band = (size_t)task->team * shape->bands + task->band,
    };
    self->totals = task->totals;
    curves kept = band_curves(self, task->band);
    kept.rows = &parts->batches.rows[pools->first_slot];
    TRY(engine_reduce(self->backend, &samples, &kept, error));

    const double start = seconds_now();
    engine_name_stage(self->backend, "write");
    thin_batch(parts, pools, &kept, cells.count);
    if (pools->completes_leap_day) {
        fill_leap_day(parts, &kept, cells.count);
    }
    for (int i = pools->first_ready; i < pools->first_ready + pools->ready_count; i++) {
        /* A finished slot may depend on batches that were left out. */
        if (!has_result(task->finished_in_tile, parts->batches.ready[i])) {
            TRY(write_slot(self, &kept, parts->batches.ready[i], &cells, error));
        }
    }
    self->totals->write_seconds += seconds_now() - start;
    engine_name_stage(self->backend, "read");
    return SEAHEAT_OK;
}

static seaheat_status work(void *workers, team *own, int thread, seaheat_error *error)
{
    worker *self = (worker *)workers + thread;
    const curve_pass *parts = self->parts;
    const slab_limits limits = shape_limits(parts, &parts->plan.shape, parts->batches.count);
    TRY(engine_worker_open(parts->backend, thread, &limits, &self->backend, error));
    engine_name_stage(self->backend, "read");
    const seaheat_status status = serve_team(own, reduce_band, self, error);
    engine_worker_close(self->backend);
    return status;
}

/* NULL when memory runs out. */
static worker *equip_workers(const curve_pass *parts, arena *memory)
{
    const plan_shape *shape = &parts->plan.shape;
    worker *workers = arena_array(memory, (size_t)shape->threads, sizeof *workers);
    for (int i = 0; workers && i < shape->threads; i++) {
        workers[i] = (worker){
            .parts = parts,
            .curves = i < shape->teams ? arena_pages(memory, shape->bands * curve_bytes(parts))
                                       : workers[i % shape->teams].curves,
            .finished = arena_array(memory, shape->band_cells, sizeof(double)),
        };
        if (!workers[i].curves || !workers[i].finished) {
            return NULL;
        }
    }
    return workers;
}

seaheat_status run_curves(const curve_pass *self, pass_totals *totals, seaheat_error *error)
{
    if (self->source->card) {
        return run_resident_curves(self, totals, error);
    }
    arena memory = {0};
    const team_work all = {.name = "climatology",
                           .plan = &self->plan,
                           .source = self->source,
                           .log = self->log,
                           .pass = PASS_CLIMATOLOGY,
                           .member = work,
                           .context = equip_workers(self, &memory)};
    const seaheat_status status = all.context
                                      ? run_teams(self->run, &all, totals, error)
                                      : refuse_allocation(self->plan.shape.memory_bytes, error);
    arena_free(&memory);
    return status;
}
