/* Carrying out the plan of a climatology: reducing bands, finishing their curves, writing them. */
#include "pass/curves/pass.h"

#include <math.h>

#include "base/machine.h"
#include "pass/curves/kept_curves.h"

typedef struct {
    const curve_pass *pass;
    char *curves; /* of each band of the team's tile */
    engine_worker *backend;
    double *finished; /* one row of a band */
} worker;

static size_t curve_bytes(const curve_pass *pass)
{
    return kept_curve_bytes(&pass->recipe, pass->recipe.batches.row_count,
                            pass->plan.shape.band_cells);
}

static seaheat_status write_slot(const worker *self, const kept_curves *kept, int written,
                                 const band_task *task, seaheat_error *error)
{
    pass_totals *totals = task->totals;
    const size_t count = curve_count(kept->recipe);
    for (size_t variable = 0; variable <= count; variable++) {
        const double start = seconds_now();
        const double *values = finished_row(kept, written, variable, self->finished);
        for (size_t cell = 0; cell < kept->cells && variable < count && !totals->has_values;
             cell++) {
            totals->has_values = !isnan(values[cell]);
        }
        const double finished = seconds_now();
        TRY(sink_write(self->pass->result, (int)variable, (size_t)written, &task->cells, values,
                       self->finished, error));
        totals->compute_seconds += finished - start;
        totals->write_seconds += seconds_now() - finished;
    }
    return SEAHEAT_OK;
}

static seaheat_status reduce_band(void *context, const band_task *task, seaheat_error *error)
{
    worker *self = context;
    const curve_pass *pass = self->pass;
    const plan_shape *shape = &pass->plan.shape;
    const size_t width = sample_bytes(pass->recipe.order.encoding.type);
    const batch *pools = task->work;
    const cell_span cells = task->cells;
    const slab samples = {
        .samples = task->ring + cells.first * width,
        .cells = cells.count,
        .row_stride = shape->row_bytes / width,
        .ring_columns = ring_columns(pass, shape),
        .first_column = pools->first_column,
        .pools = pools->pools,
        .tile = task->tile_index,
        .band = (size_t)task->team * shape->bands + task->band,
    };
    const kept_curves kept =
        curves_kept_in(&pass->recipe, self->curves + task->band * curve_bytes(pass),
                       shape->band_cells, cells.count);
    TRY(reduce_batch(&kept, self->backend, &samples, pools, error));
    engine_name_stage(self->backend, "write");
    for (int i = pools->first_ready; i < pools->first_ready + pools->ready_count; i++) {
        /* A finished slot may depend on batches that were left out. */
        if (!has_result(task->finished_in_tile, pass->recipe.batches.ready[i])) {
            TRY(write_slot(self, &kept, pass->recipe.batches.ready[i], task, error));
        }
    }
    engine_name_stage(self->backend, "read");
    return SEAHEAT_OK;
}

static seaheat_status work(void *workers, team *own, int thread, seaheat_error *error)
{
    worker *self = (worker *)workers + thread;
    const curve_pass *pass = self->pass;
    const slab_limits limits = shape_limits(pass, &pass->plan.shape, pass->recipe.batches.count);
    TRY(engine_worker_open(pass->recipe.backend, thread, &limits, &self->backend, error));
    engine_name_stage(self->backend, "read");
    const seaheat_status status = serve_team(own, reduce_band, self, error);
    engine_worker_close(self->backend);
    return status;
}

/* NULL when memory runs out. */
static worker *equip_workers(const curve_pass *pass, arena *memory)
{
    const plan_shape *shape = &pass->plan.shape;
    worker *workers = arena_array(memory, (size_t)shape->threads, sizeof *workers);
    for (int i = 0; workers && i < shape->threads; i++) {
        workers[i] = (worker){
            .pass = pass,
            .curves = i < shape->teams ? arena_pages(memory, shape->bands * curve_bytes(pass))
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
                           .isa = self->recipe.isa,
                           .member = work,
                           .context = equip_workers(self, &memory)};
    const seaheat_status status = all.context
                                      ? run_teams(self->source->run, &all, totals, error)
                                      : refuse_allocation(self->plan.shape.memory_bytes, error);
    arena_free(&memory);
    return status;
}
