/* The shapes that detection can have, with their memory and their prices, and its steps. */
#include "pass/events/pass.h"

#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/events/event_sums.h"
#include "pass/events/results/spill_index.h"
#include "product/daily.h"

/* Rough costs in seconds, as in tile_options.h. */
static const double per_cell_day = 0.8e-9;
static const double per_cell_slot = 5e-9; /* reading and checking its mean and threshold */

static const size_t band_sizes[] = {1024, 256, STRIP_CELLS};

enum {
    ARRAY_BAND_CELLS = 4 * STRIP_CELLS, /* whose rows are long enough to be copied quickly */
    CURVE_READER_BYTES = 256 * KIB,
    COMPRESSOR_BYTES = 4 * MIB,
    LABEL_BYTES = 64 /* a station's name, roughly */
};

typedef struct {
    const event_pass *pass;
    size_t copier_bytes;
    size_t writer_bytes;
} proposer;

static size_t batch_count(const detection *job, const plan_shape *shape)
{
    return divide_up(searched_days(job), shape->batch);
}

static void size_up(const proposer *self, const tile_option *tile, plan_shape *shape)
{
    const detection *job = self->pass->job;
    const bool has_annual = self->pass->parts & SEAHEAT_ANNUAL;
    const bool spills = (self->pass->parts & SEAHEAT_EVENTS) && job->output;
    const size_t line = 64;
    const size_t tile_cells = round_up(tile->cells, STRIP_CELLS);
    shape->ring_rows =
        size_min(shape->batch + 2 * (size_t)margin_days(job->rules), searched_days(job));
    shape->bands = divide_up(tile->cells, shape->band_cells);
    /* An odd number of cache lines, so that the same cells of successive days fall in different
     * sets. */
    shape->row_bytes = tile_cells * sample_bytes(job->source->encoding.type) + line;

    const size_t years = has_annual ? (size_t)job->years : 0;
    const double each_team =
        (double)shape->ring_rows * (double)shape->row_bytes +
        (double)tile_cells * (double)(sizeof(open_event) + years * sizeof(year_tally)) +
        (double)(spills ? tile_events_bytes(tile->cells, shape->bands) : 0);
    const size_t thread =
        tile->reader_bytes + CURVE_READER_BYTES + band_bytes(shape->band_cells, shape->ring_rows) +
        (has_annual ? annual_work_count(job, shape->band_cells) * sizeof(double) : 0) +
        (spills ? event_buffer_bytes() : 0);
    const size_t lists = searched_days(job) * (sizeof(day_read) + sizeof(day_place)) +
                         batch_count(job, shape) * (2 * sizeof(team_step) + sizeof(day_span)) +
                         daily_needs(job).resident + annual_needs(job).resident;
    const double working = shape->teams * each_team + shape->threads * (double)thread +
                           (double)tile_relay_bytes(self->pass->source, tile, shape->threads);
    const bool is_divided = tile->is_relayed || job->source->storage.is_in_memory;
    const size_t chains =
        tile->count * shape->bands * (size_t)(is_divided ? rank_count(self->pass->run) : 1);
    const size_t writing = self->writer_bytes +
                           (spills ? spill_index_bytes(grid_cells(job->source->grid), chains) : 0);
    const double other_stages = (double)size_max(self->copier_bytes, writing);
    shape->memory_bytes = lists + (uint64_t)fmin(fmax(working, other_stages), 0x1p62);
}

static void estimate(const event_pass *pass, const tile_option *tile, plan_shape *shape)
{
    const detection *job = pass->job;
    const storage_shape *storage = &job->source->storage;
    const double days = (double)searched_days(job);
    const double batches = (double)batch_count(job, shape);
    const double block_days = (double)storage->block_days;
    const double team_size = (double)shape->threads / shape->teams;
    /* The days of one block are read by one thread, and again for each batch that touches it. */
    const double readers = fmin(team_size, fmax((double)shape->batch / block_days, 1));
    const double restarts = batches * readers * 2 * pass->source->filled_days;
    const double reading =
        reading_seconds(tile_reading(pass->source, tile,
                                     days + restarts + batches * (block_days - 1), days + restarts),
                        rough_reading_costs(storage));

    const double cells = (double)round_up(tile->whole_cells, STRIP_CELLS) * (double)tile->count;
    const double slots = batches * (double)size_min(shape->ring_rows, MAX_SLOTS);
    const double fields = slots * CURVE_COUNT +
                          (pass->parts & SEAHEAT_DAILY ? 4.0 * (double)detection_days(job) : 0) +
                          (pass->parts & SEAHEAT_ANNUAL ? 2.0 * ANNUAL_VARIABLES * job->years : 0);
    const double requests = requests_per_day(storage, tile, true) +
                            (double)(tile->count * divide_up(tile->whole_cells, shape->band_cells));
    const double detecting =
        cells * (batches * (double)shape->ring_rows * per_cell_day + slots * per_cell_slot) +
        fields * requests * per_request;
    const double turns = ceil((double)shape->bands / team_size) / (double)shape->bands;

    const busy_teams busy = count_busy_teams(tile, shape->teams);
    shape->seconds = reading / readers / busy.reading + detecting * turns / busy.working +
                     (double)shape->memory_bytes * per_byte_faulted / shape->threads;
}

