/* The shapes that a climatology can have, with their memory and their prices. */
#include <math.h>

#include "base/numbers.h"
#include "base/text.h"
#include "pass/curves/kept_curves.h"
#include "pass/curves/pass.h"

/* In seconds, as in tile_options.h. */
static const double per_sample_reduced = 0.25e-9;
static const double per_byte_reduced = 0.13e-9;

/* The share of its time that a team loses at the ends of its steps. */
static const double waiting_share = 0.1;
static const double waiting_per_thread = 0.01;

enum {
    MAX_BATCH_SIZES = 12,
    CACHED_CELLS = 512 /* few enough that smoothing stays in the cache */
};

typedef struct {
    int pools;
    int count;
    int rows;
} batch_option;

typedef struct {
    const curve_pass *pass;
    batch_option batch_options[MAX_BATCH_SIZES];
    int batch_option_count;
    plan_work work; /* of the best shape */
} proposer;

/* Multiples of the window waste no merges. */
static void list_batch_options(proposer *self)
{
    const slot_choice *slots = &self->pass->recipe.slots;
    const int unit = (int)round_up(8, (size_t)slots->window);
    const int sizes[] = {1, 4, unit, 2 * unit, 3 * unit, 5 * unit, 8 * unit, 14 * unit, MAX_SLOTS};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        batch_list list;
        make_batches(slots, sizes[i], &list);
        self->batch_options[self->batch_option_count++] =
            (batch_option){list.most_pools, list.count, list.row_count};
        if (list.count == slots->run_count) {
            break;
        }
    }
}

slab_limits shape_limits(const curve_pass *self, const plan_shape *shape, int batches)
{
    const bool bands_return =
        batches > self->recipe.slots.run_count && self->recipe.order.window > 1;
    return (slab_limits){shape->band_cells, (int)shape->batch,
                         bands_return ? (size_t)shape->teams * shape->bands : 0};
}

/* Each of a team's threads gets at least two. */
static void cut_bands(const shape_search *search, const tile_option *tile, plan_shape *shape)
{
    const curve_recipe *recipe = &((const proposer *)search->context)->pass->recipe;
    const sample_type type = recipe->order.encoding.type;
    const size_t cells = team_sea_cells(search, tile, shape);
    const size_t team_size = divide_up((size_t)shape->threads, (size_t)shape->teams);
    const size_t bands = size_max(cells / recipe->band_cells, team_size > 1 ? 2 * team_size : 1);
    shape->band_cells = round_up(divide_up(cells, bands), CELL_ALIGNMENT);
    shape->bands = divide_up(cells, shape->band_cells);
    shape->row_bytes = slab_row_stride(cells, type) * sample_bytes(type);
}

static void size_up(const shape_search *search, const tile_option *tile,
                    const batch_option *batches, plan_shape *shape)
{
    const curve_pass *pass = ((const proposer *)search->context)->pass;
    const slab_limits limits = shape_limits(pass, shape, batches->count);
    const double team_bytes =
        (double)(shape->ring_rows * shape->row_bytes) +
        (double)(shape->bands * kept_curve_bytes(&pass->recipe, batches->rows, kept_stride(shape)));
    const size_t thread_bytes = shape_reader_bytes(search, tile, shape) +
                                finishing_cells(shape) * sizeof(double) +
                                engine_worker_bytes(pass->recipe.backend, &limits);
    const double pooled_days = (double)pass->recipe.slots.column_count * pass->recipe.order.years;
    const double bytes = shape->teams * team_bytes + shape->threads * (double)thread_bytes +
                         (double)shape_relay_bytes(pass->source, tile, shape) +
                         pooled_days * sizeof(day_read);
    shape->memory_bytes = (uint64_t)fmin(bytes, 0x1p62);
}

static reading_work count_reading(const curve_pass *pass, const tile_option *tile,
                                  const batch_option *batches)
{
    const storage_shape *storage = &pass->source->facts->storage;
    const reduction *order = &pass->recipe.order;
    const double columns = pass->recipe.slots.column_count;
    const double block_days = (double)storage->block_days;
    /* A step decodes all the days of each block that it touches, but no block twice. */
    const double days =
        batches->count * fmin(order->years * (columns / batches->count + block_days - 1),
                              order->years * 366.0 + block_days - 1);
    return tile_reading(pass->source, tile, days, columns * order->years);
}

static plan_work count_work(const curve_pass *pass, const tile_option *tile,
                            const batch_option *batches, const plan_shape *shape)
{
    const slot_choice *slots = &pass->recipe.slots;
    const reduction *order = &pass->recipe.order;
    const storage_shape *storage = &pass->source->facts->storage;
    const double cells = (double)storage->axes[ROWS].count * (double)storage->axes[COLUMNS].count;
    const double team_size = (double)shape->threads / shape->teams;
    /* The days of one block are read by one thread. */
    const double block_days = (double)storage->block_days;
    const double readers = fmin(
        team_size, order->years * fmax(batches->pools / block_days, fmin(1, 366 / block_days)));
    const bool reads_ahead =
        ring_columns(pass, shape) > batch_columns(&pass->recipe, batches->pools);
    /* Ranks that all write at the same time queue for the file, and then wait for the last. */
    const double in_step = team_size * (tile->is_relayed ? tile->ranks : 1);
    const double in_bursts = reads_ahead ? 1 : tile->is_relayed ? 4 : 2;
    const double waiting =
        in_step > 1 ? waiting_share + waiting_per_thread * in_step * in_bursts : 0;
    const busy_teams busy = count_busy_teams(tile, shape->teams);
    return (plan_work){
        .reading = count_reading(pass, tile, batches),
        .columns = cells * weighted_columns(slots->pool_count, batches->count, order->window),
        .write_requests = slots->written_count * (2.0 + order->percentile_count) *
                          requests_per_day(storage, tile, true),
        .touched_bytes = (double)shape->memory_bytes,
        .readers = busy.reading / (1 + waiting) * fmax(readers, 1),
        .reducers = busy.working / (1 + waiting) * fmin(team_size, (double)shape->bands),
        .threads = shape->threads,
    };
}

