/* The shapes that detection can have, with their memory and their prices. */
#include "base/machine.h"
#include "base/numbers.h"
#include "pass/card/plan.h"
#include "pass/curves/reducer.h"
#include "pass/events/coral/stress_band.h"
#include "pass/events/cube_store.h"
#include "pass/events/curve_maker.h"
#include "pass/space/watcher.h"
#include "pass/update/carrier.h"
#include "product/annual.h"
#include "product/daily.h"
#include "product/event_writer.h"

/* Rough costs in seconds, as in tile_options.h. */
static const double per_cell_day = 1.5e-9;
static const double per_byte_cached =
    1.5e-9; /* writing it to a scratch file, and reading it back */

/* These two are on the clock, since threads share one disk. */
static const double per_byte_on_disk = 1e-9;
static const double per_piece_on_disk = 1e-4;

static const size_t band_sizes[] = {4096, 1024, 256, STRIP_CELLS};

enum {
    ARRAY_BAND_CELLS = 4 * STRIP_CELLS, /* whose rows are long enough to be copied quickly */
    LIBRARY_BYTES = 6 * MIB,            /* what the libraries keep from defining the outputs */
    COMPRESSOR_BYTES = 4 * MIB,
    CACHED_SHARE = 5 /* Linux lets about a fifth of the memory wait to be written */
};

typedef struct {
    const event_pass *pass;
    size_t other_bytes; /* of the stages before and after the pass */
    size_t sink_bytes;
    double cache_bytes;
    double sea_share;
} proposer;

static size_t batch_count(const event_pass *pass, const plan_shape *shape)
{
    return divide_up(cube_days(pass), shape->batch);
}

/* Those that do not depend on the number of events. */
static size_t count_pieces(const event_pass *pass, const tile_option *tile, const plan_shape *shape)
{
    const grid *cells = pass->search->source->grid;
    const size_t across = tile->axes[COLUMNS]->measure.pieces;
    const size_t bands = tile->count * shape->bands * (size_t)(tile->is_relayed ? tile->ranks : 1);
    return spools_by_cell(pass->search) ? grid_cells(cells)
                                        : bands + (across > 1 ? across * cells->shape[ROWS] : 0);
}

/* Of the process, where the pass itself takes `working`. */
static uint64_t all_bytes(const proposer *self, const tile_option *tile, const plan_shape *shape,
                          double working)
{
    const event_pass *pass = self->pass;
    const detection *search = pass->search;
    const bool spools = (pass->parts & SEAHEAT_EVENTS) && search->output;
    const size_t tables = cube_days(pass) * sizeof(day_read) +
                          batch_count(pass, shape) * (2 * sizeof(team_step) + sizeof(day_span)) +
                          self->sink_bytes +
                          (spools ? spool_bytes(count_pieces(pass, tile, shape)) : 0);
    return tables + (uint64_t)fmin(fmax(working, (double)self->other_bytes), 0x1p62);
}

static void size_up(const shape_search *shapes, const tile_option *tile, plan_shape *shape)
{
    const proposer *self = shapes->context;
    const event_pass *pass = self->pass;
    const bool lists = pass->parts & SEAHEAT_EVENTS;
    const size_t thread = shape_reader_bytes(shapes, tile, shape) + cube_reader_bytes(pass, shape) +
                          (pass->search->coral ? stress_band_bytes(pass, shape->band_cells)
                                               : sea_band_bytes(pass, shape->band_cells)) +
                          curve_maker_bytes(pass, shape->band_cells) +
                          watcher_bytes(pass, shape->band_cells) + carrier_bytes(pass) +
                          (lists ? lane_list_bytes(pass) + event_writer_bytes(pass->search) : 0);
    const double working = shape->teams * (double)shape->ring_rows * (double)shape->row_bytes +
                           shape->threads * (double)thread +
                           (double)shape_relay_bytes(pass->source, tile, shape);
    shape->memory_bytes = all_bytes(self, tile, shape, working);
}

