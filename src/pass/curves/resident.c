/* The climatology of an array on a device. One thread takes a band of cells through the whole year:
 * it has the device gather and reduce each batch, and then finish the curves into the caller's
 * arrays. */
#include "pass/curves/pass.h"

#include "base/numbers.h"
#include "pass/curves/kept_curves.h"
#include "source/array/checker.h"

enum {
    BATCH_POOLS = 110,   /* enough that the columns which batches share cost little */
    BAND_CELLS = 1 << 18 /* enough to fill a large card several times over */
};

/* The same for every band. Slots are kept in the row of their own index. */
typedef struct {
    int rows[MAX_SLOTS];
    int32_t least_samples[MAX_SLOTS];
    int32_t written[MAX_SLOTS];
    int32_t counted[MAX_SLOTS]; /* the same, but the leap day has no samples */
    /* For each variable, its rows around the year, from half a moving average before it. */
    const double *circles[1 + SEAHEAT_MAX_PERCENTILES][2 * MAX_SLOTS];
} slot_tables;

typedef struct {
    const curve_pass *work;
    const plugin *calls;
    workspace place;
    checker check;

    sweep_plan sweeps;
    /* These are on the device. */
    const int32_t *picks;
    const slot_tables *tables;
    void *samples;
    void *scratch;
    curves kept;
} reducer;

static size_t slab_bytes(const curve_pass *work)
{
    const size_t columns =
        (size_t)work->recipe.batches.most_pools + (size_t)work->recipe.order.window - 1;
    return columns * (size_t)work->recipe.order.years * kept_stride(&work->plan.shape) *
           sample_bytes(work->recipe.order.encoding.type);
}

static size_t curve_bytes(const curve_pass *work)
{
    return kept_curve_bytes(&work->recipe, MAX_SLOTS, kept_stride(&work->plan.shape));
}

static size_t scratch_bytes(const curve_pass *work)
{
    return round_up(work->plan.shape.band_cells, SCRATCH_ALIGNMENT) *
           plan_scratch_bytes(&work->sweeps);
}

static size_t reducer_bytes(const curve_pass *work)
{
    return slab_bytes(work) + curve_bytes(work) + scratch_bytes(work) +
           checker_bytes(work->source, work->plan.shape.band_cells);
}

/* Bands of about equal size, and within the device's room if they can be. */
seaheat_status plan_resident_curves(curve_pass *self, arena *memory, seaheat_error *error)
{
    const size_t cells = grid_cells(self->source->facts->grid);
    TRY(plan_sweeps(&self->recipe.order, memory, &self->sweeps, error));
    make_batches(&self->recipe.slots, BATCH_POOLS, &self->recipe.batches);
    size_t most_cells = BAND_CELLS;
    do {
        self->plan.shape.band_cells =
            round_up(divide_up(cells, divide_up(cells, most_cells)), CELL_ALIGNMENT);
        most_cells = self->plan.shape.band_cells / 2;
    } while (reducer_bytes(self) > device_room(self->source->card) &&
             self->plan.shape.band_cells > CELL_ALIGNMENT);
    return plan_on_device(self->source, self->plan.shape.band_cells, 1, memory, &self->plan, error);
}

static double *kept_values(const reducer *self, int slot_index, size_t variable)
{
    const size_t row = (size_t)wrap_slot(&self->work->recipe.slots.table, slot_index);
    return self->kept.values +
           (row * curve_count(&self->work->recipe) + variable) * self->kept.stride;
}

static seaheat_status share_tables(reducer *self, seaheat_error *error)
{
    const curve_pass *work = self->work;
    const slot_choice *slots = &work->recipe.slots;
    slot_tables *tables;
    TRY(ALLOCATE(&self->place.memory, tables, 1, error));
    for (int i = 0; i < MAX_SLOTS; i++) {
        tables->rows[i] = i;
        tables->least_samples[i] = slots->least_samples[i];
        tables->written[i] = slots->written_index[i];
        tables->counted[i] = tables->written[i] == slots->table.leap_day ? -1 : tables->written[i];
    }
    for (size_t variable = 0; variable < curve_count(&work->recipe); variable++) {
        for (int i = 0; i < 2 * MAX_SLOTS; i++) {
            tables->circles[variable][i] = kept_values(self, i - slots->smoothing / 2, variable);
        }
    }
    const void *shared;
    TRY(workspace_share(&self->place, tables, sizeof *tables, &shared, error));
    self->tables = shared;
    return SEAHEAT_OK;
}

/* The array's row for each year of each column. */
static seaheat_status share_picks(reducer *self, seaheat_error *error)
{
    const curve_pass *work = self->work;
    const int years = work->recipe.order.years;
    const int count = work->recipe.slots.column_count * years;
    int32_t *picks;
    TRY(ALLOCATE(&self->place.memory, picks, (size_t)count, error));
    for (int i = 0; i < count; i++) {
        picks[i] = array_row(work->source, pooled_day(&work->recipe, i / years, i % years));
    }
    const void *shared;
    TRY(workspace_share(&self->place, picks, (size_t)count * sizeof *picks, &shared, error));
    self->picks = shared;
    return SEAHEAT_OK;
}

static seaheat_status share_network(reducer *self, network *table, seaheat_error *error)
{
    const void *shared;
    TRY(workspace_share(&self->place, table->wires,
                        network_wire_count(table) * sizeof *table->wires, &shared, error));
    table->wires = (int32_t *)shared;
    return SEAHEAT_OK;
}

