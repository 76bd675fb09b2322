#include "pass/events/plan.h"

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/events/spill_index.h"
#include "pass/events/tracking.h"
#include "pass/tile_options.h"
#include "product/daily.h"

/* Rough costs in seconds, as in tile_options.h. */
static const double per_cell_day = 0.8e-9;
static const double per_cell_slot = 5e-9; /* reading and checking its mean and threshold */

static const size_t band_sizes[] = {1024, 256, STRIP_CELLS};

enum {
    CURVE_READER_BYTES = 256 * KIB,
    COMPRESSOR_BYTES = 4 * MIB,
    LABEL_BYTES = 64 /* a station's name, roughly */
};

typedef struct {
    const detection *job;
    const day_source *source;
    size_t ranks;
    uint64_t in_use;
    uint64_t limit;
    size_t copier_bytes;
    size_t writer_bytes;
    detection_shape fastest; /* of those that fit */
    uint64_t least_bytes;
} shape_search;

static void size_up(const shape_search *search, const tile_option *tile, detection_shape *shape)
{
    const detection *job = search->job;
    const seaheat_detect_options *rules = job->rules;
    const size_t line = 64;
    shape->window_days =
        size_min(shape->batch_days + 2 * (size_t)margin_days(rules), searched_days(job));
    shape->tile_cells = round_up(tile->cells, STRIP_CELLS);
    shape->bands = divide_up(tile->cells, shape->band_cells);
    /* An odd number of cache lines, so that the same cells of successive days fall in different
     * sets. */
    shape->row_bytes = shape->tile_cells * sample_bytes(job->source->encoding.type) + line;

    const size_t years = rules->annual ? (size_t)job->years : 0;
    const double each_team =
        (double)shape->window_days * (double)shape->row_bytes +
        (double)shape->tile_cells * (double)(sizeof(open_event) + years * sizeof(year_tally)) +
        (double)(rules->events ? tile_events_bytes(tile->cells, shape->bands) : 0);
    const size_t thread =
        tile->reader_bytes + CURVE_READER_BYTES +
        band_bytes(shape->band_cells, shape->window_days) +
        (rules->annual ? annual_work_count(job, shape->band_cells) * sizeof(double) : 0) +
        (rules->events ? event_buffer_bytes() : 0);
    const size_t lists = searched_days(job) * (sizeof(day_read) + sizeof(day_place)) +
                         shape->batches * (2 * sizeof(team_step) + sizeof(day_span)) +
                         daily_needs(job).resident;
    const double working = shape->teams * each_team + shape->threads * (double)thread +
                           (double)tile_relay_bytes(search->source, tile, shape->threads);
    const bool is_divided = tile->is_relayed || job->source->storage.is_in_memory;
    const size_t chains = tile->count * shape->bands * (is_divided ? search->ranks : 1);
    const size_t writing =
        search->writer_bytes +
        (rules->events ? spill_index_bytes(grid_cells(job->source->grid), chains) : 0);
    const double other_stages = (double)size_max(search->copier_bytes, writing);
    shape->memory_bytes =
        search->in_use + lists + (uint64_t)fmin(fmax(working, other_stages), 0x1p62);
}

static void price(const shape_search *search, const tile_option *tile, detection_shape *shape)
{
    const detection *job = search->job;
    const storage_shape *storage = &job->source->storage;
    const double days = (double)searched_days(job);
    const double batches = (double)shape->batches;
    const double block_days = (double)storage->block_days;
    const double team_size = (double)shape->threads / shape->teams;
    /* The days of one block are read by one thread, and again for each batch that touches it. */
    const double readers = fmin(team_size, fmax((double)shape->batch_days / block_days, 1));
    const double restarts = batches * readers * 2 * job->source->input->fill_gaps;
    const double reading =
        reading_seconds(tile_reading(search->source, tile,
                                     days + restarts + batches * (block_days - 1), days + restarts),
                        rough_reading_costs(storage));

    const double cells = (double)round_up(tile->whole_cells, STRIP_CELLS) * (double)tile->count;
    const double slots = batches * (double)size_min(shape->window_days, MAX_SLOTS);
    const double fields = slots * CURVE_COUNT +
                          (job->rules->daily ? 4.0 * (double)detection_days(job) : 0) +
                          (job->rules->annual ? 2.0 * ANNUAL_VARIABLES * job->years : 0);
    const double requests = requests_per_day(storage, tile, true) +
                            (double)(tile->count * divide_up(tile->whole_cells, shape->band_cells));
    const double detecting =
        cells * (batches * (double)shape->window_days * per_cell_day + slots * per_cell_slot) +
        fields * requests * per_request;
    const double turns = ceil((double)shape->bands / team_size) / (double)shape->bands;

    const busy_teams busy = count_busy_teams(tile, shape->teams);
    shape->seconds =
        reading / readers / busy.reading + detecting * turns / busy.working +
        (double)(shape->memory_bytes - search->in_use) * per_byte_faulted / shape->threads;
}