/* Of the grid, that it reads or writes besides the days. */
static double count_layers(const event_pass *pass)
{
    const detection *search = pass->search;
    const size_t slots = size_min(searched_days(search), MAX_SLOTS);
    return (search->coral || (pass->recipe && !saves_curves(pass)) ? 0
                                                                   : CURVE_COUNT * (double)slots) +
           (pass->parts & SEAHEAT_DAILY ? 4.0 * (double)detection_days(search) : 0) +
           (pass->parts & SEAHEAT_ANNUAL ? 2.0 * annual_statistics(search) * search->years : 0);
}

static double scratch_seconds(const proposer *self, const tile_option *tile,
                              const plan_shape *shape, double threads)
{
    const event_pass *pass = self->pass;
    const double earlier = (double)batch_count(pass, shape) - 1;
    const double bytes = earlier * (double)(shape->batch * value_bytes(pass)) * self->sea_share *
                         (double)(tile->whole_cells * tile->count);
    const double pieces = earlier * (double)(shape->bands * tile->count);
    return (double)bytes_aside(pass, shape) <= self->cache_bytes
               ? (bytes * per_byte_cached + pieces * 4 * per_request) / threads
               : bytes * per_byte_on_disk + pieces * per_piece_on_disk;
}

static double estimate(const proposer *self, const tile_option *tile, const plan_shape *shape)
{
    const event_pass *pass = self->pass;
    const detection *search = pass->search;
    const storage_shape *storage = &search->source->storage;
    const double days = (double)searched_days(search);
    const double batches = (double)batch_count(pass, shape);
    const double block_days = (double)storage->block_days;
    const double team_size = (double)shape->threads / shape->teams;
    /* The days of one block are read by one thread, and again for each batch that touches it. */
    const double readers = fmin(team_size, fmax((double)shape->batch / block_days, 1));
    const double restarts = batches * readers * 2 * pass->source->filled_days;
    const double reading =
        reading_seconds(tile_reading(pass->source, tile,
                                     days + restarts + batches * (block_days - 1), days + restarts),
                        rough_reading_costs(search->source));

    const double sea = self->sea_share * (double)tile->whole_cells;
    const double cells = ceil(sea / STRIP_CELLS) * STRIP_CELLS * (double)tile->count;
    const double requests = requests_per_day(storage, tile, true) +
                            (double)tile->count * ceil(sea / (double)shape->band_cells);
    const double detecting =
        cells * (days + MAX_SLOTS) * per_cell_day + count_layers(pass) * requests * per_request;
    const double turns = ceil((double)shape->bands / team_size) / (double)shape->bands;

    const double bytes = (double)shape->memory_bytes;
    const busy_teams busy = count_busy_teams(tile, shape->teams);
    return reading / readers / busy.reading + detecting * turns / busy.working +
           scratch_seconds(self, tile, shape, busy.working / turns) +
           bytes * per_byte_faulted(bytes) / shape->threads;
}

/* A stop loses the tiles that are under way, which are half done on average. */
static double cost_of(const seaheat_run_options *run, const tile_option *tile,
                      const plan_shape *shape)
{
    const size_t turns =
        tile->is_relayed ? tile->count : divide_up(tile->most_teams, (size_t)shape->teams);
    const double chance_of_a_stop = run->resume ? 1 : 0.05;
    return shape->seconds * (1 + chance_of_a_stop / 2 / (double)turns);
}

/* With as few batches as fit. */
static void consider(shape_search *search, const tile_option *tile, plan_shape shape)
{
    const proposer *self = search->context;
    const size_t days = cube_days(self->pass);
    const size_t most = self->pass->may_use_scratch ? divide_up(days, BLOCK_DAYS) : 1;
    for (size_t batches = 1; batches <= most; batches += divide_up(batches, 4)) {
        shape.ring_rows = shape.batch = round_up(divide_up(days, batches), BLOCK_DAYS);
        size_up(search, tile, &shape);
        if (shape_fits(search, &shape)) {
            shape.seconds = estimate(self, tile, &shape);
            offer_shape(search, &shape, cost_of(search->run, tile, &shape));
            return;
        }
    }
}

