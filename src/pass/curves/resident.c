/* A climatology on a card. One thread takes a band of cells through the whole year, and finishes
 * its curves into the caller's arrays on that card, or else writes them. */
#include "pass/curves/pass.h"

#include <limits.h>
#include <stdlib.h>

#include "pass/baselines/on_card.h"
#include "pass/card/band_days.h"
#include "pass/card/plan.h"
#include "pass/curves/reducer.h"
#include "source/array/device.h"

enum {
    BAND_CELLS = 1 << 18 /* of an array: enough to fill a large card several times over */
};

static size_t card_bytes(const void *context, size_t band_cells)
{
    const curve_pass *pass = context;
    const curve_recipe *recipe = &pass->recipe;
    return recipe->baselines
               ? card_maker_bytes(recipe, band_cells) +
                     band_days_bytes(pass->source, record_days(recipe->baselines), band_cells)
               : reducer_bytes(recipe, band_cells);
}

/* Bands of about equal size, and within the device's room if they can be. */
seaheat_status plan_resident_curves(curve_pass *self, arena *memory, seaheat_error *error)
{
    const size_t cells = grid_cells(self->source->facts->grid);
    const size_t room = device_room(self->source->card);
    TRY(plan_sweeping(&self->recipe, memory, error));
    size_t width = 2 * (size_t)BAND_CELLS;
    do {
        width = round_up(divide_up(cells, divide_up(cells, width / 2)), CELL_ALIGNMENT);
    } while (card_bytes(self, width) + station_card_bytes(self->source, width) > room &&
             width > CELL_ALIGNMENT);
    return plan_on_device(self->source, width, 1, memory, &self->plan, error);
}

static uint64_t host_bytes(const void *context, const tile_option *tile, const plan_shape *shape,
                           double working)
{
    (void)tile;
    return (uint64_t)working +
           (size_t)shape->threads * reducer_host_bytes(&((const curve_pass *)context)->recipe);
}

/* Each once, in order. */
static seaheat_status list_days(const curve_recipe *recipe, arena *memory, read_list *days,
                                seaheat_error *error)
{
    const int years = recipe->order.years;
    day_read *reads;
    TRY(ALLOCATE(memory, reads, pooled_days(recipe), error));
    for (int i = 0; i < (int)pooled_days(recipe); i++) {
        reads[i].day = pooled_day(recipe, i / years, i % years);
    }
    sort_reads(reads, pooled_days(recipe));
    size_t count = 0;
    for (size_t i = 0; i < pooled_days(recipe); i++) {
        if (reads[i].day != INT_MIN && (count == 0 || reads[i].day != reads[count - 1].day)) {
            reads[count] = (day_read){reads[i].day, count};
            count++;
        }
    }
    *days = (read_list){reads, count};
    return SEAHEAT_OK;
}

seaheat_status plan_curves_on_cards(curve_pass *self, arena *memory, seaheat_error *error)
{
    curve_recipe *recipe = &self->recipe;
    const int written = recipe->slots.written_count;
    card_job job = {self->source,
                    recipe->backend,
                    self->sea,
                    .results = written_results(recipe),
                    .only_if_faster = !recipe->baselines,
                    .pooled_days = pooling_effort(recipe),
                    .layers = written * (double)(curve_count(recipe) + 1),
                    .card_bytes = card_bytes,
                    .host_bytes = host_bytes,
                    .context = self};
    TRY(recipe->baselines
            ? list_consecutive_reads(recipe->baselines->days, memory, &job.days, error)
            : list_days(recipe, memory, &job.days, error));
    TRY(plan_sweeping(recipe, memory, error));
    return plan_on_cards(&job, memory, &self->plan, error);
}

typedef struct {
    const curve_pass *pass;
    reducer maker;
    card_maker record_maker; /* these two in its place, where the curves need whole records */
    band_days days;
} worker;

static seaheat_status make_curves(const worker *self, seaheat_error *error)
{
    if (!self->pass->recipe.baselines) {
        return reduce_pools(&self->maker, error);
    }
    day_rows samples;
    TRY(gather_band_days(&self->days, &samples, error));
    return make_on_card(&self->record_maker, samples, error);
}

static seaheat_status fill_arrays(void *context, const band_task *task, seaheat_error *error)
{
    const worker *self = context;
    const curve_pass *pass = self->pass;
    const size_t curves_made = curve_count(&pass->recipe);
    task->totals->has_values = true; /* for all that the host can tell */
    TRY(make_curves(self, error));
    for (int variable = 0; variable < pass->result->contents.variable_count; variable++) {
        char *array = pass->result->arrays[variable];
        if (!array) {
            continue;
        }
        const size_t width = (size_t)variable == curves_made ? sizeof(int32_t) : sizeof(double);
        const size_t cells = grid_cells(pass->source->facts->grid);
        array += task->cells.tile.first[COLUMNS] * width;
        TRY(pass->recipe.baselines
                ? copy_card_variable(&self->record_maker, variable, array, cells, error)
                : finish_variable(&self->maker, (size_t)variable, array, cells, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status write_curves(void *context, const band_task *task, seaheat_error *error)
{
    const worker *self = context;
    const sink *result = self->pass->result;
    TRY(make_curves(self, error));
    if (self->pass->recipe.baselines) {
        return write_card_curves(&self->record_maker, result, task->finished_in_tile,
                                 &task->totals->has_values, error);
    }
    for (int variable = 0; variable < result->contents.variable_count; variable++) {
        card_rows rows;
        TRY(finish_rows(&self->maker, (size_t)variable, &rows, error));
        rows.place = result;
        rows.finished = task->finished_in_tile;
        rows.has_values = rows.are_counts ? NULL : &task->totals->has_values;
        TRY(station_write(self->maker.post, &rows, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status take_bands(void *context, station *own, int thread, seaheat_error *error)
{
    (void)thread;
    worker self = {.pass = context};
    const curve_recipe *recipe = &self.pass->recipe;
    if (recipe->baselines) {
        TRY(card_maker_open(&self.record_maker, recipe, own, error));
        TRY(band_days_open(&self.days, own, recipe->baselines->days, error));
    } else {
        TRY(reducer_open(&self.maker, recipe, own, error));
    }
    return serve_station(own, own->source->card ? fill_arrays : write_curves, &self, error);
}

seaheat_status run_resident_curves(const curve_pass *self, pass_totals *totals,
                                   seaheat_error *error)
{
    const card_work work = {{"climatology", &self->plan, self->source, self->recipe.isa, self->log,
                             .context = (void *)self},
                            card_bytes(self, self->plan.shape.band_cells),
                            .fetches_nothing = self->source->card,
                            take_bands};
    return run_stations(&work, totals, error);
}
