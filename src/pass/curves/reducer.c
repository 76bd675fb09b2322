#include "pass/curves/reducer.h"

#include "pass/curves/kept_curves.h"

/* The same for every band. Slots are kept in the row of their own index. */
typedef struct slot_tables {
    int rows[MAX_SLOTS];
    int32_t least_samples[MAX_SLOTS];
    int32_t written[MAX_SLOTS];
    int32_t counted[MAX_SLOTS]; /* the same, but the leap day has no samples */
    /* For each variable, its rows around the year, from half a moving average before it. */
    const double *circles[1 + SEAHEAT_MAX_PERCENTILES][2 * MAX_SLOTS];
} slot_tables;

static size_t sample_room(const curve_recipe *recipe, size_t cells)
{
    const size_t columns = (size_t)batch_columns(recipe, recipe->batches.most_pools);
    return odd_stride(cells) * size_max(columns * (size_t)recipe->order.years *
                                            sample_bytes(recipe->order.encoding.type),
                                        (size_t)recipe->slots.written_count * sizeof(double));
}

static size_t curve_room(const curve_recipe *recipe, size_t cells)
{
    return kept_curve_bytes(recipe, MAX_SLOTS, odd_stride(cells));
}

size_t reducer_host_bytes(const curve_recipe *recipe)
{
    return sizeof(slot_tables) + pooled_days(recipe) * sizeof(int32_t);
}

size_t reducer_bytes(const curve_recipe *recipe, size_t band_cells)
{
    return sample_room(recipe, band_cells) + curve_room(recipe, band_cells) +
           sweeper_bytes(recipe, band_cells) + reducer_host_bytes(recipe);
}

static double *kept_values(const reducer *self, int slot_index, size_t variable)
{
    const size_t row = (size_t)wrap_slot(&self->recipe->slots.table, slot_index);
    return self->kept.values + (row * curve_count(self->recipe) + variable) * self->kept.stride;
}

static seaheat_status share_tables(reducer *self, workspace *place, seaheat_error *error)
{
    const slot_choice *slots = &self->recipe->slots;
    slot_tables *tables;
    TRY(ALLOCATE(&place->memory, tables, 1, error));
    for (int i = 0; i < MAX_SLOTS; i++) {
        tables->rows[i] = i;
        tables->least_samples[i] = slots->least_samples[i];
        tables->written[i] = slots->written_index[i];
        tables->counted[i] = tables->written[i] == slots->table.leap_day ? -1 : tables->written[i];
    }
    for (size_t variable = 0; variable < curve_count(self->recipe); variable++) {
        for (int i = 0; i < 2 * MAX_SLOTS; i++) {
            tables->circles[variable][i] = kept_values(self, i - slots->smoothing / 2, variable);
        }
    }
    const void *shared;
    TRY(workspace_share(place, tables, sizeof *tables, &shared, error));
    self->tables = shared;
    return SEAHEAT_OK;
}

/* The row for each year of each column. */
static seaheat_status share_picks(reducer *self, workspace *place, seaheat_error *error)
{
    const int years = self->recipe->order.years;
    const size_t count = pooled_days(self->recipe);
    int32_t *picks;
    TRY(ALLOCATE(&place->memory, picks, count, error));
    for (int i = 0; i < (int)count; i++) {
        picks[i] = station_row(self->post, pooled_day(self->recipe, i / years, i % years));
    }
    const void *shared;
    TRY(workspace_share(place, picks, count * sizeof *picks, &shared, error));
    self->picks = shared;
    return SEAHEAT_OK;
}