static seaheat_status share_sweeps(reducer *self, seaheat_error *error)
{
    self->sweeps = self->work->sweeps;
    for (sweep *side = self->sweeps.sweeps; side < self->sweeps.sweeps + self->sweeps.count;
         side++) {
        if (!side->shape.is_compiled) {
            TRY(share_network(self, &side->sort, error));
            TRY(share_network(self, &side->merge, error));
        }
    }
    return workspace_allocate(&self->place, MEMORY_DEVICE, scratch_bytes(self->work),
                              &self->scratch, error);
}

static seaheat_status equip(reducer *self, seaheat_error *error)
{
    const curve_pass *work = self->work;

    void *values;
    TRY(workspace_open(&self->place, error));
    TRY(share_sweeps(self, error));
    TRY(checker_open(&self->check, work->source, &self->place, work->plan.shape.band_cells, error));
    TRY(workspace_allocate(&self->place, MEMORY_DEVICE, slab_bytes(work), &self->samples, error));
    TRY(workspace_allocate(&self->place, MEMORY_DEVICE, curve_bytes(work), &values, error));
    self->kept = (curves){.values = values, .stride = kept_stride(&work->plan.shape)};
    self->kept.samples =
        (int32_t *)(self->kept.values + MAX_SLOTS * curve_count(&work->recipe) * self->kept.stride);
    TRY(share_tables(self, error));
    return share_picks(self, error);
}

static seaheat_status sweep_batch(const reducer *self, const batch *pools, size_t cells,
                                  seaheat_error *error)
{
    const curve_pass *work = self->work;
    const slab samples = {.samples = self->samples,
                          .cells = cells,
                          .row_stride = kept_stride(&work->plan.shape),
                          .ring_columns = pools->pools + work->recipe.order.window - 1,
                          .pools = pools->pools};
    const size_t years = (size_t)work->recipe.order.years;
    TRY(checker_gather(&self->check, self->picks + (size_t)pools->first_column * years,
                       (size_t)samples.ring_columns * years, self->samples, samples.row_stride,
                       error));

    curves result = self->kept;
    result.rows = self->tables->rows + pools->first_slot;
    for (int i = 0; i < self->sweeps.count; i++) {
        TRY(self->calls->sweep(self->place.work, &self->sweeps.sweeps[i], &samples, &result,
                               self->scratch, error));
    }
    const thinning sparse = {result, self->tables->least_samples + pools->first_slot, pools->pools,
                             (int)curve_count(&work->recipe), cells};
    return self->calls->thin(self->place.work, &sparse, error);
}

static seaheat_status finish_curve(const reducer *self, size_t variable, size_t first_cell,
                                   size_t cells, seaheat_error *error)
{
    const slot_choice *slots = &self->work->recipe.slots;

    if (slots->averages_leap_day) {
        const int leap_day = slots->table.leap_day;
        TRY(self->calls->average(self->place.work, kept_values(self, leap_day - 1, variable),
                                 kept_values(self, leap_day + 1, variable), cells,
                                 kept_values(self, leap_day, variable), error));
    }
    const smoothing order = {
        .rows = self->tables->circles[variable],
        .firsts = self->tables->written,
        .count = slots->written_count,
        .width = slots->smoothing,
        .cells = cells,
        .to = (double *)self->work->result->arrays[variable] + first_cell,
        .to_stride = grid_cells(self->work->source->facts->grid),
    };
    return self->calls->smooth(self->place.work, &order, error);
}

static seaheat_status copy_counts(const reducer *self, int32_t *to, size_t cells,
                                  seaheat_error *error)
{
    const gathering counts = {.from = self->kept.samples,
                              .row_stride = (ptrdiff_t)self->kept.stride,
                              .cell_stride = 1,
                              .width = sizeof(int32_t),
                              .picks = self->tables->counted,
                              .rows = (size_t)self->work->recipe.slots.written_count,
                              .cells = cells,
                              .to = to,
                              .to_stride = grid_cells(self->work->source->facts->grid)};
    return workspace_gather(&self->place, &counts, error);
}

static seaheat_status reduce_band(void *context, const band_task *task, seaheat_error *error)
{
    reducer *self = context;
    const curve_pass *work = self->work;
    const size_t first_cell = task->cells.tile.first[COLUMNS];
    const size_t cells = task->cells.count;
    task->totals->has_values = true; /* for all that the host can tell */
    TRY(checker_begin(&self->check, first_cell, cells, error));
    for (int i = 0; i < work->recipe.batches.count; i++) {
        if (task->progress->stopping) {
            return SEAHEAT_OK;
        }
        TRY(sweep_batch(self, &work->recipe.batches.batches[i], cells, error));
    }
    for (size_t variable = 0; variable < curve_count(&work->recipe); variable++) {
        TRY(finish_curve(self, variable, first_cell, cells, error));
    }
    int32_t *counts = work->result->arrays[curve_count(&work->recipe)];
    if (counts) {
        TRY(copy_counts(self, counts + first_cell, cells, error));
    }
    return checker_end(&self->check, error);
}

static seaheat_status take_bands(void *context, team *own, int thread, seaheat_error *error)
{
    (void)thread;
    const curve_pass *work = context;
    const device *card = work->source->card;
    depot stock = make_depot(1, reducer_bytes(work), 0);
    reducer self = {.work = work, .calls = card->calls, .place = {card, .stock = &stock}};
    seaheat_status status = equip(&self, error);
    if (status == SEAHEAT_OK) {
        status = serve_team(own, reduce_band, &self, error);
    }
    return workspace_close(&self.place, status, error);
}

seaheat_status run_resident_curves(const curve_pass *self, pass_totals *totals,
                                   seaheat_error *error)
{
    const team_work all = {"climatology", &self->plan, self->source, .member = take_bands,
                           .context = (void *)self};
    return run_teams(self->source->run, &all, totals, error);
}
