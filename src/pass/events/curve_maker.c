#include "pass/events/curve_maker.h"

#include <string.h>

#include "backend/cpu/finishing.h"
#include "base/numbers.h"
#include "cf/decoding.h"
#include "pass/curves/kept_curves.h"

size_t strips_made_at_once(const event_pass *pass, size_t band_cells)
{
    return engine_uses_devices(pass->recipe->backend) && !baselines_of(pass)
               ? band_cells / STRIP_CELLS
               : 1;
}

static slab_limits limits_of(const event_pass *pass, size_t band_cells)
{
    return (slab_limits){strips_made_at_once(pass, band_cells) * STRIP_CELLS,
                         .pools = pass->recipe->batches.most_pools};
}

/* Padded, so that the rows of a moving average fall in different cache sets. */
static size_t kept_stride(const slab_limits *limits)
{
    return limits->cells + CELL_ALIGNMENT;
}

static size_t kept_bytes(const curve_recipe *recipe, const slab_limits *limits)
{
    return kept_curve_bytes(recipe, recipe->batches.row_count, kept_stride(limits));
}

size_t curve_maker_bytes(const event_pass *pass, size_t band_cells)
{
    const curve_recipe *recipe = pass->recipe;
    if (!recipe) {
        return 0;
    }
    if (recipe->baselines) {
        return host_maker_bytes(recipe, held_strips(pass, band_cells) * STRIP_CELLS);
    }
    const slab_limits limits = limits_of(pass, band_cells);
    return kept_bytes(recipe, &limits) + pooled_days(recipe) * sizeof(size_t) +
           engine_worker_bytes(recipe->backend, &limits);
}

seaheat_status curve_maker_open(curve_maker *self, const event_pass *pass, int thread,
                                arena *memory, seaheat_error *error)
{
    const curve_recipe *recipe = pass->recipe;
    const size_t cells = pass->plan.shape.band_cells;
    if (recipe->baselines) {
        return host_maker_open(&self->of_records, recipe, held_strips(pass, cells) * STRIP_CELLS,
                               thread, memory, error);
    }
    const slab_limits limits = limits_of(pass, cells);
    TRY(engine_worker_open(recipe->backend, thread, &limits, &self->backend, error));
    TRY(ALLOCATE(memory, self->row_starts, pooled_days(recipe), error));
    return ALLOCATED(self->kept = arena_pages(memory, kept_bytes(recipe, &limits)), error);
}

void curve_maker_close(curve_maker *self)
{
    engine_worker_close(self->backend);
    host_maker_close(&self->of_records);
}

_Static_assert(SLAB_STRIP == STRIP_CELLS, "back ends read the cube in place");

/* The cube ends with a day that is missing, which stands for all that the pools leave out. */
static void find_rows(curve_maker *self, const event_pass *pass, const band *strip)
{
    const curve_recipe *recipe = pass->recipe;
    const day_range searched = pass->search->searched;
    const int years = recipe->order.years;
    for (int i = 0; i < (int)pooled_days(recipe); i++) {
        const int day = pooled_day(recipe, i / years, i % years);
        const bool is_searched = day >= searched.first && day <= searched.last;
        const char *row =
            samples_at(strip, is_searched ? day - searched.first : strip->searched_days);
        self->row_starts[i] = (size_t)(row - strip->rows.samples) / value_bytes(pass);
    }
    self->block_bytes = strip->rows.block_bytes;
}

/* The band's slots are those of the calendar, and so may have a leap day that the recipe omits. */
static int band_slot(const sea_band *cells, int written)
{
    const event_pass *pass = cells->pass;
    const int index = pass->recipe->slots.written_index[written];
    const slot_table *own = &pass->curves->slots.table;
    return index + (own->count > pass->recipe->slots.table.count &&
                    own->slots[index].number != pass->recipe->slots.table.slots[index].number);
}