static void propose(shape_search *search, const tile_option *tile, plan_shape shape)
{
    const size_t cells = team_sea_cells(search, tile, &shape);
    shape.is_cube = true;
    shape.row_bytes = cube_row_bytes(search->source, cells);
    for (size_t i = 0; i < COUNT_OF(band_sizes); i++) {
        shape.band_cells = size_min(band_sizes[i], round_up(cells, STRIP_CELLS));
        shape.bands = divide_up(cells, shape.band_cells);
        consider(search, tile, shape);
    }
}

static size_t writer_bytes(const detection *search)
{
    const size_t events = search->rules->events ? event_writer_bytes(search) : 0;
    const size_t annual = annual_needs(search).finishing;
    return size_max(size_max(events, annual), search->output->compress > 0 ? COMPRESSOR_BYTES : 0);
}

static proposer proposer_for(const event_pass *pass)
{
    const detection *search = pass->search;
    const rectangle all = whole_grid(search->source->grid);
    return (proposer){
        pass, size_max(curves_copy_memory(pass->curves), search->output ? writer_bytes(search) : 0),
        daily_needs(search).resident + annual_needs(search).resident + pass->other_sink_bytes +
            (pass->parts & SEAHEAT_COVERAGE ? coverage_bytes(search) : 0),
        (double)usable_memory_bytes() / CACHED_SHARE,
        (double)count_sea(&pass->sea, &all) / (double)rectangle_cells(&all)};
}

static uint64_t reserved_bytes(const event_pass *pass)
{
    return pass->search->output && !pass->starts_over ? LIBRARY_BYTES : 0;
}

seaheat_status choose_cube_shape(event_pass *self, arena *memory, seaheat_error *error)
{
    proposer own = proposer_for(self);
    shape_search shapes = {.source = self->source,
                           .run = self->source->run,
                           .sea = self->sea,
                           .reserved_bytes = reserved_bytes(self),
                           .band_cells = ARRAY_BAND_CELLS,
                           .propose = propose,
                           .context = &own};
    if (baselines_of(self)) {
        plan_host_maker(self->recipe);
    } else if (self->recipe) {
        make_batches(&self->recipe->slots, MOST_POOLS, &self->recipe->batches);
    }
    return choose_shape(&shapes, memory, &self->plan, error);
}

/* ---- On cards ------------------------------------------------------------------------------ */

static size_t card_bytes(const void *context, size_t band_cells)
{
    return searcher_card_bytes(((const proposer *)context)->pass, band_cells);
}

static uint64_t host_bytes(const void *context, const tile_option *tile, const plan_shape *shape,
                           double working)
{
    const proposer *self = context;
    const event_pass *pass = self->pass;
    const size_t thread = searcher_host_bytes(pass, shape->band_cells) +
                          (pass->recipe ? reducer_host_bytes(pass->recipe) : CURVE_READER_BYTES) +
                          (pass->parts & SEAHEAT_EVENTS ? event_writer_bytes(pass->search) : 0);
    return all_bytes(self, tile, shape, working + shape->threads * (double)thread);
}

seaheat_status offer_to_cards(event_pass *self, engine *backend, arena *memory,
                              seaheat_error *error)
{
    const size_t days = searched_days(self->search);
    const proposer own = proposer_for(self);
    const double sighted = self->parts & SPACE_PARTS ? (double)detection_days(self->search) : 0;
    read_list reads;
    TRY(list_consecutive_reads(self->search->searched, memory, &reads, error));
    const card_job job = {self->source,
                          backend,
                          self->sea,
                          reads,
                          {{1}}, /* a cell has one result */
                          .pooled_days = self->recipe ? pooling_effort(self->recipe) : 0,
                          .searched_days = (double)days,
                          .layers = count_layers(self) / 2 + sighted,
                          reserved_bytes(self),
                          card_bytes,
                          host_bytes,
                          &own};
    if (self->recipe) {
        TRY(plan_sweeping(self->recipe, memory, error));
    }
    return plan_on_cards(&job, memory, &self->plan, error);
}
