#include "pass/curves/reducer.h"

#include "base/numbers.h"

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
    course *work;
    site place;
    checker check;
    engine_worker *backend;
    sweep_plan sweeps;
    /* These are at the site. */
    const int32_t *picks;
    const slot_tables *tables;
    void *samples;
    void *scratch;
    curves kept;
} reducer;

/* An odd multiple, so that rows do not all compete for the same cache lines. */
static size_t row_stride(const course *work)
{
    return round_up(work->band_cells, CELL_ALIGNMENT) | CELL_ALIGNMENT;
}

static size_t slab_bytes(const course *work)
{
    const size_t columns = (size_t)work->batches.most_pools + (size_t)work->job.window - 1;
    return columns * (size_t)work->job.years * row_stride(work) *
           sample_bytes(work->job.encoding.type);
}

static size_t variable_count(const course *work)
{
    return 1 + (size_t)work->job.percentile_count;
}

static size_t curve_bytes(const course *work)
{
    return MAX_SLOTS * row_stride(work) * (variable_count(work) * sizeof(double) + sizeof(int32_t));
}

static size_t scratch_bytes(const course *work)
{
    return round_up(work->band_cells, SCRATCH_ALIGNMENT) * plan_scratch_bytes(&work->sweeps);
}

slab_limits course_limits(const course *work)
{
    return (slab_limits){.cells = work->band_cells, .pools = work->batches.most_pools};
}

size_t reducer_bytes(const course *work)
{
    const slab_limits limits = course_limits(work);
    return slab_bytes(work) + curve_bytes(work) + checker_bytes(work->source, work->band_cells) +
           (work->card ? scratch_bytes(work) : engine_worker_bytes(work->backend, &limits));
}

static double *kept_values(const reducer *self, int slot_index, size_t variable)
{
    const size_t row = (size_t)wrap_slot(&self->work->slots.table, slot_index);
    return self->kept.values + (row * variable_count(self->work) + variable) * self->kept.stride;
}

static seaheat_status share_tables(reducer *self, seaheat_error *error)
{
    const course *work = self->work;
    const agenda *slots = &work->slots;
    slot_tables *tables = arena_array(&self->place.memory, 1, sizeof *tables);
    if (!tables) {
        return OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < MAX_SLOTS; i++) {
        tables->rows[i] = i;
        tables->least_samples[i] = slots->least_samples[i];
        tables->written[i] = slots->written_index[i];
        tables->counted[i] = tables->written[i] == slots->table.leap_day ? -1 : tables->written[i];
    }
    for (size_t variable = 0; variable < variable_count(work); variable++) {
        for (int i = 0; i < 2 * MAX_SLOTS; i++) {
            tables->circles[variable][i] = kept_values(self, i - slots->smoothing / 2, variable);
        }
    }
    const void *shared;
    TRY(site_share(&self->place, tables, sizeof *tables, &shared, error));
    self->tables = shared;
    const size_t pick_count = (size_t)slots->column_count * (size_t)work->job.years;
    TRY(site_share(&self->place, work->picks, pick_count * sizeof *work->picks, &shared, error));
    self->picks = shared;
    return SEAHEAT_OK;
}

static seaheat_status share_network(reducer *self, network *table, seaheat_error *error)
{
    const void *shared;
    TRY(site_share(&self->place, table->wires, network_wire_count(table) * sizeof *table->wires,
                   &shared, error));
    table->wires = (int32_t *)shared;
    return SEAHEAT_OK;
}

static seaheat_status equip_device(reducer *self, seaheat_error *error)
{
    self->sweeps = self->work->sweeps;
    for (sweep *side = self->sweeps.sweeps; side < self->sweeps.sweeps + self->sweeps.count;
         side++) {
        if (!side->shape.is_compiled) {
            TRY(share_network(self, &side->sort, error));
            TRY(share_network(self, &side->merge, error));
        }
    }
    return site_allocate(&self->place, MEMORY_DEVICE, scratch_bytes(self->work), &self->scratch,
                         error);
}

static seaheat_status equip(reducer *self, int thread, seaheat_error *error)
{
    const course *work = self->work;
    const slab_limits limits = course_limits(work);
    void *values;
    TRY(site_open(&self->place, error));
    TRY(work->card ? equip_device(self, error)
                   : engine_worker_open(work->backend, thread, &limits, &self->backend, error));
    TRY(checker_open(&self->check, &self->work->checks, &self->place, work->band_cells, error));
    TRY(site_allocate(&self->place, MEMORY_DEVICE, slab_bytes(work), &self->samples, error));
    TRY(site_allocate(&self->place, MEMORY_DEVICE, curve_bytes(work), &values, error));
    self->kept = (curves){.values = values, .stride = row_stride(work)};
    self->kept.samples =
        (int32_t *)(self->kept.values + MAX_SLOTS * variable_count(work) * self->kept.stride);
    return share_tables(self, error);
}