static double rough_seconds(const curve_pass *pass, const plan_work *work)
{
    const reduction *order = &pass->recipe.order;
    const double width = (double)sample_bytes(order->encoding.type);
    const unit_costs rough = {
        .reading = rough_reading_costs(pass->source->facts),
        .per_column = order->years * (per_sample_reduced + per_byte_reduced * width),
        .per_write_request = 2 * per_request,
        .per_byte_touched = per_byte_faulted(work->touched_bytes),
    };
    const time_estimate parts = estimate_time(work, &rough);
    return parts.reading + parts.reducing + parts.writing + parts.touching;
}

/* Twice the memory has to save 3% of the time. */
static double cost_of(const plan_shape *shape)
{
    return shape->seconds * (1 + 0.03 * log2(1 + (double)shape->memory_bytes / (double)GIB));
}

static void offer_if_it_fits(shape_search *search, const tile_option *tile,
                             const batch_option *batches, plan_shape shape)
{
    proposer *self = search->context;
    if (shape_fits(search, &shape)) {
        const plan_work work = count_work(self->pass, tile, batches, &shape);
        shape.seconds = rough_seconds(self->pass, &work);
        self->work = offer_shape(search, &shape, cost_of(&shape)) ? work : self->work;
    }
}

static void consider(shape_search *search, const tile_option *tile, const batch_option *batches,
                     int columns, plan_shape shape)
{
    const proposer *self = search->context;
    shape.batch = (size_t)batches->pools;
    shape.ring_rows = (size_t)columns * (size_t)self->pass->recipe.order.years;
    size_up(search, tile, batches, &shape);
    offer_if_it_fits(search, tile, batches, shape);
}

static void propose_cubes(shape_search *search, const tile_option *tile, plan_shape shape)
{
    const curve_pass *pass = ((const proposer *)search->context)->pass;
    const batch_option whole_year = {MAX_SLOTS, .count = 1};
    const size_t cells = team_sea_cells(search, tile, &shape);
    shape.is_cube = true;
    shape.row_bytes = cube_row_bytes(search->source, cells);
    shape.ring_rows = shape.batch = round_up(record_days(pass->recipe.baselines), BLOCK_DAYS);
    for (size_t most = CACHED_CELLS; most >= STRIP_CELLS; most /= 2) {
        shape.band_cells = size_min(most, round_up(cells, STRIP_CELLS));
        shape.bands = divide_up(cells, shape.band_cells);
        const size_t thread_bytes = shape_reader_bytes(search, tile, &shape) +
                                    cell_worker_bytes(&pass->recipe, shape.band_cells);
        const double bytes = shape.teams * (double)shape.ring_rows * (double)shape.row_bytes +
                             shape.threads * (double)thread_bytes +
                             (double)shape_relay_bytes(pass->source, tile, &shape) +
                             (double)shape.ring_rows * sizeof(day_read);
        shape.memory_bytes = (uint64_t)fmin(bytes, 0x1p62);
        offer_if_it_fits(search, tile, &whole_year, shape);
    }
}

static void propose(shape_search *search, const tile_option *tile, plan_shape shape)
{
    const proposer *self = search->context;
    cut_bands(search, tile, &shape);
    for (int i = 0; i < self->batch_option_count; i++) {
        const batch_option *batches = &self->batch_options[i];
        const int columns = batch_columns(&self->pass->recipe, batches->pools);
        consider(search, tile, batches, columns, shape);
        if ((shape.teams < shape.threads || tile->is_relayed) && batches->count > 1) {
            /* To read the next batch meanwhile. */
            consider(search, tile, batches, columns + batches->pools, shape);
        }
    }
}

static void warn_if_cramped(shape_search roomy)
{
    const double noticeable = 5; /* seconds */
    const double seconds = roomy.best.seconds;
    if (seconds <= noticeable) {
        return;
    }
    roomy.room.spare = 8 * roomy.room.spare + GIB;
    search_shapes(&roomy);
    if (seconds > 2 * roomy.best.seconds) {
        tell(roomy.run, SEAHEAT_WARNING,
             "the memory limit of %s makes this job about %.0f times slower than --memory %s would",
             size_text(roomy.run->memory_bytes).text, seconds / roomy.best.seconds,
             size_text(roomy.room.in_use + roomy.best.memory_bytes + 4 * MIB).text);
    }
}

seaheat_status choose_curve_shape(curve_pass *self, arena *memory, seaheat_error *error)
{
    proposer own = {.pass = self};
    list_batch_options(&own);
    shape_search search = {.source = self->source,
                           .run = self->source->run,
                           .sea = self->sea,
                           .band_cells = self->recipe.band_cells,
                           .propose = self->recipe.baselines ? propose_cubes : propose,
                           .context = &own};
    if (!engine_uses_devices(self->recipe.backend)) {
        search.band_cells = size_min(search.band_cells, CACHED_CELLS);
    }
    TRY(choose_shape(&search, memory, &self->plan, error));
    self->work = own.work;
    warn_if_cramped(search);
    return SEAHEAT_OK;
}