seaheat_status reducer_open(reducer *self, const curve_recipe *recipe, station *post,
                            seaheat_error *error)
{
    workspace *place = &post->place;
    const size_t cells = station_stride(post);
    *self = (reducer){recipe, .post = post};
    void *values;
    TRY(sweeper_open(&self->sweeps, recipe, post, error));
    TRY(workspace_allocate(place, MEMORY_DEVICE, sample_room(recipe, cells), &self->samples,
                           error));
    TRY(workspace_allocate(place, MEMORY_DEVICE, curve_room(recipe, cells), &values, error));
    self->kept = (curves){.values = values, .stride = odd_stride(cells)};
    self->kept.samples =
        (int32_t *)(self->kept.values + MAX_SLOTS * curve_count(recipe) * self->kept.stride);
    TRY(share_tables(self, place, error));
    return share_picks(self, place, error);
}

static seaheat_status sweep_batch(const reducer *self, const batch *pools, seaheat_error *error)
{
    const curve_recipe *recipe = self->recipe;
    const slab samples = {.samples = self->samples,
                          .cells = self->post->task->sea_cells,
                          .row_stride = self->kept.stride,
                          .ring_columns = batch_columns(recipe, pools->pools),
                          .pools = pools->pools};
    const size_t years = (size_t)recipe->order.years;
    TRY(station_gather(self->post, self->picks + (size_t)pools->first_column * years,
                       (size_t)samples.ring_columns * years, self->samples, samples.row_stride,
                       error));

    curves result = self->kept;
    result.rows = self->tables->rows + pools->first_slot;
    const thinning sparse = {result, self->tables->least_samples + pools->first_slot, pools->pools,
                             (int)curve_count(recipe), samples.cells};
    return sweep_pools(&self->sweeps, &samples, &sparse, error);
}

seaheat_status reduce_pools(const reducer *self, seaheat_error *error)
{
    const band_task *task = self->post->task;
    const batch_list *list = &self->recipe->batches;
    for (int i = 0; i < list->count && task->sea_cells > 0 && !task->progress->stopping; i++) {
        TRY(sweep_batch(self, &list->batches[i], error));
    }
    return SEAHEAT_OK;
}

static seaheat_status finish_curve(const reducer *self, size_t variable, double *to,
                                   size_t to_stride, seaheat_error *error)
{
    const slot_choice *slots = &self->recipe->slots;
    const workspace *place = &self->post->place;
    const size_t cells = self->post->task->sea_cells;
    if (slots->averages_leap_day) {
        const int leap_day = slots->table.leap_day;
        TRY(place->card->calls->average(place->work, kept_values(self, leap_day - 1, variable),
                                        kept_values(self, leap_day + 1, variable), cells,
                                        kept_values(self, leap_day, variable), error));
    }
    smoothing order = {.rows = self->tables->circles[variable],
                       .firsts = self->tables->written,
                       .count = slots->written_count,
                       .width = slots->smoothing,
                       .cells = cells,
                       .to_stride = to_stride};
    order.to = to;
    return place->card->calls->smooth(place->work, &order, error);
}

seaheat_status finish_variable(const reducer *self, size_t variable, void *to, size_t to_stride,
                               seaheat_error *error)
{
    const gathering counts = {.from = self->kept.samples,
                              .row_stride = (ptrdiff_t)self->kept.stride,
                              .cell_stride = 1,
                              .width = sizeof(int32_t),
                              .picks = self->tables->counted,
                              .rows = (size_t)self->recipe->slots.written_count,
                              .cells = self->post->task->sea_cells,
                              .to = to,
                              .to_stride = to_stride};
    if (counts.cells == 0) {
        return SEAHEAT_OK;
    }
    return variable < curve_count(self->recipe)
               ? finish_curve(self, variable, to, to_stride, error)
               : workspace_gather(&self->post->place, &counts, error);
}

seaheat_status finish_rows(const reducer *self, size_t variable, card_rows *rows,
                           seaheat_error *error)
{
    *rows = (card_rows){.variable = (int)variable,
                        .values = self->samples,
                        .steps = (size_t)self->recipe->slots.written_count,
                        .are_counts = variable == curve_count(self->recipe)};
    return finish_variable(self, variable, self->samples, station_stride(self->post), error);
}