static seaheat_status sweep_slab(const reducer *self, const slab *samples, const curves *result,
                                 seaheat_error *error)
{
    const device *card = self->work->card;
    if (!card) {
        return engine_reduce(self->backend, samples, result, error);
    }
    for (int i = 0; i < self->sweeps.count; i++) {
        TRY(card->calls->sweep(self->place.work, &self->sweeps.sweeps[i], samples, result,
                               self->scratch, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status reduce_batch(const reducer *self, const batch *pools, size_t cells,
                                   seaheat_error *error)
{
    const course *work = self->work;
    const slab samples = {.samples = self->samples,
                          .cells = cells,
                          .row_stride = row_stride(work),
                          .ring_columns = pools->pools + work->job.window - 1,
                          .pools = pools->pools};
    const size_t years = (size_t)work->job.years;
    TRY(checker_gather(&self->check, self->picks + (size_t)pools->first_column * years,
                       (size_t)samples.ring_columns * years, self->samples, samples.row_stride,
                       error));

    curves result = self->kept;
    result.rows = self->tables->rows + pools->first_slot;
    TRY(sweep_slab(self, &samples, &result, error));
    const thinning sparse = {result, self->tables->least_samples + pools->first_slot, pools->pools,
                             (int)variable_count(work), cells};
    return site_thin(&self->place, &sparse, error);
}

static seaheat_status finish_curve(const reducer *self, size_t variable, size_t first_cell,
                                   size_t cells, seaheat_error *error)
{
    const agenda *slots = &self->work->slots;
    const seaheat_curves *result = self->work->result;
    if (slots->averages_leap_day) {
        const int leap_day = slots->table.leap_day;
        TRY(site_average(&self->place, kept_values(self, leap_day - 1, variable),
                         kept_values(self, leap_day + 1, variable), cells,
                         kept_values(self, leap_day, variable), error));
    }
    const smoothing job = {
        .rows = self->tables->circles[variable],
        .firsts = self->tables->written,
        .count = slots->written_count,
        .width = slots->smoothing,
        .cells = cells,
        .to = (variable == 0 ? result->mean : result->thresholds[variable - 1]) + first_cell,
        .to_stride = self->work->source->array.cells,
    };
    return site_smooth(&self->place, &job, error);
}

static seaheat_status copy_counts(const reducer *self, size_t first_cell, size_t cells,
                                  seaheat_error *error)
{
    const gathering counts = {.from = self->kept.samples,
                              .row_stride = (ptrdiff_t)self->kept.stride,
                              .cell_stride = 1,
                              .width = sizeof(int32_t),
                              .picks = self->tables->counted,
                              .rows = (size_t)self->work->slots.written_count,
                              .cells = cells,
                              .to = self->work->result->samples + first_cell,
                              .to_stride = self->work->source->array.cells};
    return site_gather(&self->place, &counts, error);
}

static seaheat_status reduce_band(reducer *self, size_t band, seaheat_error *error)
{
    const course *work = self->work;
    const size_t first_cell = band * work->band_cells;
    const size_t cells = size_min(work->band_cells, work->source->array.cells - first_cell);
    TRY(checker_begin(&self->check, first_cell, cells, error));
    for (int i = 0; i < work->batches.count; i++) {
        if (work->progress.stopping) {
            return SEAHEAT_OK;
        }
        TRY(reduce_batch(self, &work->batches.batches[i], cells, error));
    }
    for (size_t variable = 0; variable < variable_count(work); variable++) {
        TRY(finish_curve(self, variable, first_cell, cells, error));
    }
    if (work->result->samples) {
        TRY(copy_counts(self, first_cell, cells, error));
    }
    return checker_end(&self->check, error);
}

static seaheat_status take_bands(reducer *self, int thread, seaheat_error *error)
{
    course *work = self->work;
    TRY(equip(self, thread, error));
    for (size_t band = work->next_band++; band < work->progress.total && !work->progress.stopping;
         band = work->next_band++) {
        TRY(reduce_band(self, band, error));
        work->progress.done++;
    }
    return SEAHEAT_OK;
}

seaheat_status reduce_bands(void *context, int thread, seaheat_error *error)
{
    course *work = context;
    reducer self = {.work = work, .place = {.card = work->card, .isa = work->isa}};
    const seaheat_status status = take_bands(&self, thread, error);
    engine_worker_close(self.backend);
    return site_close(&self.place, status, error);
}