static void consider_batches(shape_search *search, const tile_option *tile, plan_shape shape)
{
    const proposer *self = search->context;
    const size_t days = searched_days(self->pass->job);
    const size_t shortest = (size_t)margin_days(self->pass->job->rules);
    for (size_t batches = 1; batches == 1 || days / batches >= shortest;
         batches += divide_up(batches, 4)) {
        shape.batch = divide_up(days, batches);
        size_up(self, tile, &shape);
        if (shape_fits(search, &shape)) {
            estimate(self->pass, tile, &shape);
            offer_shape(search, &shape, shape.seconds);
        }
    }
}

static void propose(shape_search *search, const tile_option *tile, plan_shape shape)
{
    for (size_t i = 0; i < COUNT_OF(band_sizes); i++) {
        shape.band_cells = size_min(band_sizes[i], round_up(tile->cells, STRIP_CELLS));
        consider_batches(search, tile, shape);
    }
}

static size_t writer_bytes(const detection *job)
{
    const size_t events = job->rules->events ? event_writer_bytes(job) : 0;
    const size_t annual = annual_needs(job).finishing;
    return size_max(size_max(events, annual), job->output->compress > 0 ? COMPRESSOR_BYTES : 0);
}

/* A climatology that is made on the way is opened after the plan, with its own coordinates. */
static size_t reopened_bytes(const detection *job)
{
    const grid *cells = job->source->grid;
    size_t bytes = 0;
    for (int which = 0; job->made && which < COORDINATE_COUNT; which++) {
        const coordinate *next = &cells->coordinates[which];
        const size_t count = (next->spans[ROWS] ? cells->shape[ROWS] : 1) *
                             (next->spans[COLUMNS] ? cells->shape[COLUMNS] : 1);
        bytes += count * (next->labels ? LABEL_BYTES : sizeof(double));
    }
    return bytes;
}

static seaheat_status list_days(const detection *job, arena *memory, pass_plan *plan,
                                seaheat_error *error)
{
    day_read *reads = arena_array(memory, searched_days(job), sizeof *reads);
    if (!reads) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0, row = 0; i < searched_days(job); i++) {
        reads[i] = (day_read){job->searched.first + (int)i, row};
        row = row + 1 < plan->shape.ring_rows ? row + 1 : 0;
    }
    plan->reads = (read_list){reads, searched_days(job)};
    return SEAHEAT_OK;
}

static seaheat_status list_steps(const detection *job, arena *memory, pass_plan *plan,
                                 seaheat_error *error)
{
    const size_t count = batch_count(job, &plan->shape);
    team_step *steps = arena_array(memory, 2 * count, sizeof *steps);
    day_span *batches = arena_array(memory, count, sizeof *batches);
    if (!steps || !batches) {
        return OUT_OF_MEMORY(error);
    }
    const result_set all = {{1}}; /* a cell has one result */
    size_t loaded = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t first = i * plan->shape.batch;
        const size_t end = size_min(first + plan->shape.batch, searched_days(job));
        const size_t needed = size_min(end + (size_t)margin_days(job->rules), searched_days(job));
        batches[i] = (day_span){(int)first, (int)end};
        steps[2 * i] =
            (team_step){{plan->reads.items + loaded, needed - loaded}, .reads_serve = all};
        steps[2 * i + 1] = (team_step){.band_work = &batches[i], .bands_serve = all};
        loaded = needed;
    }
    steps[2 * count - 1].finishes = all;
    plan->steps = steps;
    plan->step_count = 2 * (int)count;
    return SEAHEAT_OK;
}

seaheat_status plan_detection(event_pass *self, arena *memory, seaheat_error *error)
{
    const detection *job = self->job;
    if (self->source->card) {
        TRY(plan_resident_detection(self, memory, error));
    } else {
        proposer own = {self, curves_copy_memory(self->curves),
                        job->output ? writer_bytes(job) : 0};
        shape_search search = {.source = self->source,
                               .run = self->run,
                               .reserved_bytes =
                                   job->output ? LIBRARY_BYTES + reopened_bytes(job) : 0,
                               .band_cells = ARRAY_BAND_CELLS,
                               .propose = propose,
                               .context = &own};
        TRY(choose_shape(&search, memory, &self->plan, error));
        TRY(list_days(job, memory, &self->plan, error));
        TRY(list_steps(job, memory, &self->plan, error));
    }
    self->places = list_places(job, memory);
    return self->places ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}