static void consider_batches(shape_search *search, const tile_option *tile, detection_shape shape)
{
    const size_t days = searched_days(search->job);
    const size_t shortest = (size_t)margin_days(search->job->rules);
    for (size_t batches = 1; batches == 1 || days / batches >= shortest;
         batches += divide_up(batches, 4)) {
        shape.batch_days = divide_up(days, batches);
        shape.batches = divide_up(days, shape.batch_days);
        size_up(search, tile, &shape);
        search->least_bytes =
            shape.memory_bytes < search->least_bytes ? shape.memory_bytes : search->least_bytes;
        if (shape.memory_bytes <= search->limit) {
            price(search, tile, &shape);
            search->fastest = shape.seconds < search->fastest.seconds ? shape : search->fastest;
        }
    }
}

static void consider_tile(shape_search *search, const tile_option *tile, int threads)
{
    for (int teams = (int)size_min((size_t)threads, tile->most_teams); teams >= 1; teams /= 2) {
        for (size_t i = 0; i < COUNT_OF(band_sizes); i++) {
            const detection_shape shape = {
                .cuts = {tile->axes[ROWS]->cut, tile->axes[COLUMNS]->cut},
                .is_relayed = tile->is_relayed,
                .threads = threads,
                .teams = teams,
                .band_cells = size_min(band_sizes[i], round_up(tile->cells, STRIP_CELLS)),
            };
            consider_batches(search, tile, shape);
        }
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

static seaheat_status choose_shape(const detection *job, const day_source *source,
                                   const curve_source *saved, const seaheat_run_options *run,
                                   detection_shape *chosen, seaheat_error *error)
{
    plan_room room;
    TRY(find_room(run, LIBRARY_BYTES + reopened_bytes(job), &room, error));
    shape_search search = {.job = job,
                           .source = source,
                           .ranks = (size_t)rank_count(run),
                           .in_use = room.in_use,
                           .limit = room.in_use + room.spare,
                           .copier_bytes = curves_copy_memory(saved),
                           .writer_bytes = writer_bytes(job),
                           .fastest.seconds = INFINITY,
                           .least_bytes = UINT64_MAX};
    tile_options tiles;
    list_tile_options(source, rank_count(run), &tiles);
    for (int threads = room.threads; threads >= 1 && search.fastest.threads == 0; threads /= 2) {
        for (int i = 0; i < tiles.count; i++) {
            const tile_option tile = tile_option_at(&tiles, i);
            consider_tile(&search, &tile, threads);
        }
    }
    *chosen = search.fastest;
    if (chosen->threads == 0) {
        chosen->memory_bytes = search.least_bytes;
        return refuse_memory_limit(run, search.least_bytes, error);
    }
    return ranks_broadcast(run, chosen, sizeof *chosen, error);
}

static seaheat_status list_days(const detection *job, arena *memory, detection_plan *plan,
                                seaheat_error *error)
{
    day_read *reads = arena_array(memory, searched_days(job), sizeof *reads);
    plan->places = list_places(job, memory);
    if (!reads || !plan->places) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0, row = 0; i < searched_days(job); i++) {
        reads[i] = (day_read){job->searched.first + (int)i, row};
        row = row + 1 < plan->shape.window_days ? row + 1 : 0;
    }
    plan->reads = (read_list){reads, searched_days(job)};
    return SEAHEAT_OK;
}

static seaheat_status list_steps(const detection *job, arena *memory, detection_plan *plan,
                                 seaheat_error *error)
{
    const size_t count = plan->shape.batches;
    team_step *steps = arena_array(memory, 2 * count, sizeof *steps);
    day_span *batches = arena_array(memory, count, sizeof *batches);
    if (!steps || !batches) {
        return OUT_OF_MEMORY(error);
    }
    const result_set all = {{1}}; /* a cell has one result */
    size_t loaded = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t first = i * plan->shape.batch_days;
        const size_t end = size_min(first + plan->shape.batch_days, searched_days(job));
        const size_t needed = size_min(end + (size_t)margin_days(job->rules), searched_days(job));
        batches[i] = (day_span){(int)first, (int)end};
        steps[2 * i] =
            (team_step){{plan->reads.items + loaded, needed - loaded}, .reads_serve = all};
        steps[2 * i + 1] = (team_step){.band_work = &batches[i], .bands_serve = all};
        loaded = needed;
    }
    steps[2 * count - 1].finishes = all;
    plan->teams.steps = steps;
    plan->teams.step_count = 2 * (int)count;
    return SEAHEAT_OK;
}

seaheat_status plan_detection(const detection *job, const day_source *source,
                              const curve_source *saved, const seaheat_run_options *run,
                              arena *memory, detection_plan *plan, seaheat_error *error)
{
    TRY(choose_shape(job, source, saved, run, &plan->shape, error));
    const detection_shape *shape = &plan->shape;
    plan->teams = (team_plan){.is_relayed = shape->is_relayed,
                              .band_cells = shape->band_cells,
                              .row_bytes = shape->row_bytes,
                              .ring_rows = shape->window_days,
                              .teams = shape->teams,
                              .threads = shape->threads};
    TRY(make_tiling(&job->source->storage, shape->cuts, memory, &plan->teams.tiles, error));
    TRY(list_days(job, memory, plan, error));
    return list_steps(job, memory, plan, error);
}
