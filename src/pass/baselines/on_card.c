#include "pass/baselines/on_card.h"

static workspace *place_at(const void *hardware)
{
    return &((const card_maker *)hardware)->post->place;
}

static seaheat_status allocate(void *hardware, size_t bytes, void **memory, seaheat_error *error)
{
    return workspace_allocate(place_at(hardware), MEMORY_DEVICE, bytes, memory, error);
}

static seaheat_status share(void *hardware, const void *table, size_t bytes, const void **shared,
                            seaheat_error *error)
{
    return workspace_share(place_at(hardware), table, bytes, shared, error);
}

static seaheat_status derive(void *hardware, const baseline_step *step, seaheat_error *error)
{
    const workspace *place = place_at(hardware);
    return place->card->calls->derive(place->work, step, error);
}

static seaheat_status pool_years(void *hardware, const yearly_pools *order, seaheat_error *error)
{
    const workspace *place = place_at(hardware);
    return place->card->calls->pool_years(place->work, order, error);
}

static seaheat_status reduce(void *hardware, const slab *samples, const thinning *result,
                             seaheat_error *error)
{
    return sweep_pools(&((const card_maker *)hardware)->sweeps, samples, result, error);
}

static seaheat_status smooth(void *hardware, const smoothing *order, seaheat_error *error)
{
    const workspace *place = place_at(hardware);
    return place->card->calls->smooth(place->work, order, error);
}

static maker_size size_for(size_t cells)
{
    return (maker_size){cells, cells, YEARLY_SLOTS_AT_ONCE * round_up(cells, SCRATCH_ALIGNMENT)};
}

size_t card_maker_bytes(const curve_recipe *recipe, size_t band_cells)
{
    size_t bytes =
        baseline_maker_bytes(recipe, size_for(band_cells)) + sweeper_bytes(recipe, band_cells);
    for (int i = 0; i < BASELINE_TABLES; i++) {
        bytes += recipe->baselines->tables[i].bytes;
    }
    return bytes;
}

seaheat_status card_maker_open(card_maker *self, const curve_recipe *recipe, station *post,
                               seaheat_error *error)
{
    static const maker_calls calls = {allocate, share, derive, pool_years, reduce, smooth};
    *self = (card_maker){{recipe, &calls, .hardware = self}, .post = post};
    TRY(sweeper_open(&self->sweeps, recipe, post, error));
    return baseline_maker_open(&self->maker, size_for(station_stride(post)), &post->place.memory,
                               error);
}

seaheat_status make_on_card(const card_maker *self, day_rows samples, seaheat_error *error)
{
    const band_task *task = self->post->task;
    return make_baselines(&self->maker, samples, 0, task->sea_cells, task->progress, error);
}

static size_t variable_rows(const card_maker *self, int variable)
{
    return variable > self->maker.blank.curve_count
               ? 1
               : (size_t)self->maker.recipe->baselines->written_count;
}

seaheat_status copy_card_variable(const card_maker *self, int variable, void *to, size_t to_stride,
                                  seaheat_error *error)
{
    const baseline_step *rows = &self->maker.blank;
    gathering order = {.cell_stride = 1,
                       .width = sizeof(double),
                       .picks = rows->slots->written,
                       .rows = variable_rows(self, variable),
                       .cells = self->post->task->sea_cells,
                       .to = to,
                       .to_stride = to_stride};
    if (variable < rows->curve_count) {
        order.from = made_row(&self->maker, 0, (size_t)variable);
        order.row_stride = rows->curve_count * (ptrdiff_t)rows->stride;
    } else if (variable == rows->curve_count) {
        order.from = rows->counts;
        order.row_stride = (ptrdiff_t)rows->stride;
        order.width = sizeof(int32_t);
    } else {
        order.from = rows->slopes;
    }
    return order.cells > 0 ? workspace_gather(&self->post->place, &order, error) : SEAHEAT_OK;
}

/* By way of the pooled curves, which are spent. */
seaheat_status write_card_curves(const card_maker *self, const sink *place,
                                 const result_set *finished, bool *has_values, seaheat_error *error)
{
    const int count = self->maker.blank.curve_count;
    double *room = made_row(&self->maker, self->maker.blank.slot_count, 0);
    for (int variable = 0; variable < place->contents.variable_count; variable++) {
        card_rows rows = {place,
                          variable,
                          room,
                          .steps = variable_rows(self, variable),
                          .are_counts = variable == count,
                          .finished = variable <= count ? finished : NULL};
        rows.has_values = variable < count ? has_values : NULL;
        TRY(copy_card_variable(self, variable, room, station_stride(self->post), error));
        TRY(station_write(self->post, &rows, error));
    }
    return SEAHEAT_OK;
}
