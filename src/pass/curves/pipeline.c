/* Carrying out the plan of a climatology: reducing bands, finishing their curves, writing them. */
#include "pass/curves/pass.h"

#include <math.h>

#include "base/machine.h"
#include "base/ranks.h"
#include "pass/curves/kept_curves.h"

enum {
    CACHED_CELLS = 192
};

typedef struct {
    const curve_pass *pass;
    char *curves; /* of each band of the team's tile */
    engine_worker *backend;
    double *finished; /* finishing_cells of them */
} worker;

static size_t curve_bytes(const curve_pass *pass)
{
    return kept_curve_bytes(&pass->recipe, pass->recipe.batches.row_count,
                            kept_stride(&pass->plan.shape));
}

/* Written slots that are finished together. */
typedef struct {
    int written[SLOTS_AT_ONCE];
    int count;
} slot_group;

static double *room_for(const worker *self, int index)
{
    return self->finished + (size_t)index * kept_stride(&self->pass->plan.shape);
}

/* Neighbouring slots average nearly the same rows, so they take turns on a few cells that the cache
 * holds. */
static void finish_rows(const worker *self, const kept_curves *kept, const slot_group *slots,
                        size_t variable, const double **rows)
{
    for (size_t first = 0; first < kept->cells; first += CACHED_CELLS) {
        const kept_curves part = kept_part(kept, first, CACHED_CELLS);
        for (int i = 0; i < slots->count; i++) {
            double *room = room_for(self, i) + first;
            rows[i] = finished_row(&part, slots->written[i], variable, room) - first;
        }
    }
}

static seaheat_status write_slots(const worker *self, const kept_curves *kept,
                                  const slot_group *slots, const band_task *task,
                                  seaheat_error *error)
{
    pass_totals *totals = task->totals;
    const pass_plan *plan = &self->pass->plan;
    const sink *result = self->pass->result;
    const sea_rows cells = {&plan->sea, room_for(self, SLOTS_AT_ONCE),
                            piece_cells_for(plan->shape.band_cells), task->cells, task->sea_cells};
    /* Ranks that wrote one slot at the same time would wait for the same new pages. */
    const int head_start = own_rank(self->pass->source->run) * (SLOTS_AT_ONCE / 3);
    for (int variable = 0; variable < result->contents.variable_count; variable++) {
        const bool is_curve = (size_t)variable < curve_count(kept->recipe);
        const double *rows[SLOTS_AT_ONCE] = {0};
        const double start = seconds_now();
        finish_rows(self, kept, slots, (size_t)variable, rows);
        const double finished = seconds_now();
        for (int done = 0; done < slots->count; done++) {
            const int i = (done + head_start) % slots->count;
            totals->has_values =
                totals->has_values || (is_curve && has_any_value(rows[i], kept->cells));
            TRY(write_sea_row(&cells, result, variable, (size_t)slots->written[i], rows[i],
                              is_curve ? NAN : 0, error));
        }
        totals->compute_seconds += finished - start;
        totals->write_seconds += seconds_now() - finished;
    }
    return SEAHEAT_OK;
}

static seaheat_status write_batch(const worker *self, const kept_curves *kept,
                                  const band_task *task, seaheat_error *error)
{
    const batch *pools = task->work;
    const int *ready = self->pass->recipe.batches.ready + pools->first_ready;
    for (int next = 0; next < pools->ready_count;) {
        slot_group slots = {.count = 0};
        for (; next < pools->ready_count && slots.count < SLOTS_AT_ONCE; next++) {
            /* A finished slot may depend on batches that were left out. */
            if (!has_result(task->finished_in_tile, ready[next])) {
                slots.written[slots.count++] = ready[next];
            }
        }
        TRY(write_slots(self, kept, &slots, task, error));
    }
    return SEAHEAT_OK;
}

static slab slab_of(const worker *self, const band_task *task)
{
    const curve_pass *pass = self->pass;
    const plan_shape *shape = &pass->plan.shape;
    const size_t width = sample_bytes(pass->recipe.order.encoding.type);
    const batch *pools = task->work;
    return (slab){
        .samples = task->ring + task->band * shape->band_cells * width,
        .cells = task->sea_cells,
        .row_stride = shape->row_bytes / width,
        .ring_columns = ring_columns(pass, shape),
        .first_column = pools->first_column,
        .pools = pools->pools,
        .tile = task->tile_index,
        .band = (size_t)task->team * shape->bands + task->band,
    };
}

static seaheat_status reduce_band(void *context, const band_task *task, seaheat_error *error)
{
    worker *self = context;
    const curve_pass *pass = self->pass;
    const slab samples = slab_of(self, task);
    const kept_curves kept =
        curves_kept_in(&pass->recipe, self->curves + task->band * curve_bytes(pass),
                       kept_stride(&pass->plan.shape), samples.cells);
    TRY(reduce_batch(&kept, self->backend, &samples, task->work, error));
    engine_name_stage(self->backend, "write");
    TRY(write_batch(self, &kept, task, error));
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
            .finished = arena_array(memory, finishing_cells(shape), sizeof(double)),
        };
        if (!workers[i].curves || !workers[i].finished) {
            return NULL;
        }
    }
    return workers;
}

seaheat_status run_curves(const curve_pass *self, pass_totals *totals, seaheat_error *error)
{
    if (self->source->card || self->plan.cards) {
        return run_resident_curves(self, totals, error);
    }
    if (self->recipe.baselines) {
        return run_curves_by_cell(self, totals, error);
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