static void finish_slot(const sea_band *cells, const kept_curves *kept, int written, size_t strip)
{
    for (size_t which = 0; which < CURVE_COUNT + (size_t)saves_curves(cells->pass); which++) {
        double *row = curve_row(cells, band_slot(cells, written), which, strip);
        const double *values = finished_row(kept, written, which, row);
        if (values != row) {
            memcpy(row, values, kept->cells * sizeof *row);
        }
    }
}

static void fill_unwritten_slots(const sea_band *cells, size_t strip, size_t count)
{
    const saved_slots *slots = &cells->pass->curves->slots;
    for (int i = 0; i < slots->table.count; i++) {
        for (size_t which = 0; which < CURVE_COUNT && slots->days[i] < 0; which++) {
            double *row = curve_row(cells, i, which, strip);
            if (averages_neighbours(slots, i)) {
                average_rows(curve_row(cells, i - 1, which, strip),
                             curve_row(cells, i + 1, which, strip), count, row);
            } else {
                fill_missing(&decoding_to_doubles.encoding, row, 0, count);
            }
        }
    }
}

static seaheat_status make_strips(curve_maker *self, const sea_band *cells, size_t strip,
                                  const slab_limits *limits, seaheat_error *error)
{
    const curve_recipe *recipe = cells->pass->recipe;
    const band first = strip_view(cells, strip);
    if (first.rows.block_bytes != self->block_bytes) {
        find_rows(self, cells->pass, &first);
    }
    const size_t count = size_min(limits->cells, cells->rows.sea_cells - strip * STRIP_CELLS);
    const kept_curves kept = curves_kept_in(recipe, self->kept, kept_stride(limits), count);
    const batch_list *list = &recipe->batches;
    for (const batch *pools = list->batches; pools < list->batches + list->count; pools++) {
        const slab samples = {.samples = first.rows.samples,
                              .cells = count,
                              .first_column = pools->first_column,
                              .pools = pools->pools,
                              .row_starts = self->row_starts,
                              .strip_stride = (size_t)BLOCK_DAYS * STRIP_CELLS};
        TRY(reduce_batch(&kept, self->backend, &samples, pools, error));
        for (int i = pools->first_ready; i < pools->first_ready + pools->ready_count; i++) {
            finish_slot(cells, &kept, list->ready[i], strip);
        }
    }
    fill_unwritten_slots(cells, strip, count);
    return SEAHEAT_OK;
}

static seaheat_status save_curves(const sea_band *cells, seaheat_error *error)
{
    for (int written = 0; written < cells->pass->recipe->slots.written_count; written++) {
        for (int which = 0; which <= CURVE_COUNT; which++) {
            TRY(write_sea_row(&cells->rows, &cells->pass->results->curves, which, (size_t)written,
                              curve_row(cells, band_slot(cells, written), (size_t)which, 0),
                              which < CURVE_COUNT ? NAN : 0, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status make_from_records(const host_maker *maker, const sea_band *cells,
                                        size_t strip, const stage *progress, seaheat_error *error)
{
    const size_t left = cells->rows.sea_cells - strip * STRIP_CELLS;
    TRY(make_on_host(maker, later_strip(cells->cube, strip),
                     size_min(left, cells->held_strips * STRIP_CELLS), progress, error));
    return saves_curves(cells->pass) && !progress->stopping
               ? write_host_curves(maker, &cells->rows, &cells->pass->results->curves, NULL,
                                   &(bool){true}, error)
               : SEAHEAT_OK;
}

seaheat_status make_curves(curve_maker *self, const sea_band *cells, size_t strip,
                           const stage *progress, seaheat_error *error)
{
    if (baselines_of(cells->pass)) {
        return make_from_records(&self->of_records, cells, strip, progress, error);
    }
    const slab_limits limits = limits_of(cells->pass, cells->pass->plan.shape.band_cells);
    const size_t end =
        size_min(strip + cells->held_strips, divide_up(cells->rows.sea_cells, STRIP_CELLS));
    for (; strip < end && !progress->stopping; strip += limits.cells / STRIP_CELLS) {
        TRY(make_strips(self, cells, strip, &limits, error));
    }
    return saves_curves(cells->pass) && !progress->stopping ? save_curves(cells, error)
                                                            : SEAHEAT_OK;
}
