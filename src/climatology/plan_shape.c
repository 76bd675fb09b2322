/* Choosing a plan's shape: every sensible one is priced, and the cheapest that fits wins. */
#include <math.h>

#include "base/numbers.h"
#include "climatology/plan.h"

/* Rough costs in seconds, of one core. Only their proportions matter. */
static const double per_byte_copied = 0.15e-9;
static const double per_byte_decoded = 1e-9;
static const double per_byte_reduced = 0.15e-9;
static const double per_byte_faulted = 0.4e-9;
static const double per_request = 2e-6;
static const double per_open = 4e-6;
static const double sorting_share = 0.45; /* of reducing; a batch sorts its overlap again */
static const double waiting_share = 0.1;  /* of a team's time, at the ends of its steps */

enum {
    MAX_CUTS = 128,
    MAX_PIECES = 65536,
    MAX_BATCH_SIZES = 12
};

typedef struct {
    axis_cut cut;
    cut_measure measure;
} cut_option;

typedef struct {
    int pools;
    int count;
    int rows;
} batch_option;

typedef struct {
    const plan_terms *terms;
    const storage_shape *storage;
    batch_option batch_options[MAX_BATCH_SIZES];
    int batch_option_count;
    plan_shape fastest; /* of those that fit */
    plan_shape smallest;
} shape_search;

/* A tile shape under consideration. */
typedef struct {
    const cut_option *axes[2];
    size_t cells;
    size_t count;
    size_t reader_bytes;
} tile_option;

static size_t next_size(size_t size)
{
    return size + divide_up(size, 3);
}

static int list_cuts(const axis_extent *axis, size_t shortest, cut_option *options)
{
    int count = 0;
    options[count++].cut = (axis_cut){0};
    shortest = size_max(shortest, axis->count / MAX_PIECES);
    for (size_t blocks = 1; blocks * axis->block < axis->count; blocks = next_size(blocks)) {
        if (blocks * axis->block >= shortest) {
            options[count++].cut = (axis_cut){blocks * axis->block, blocks * axis->block};
        }
    }
    for (size_t parts = 2; axis->block / parts >= shortest; parts = next_size(parts)) {
        options[count++].cut = (axis_cut){axis->block, divide_up(axis->block, parts)};
    }
    for (int i = 0; i < count; i++) {
        options[i].measure = measure_cut(axis, options[i].cut);
    }
    return count;
}

/* Multiples of the window waste no merges. */
static void list_batch_options(shape_search *search)
{
    const agenda *slots = search->terms->slots;
    const int unit = (int)round_up(8, (size_t)slots->window);
    const int sizes[] = {1, 4, unit, 2 * unit, 3 * unit, 5 * unit, 8 * unit, 14 * unit, MAX_SLOTS};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        batch_list list;
        make_batches(slots, sizes[i], &list);
        search->batch_options[search->batch_option_count++] =
            (batch_option){list.most_pools, list.count, list.row_count};
        if (list.count == slots->run_count) {
            break;
        }
    }
}

/* An odd number of cache lines, so that the same cells of successive rows fall in different sets.
 */
static size_t row_stride(size_t cells, sample_type type)
{
    const size_t line = 64 / sample_bytes(type);
    const size_t padded = round_up(cells, CELL_ALIGNMENT);
    return padded + (padded / line % 2 == 0 ? line : 0);
}

static void size_up(const shape_search *search, const tile_option *tile,
                    const batch_option *batches, plan_shape *shape)
{
    const plan_terms *terms = search->terms;
    const reduction *job = terms->job;
    const size_t team_size = divide_up((size_t)shape->threads, (size_t)shape->teams);
    const size_t bands =
        size_max(tile->cells / terms->band_cells, team_size > 1 ? 2 * team_size : 1);
    shape->band_cells = round_up(divide_up(tile->cells, bands), CELL_ALIGNMENT);
    shape->bands = divide_up(tile->cells, shape->band_cells);
    shape->row_stride = row_stride(tile->cells, job->encoding.type);
    const bool bands_return = batches->count > terms->slots->run_count && job->window > 1;
    shape->limits = (slab_limits){shape->band_cells, batches->pools,
                                  bands_return ? (size_t)shape->teams * shape->bands : 0};
    shape->ring_bytes = (size_t)shape->ring_columns * (size_t)job->years * shape->row_stride *
                        sample_bytes(job->encoding.type);
    shape->curve_bytes = (size_t)batches->rows * shape->band_cells *
                         ((1 + (size_t)job->percentile_count) * sizeof(double) + sizeof(int32_t));
    const size_t thread_bytes = tile->reader_bytes + shape->band_cells * sizeof(double) +
                                engine_worker_bytes(terms->backend, &shape->limits);
    const double bytes = (double)shape->teams * ((double)shape->ring_bytes +
                                                 (double)(shape->bands * shape->curve_bytes)) +
                         (double)shape->threads * (double)thread_bytes +
                         (double)terms->slots->column_count * job->years * sizeof(day_read);
    shape->memory_bytes = (uint64_t)fmin(bytes, 0x1p62);
}

/* Requests to read, or to write, one day of the whole grid. */
static double requests_per_day(const shape_search *search, const tile_option *tile, bool whole_rows)
{
    const double across = (double)tile->axes[COLUMNS]->measure.pieces;
    return across == 1 && whole_rows ? (double)tile->count
                                     : across * (double)search->storage->axes[ROWS].count;
}

static double reading_seconds(const shape_search *search, const tile_option *tile,
                              const batch_option *batches)
{
    const storage_shape *storage = search->storage;
    const reduction *job = search->terms->job;
    const double columns = search->terms->slots->column_count;
    const double block_days = (double)storage->block_days;
    /* A step decodes all the days of each block that it touches, but no block twice. */
    const double days =
        batches->count * fmin(job->years * (columns / batches->count + block_days - 1),
                              job->years * 366.0 + block_days - 1);
    const double touched =
        (double)tile->axes[ROWS]->measure.touched * (double)tile->axes[COLUMNS]->measure.touched;
    const double bytes = days * touched * (double)sample_bytes(job->encoding.type);
    const axis_extent *across = &storage->axes[COLUMNS];
    const double requests =
        storage->is_blocked
            ? (double)tile->count
            : requests_per_day(search, tile, across->count == across->stored_length);
    return bytes * (storage->is_blocked ? per_byte_decoded : per_byte_copied) +
           columns * job->years * requests *
               (per_request + (storage->files_stay_open ? 0 : per_open));
}

static void price(const shape_search *search, const tile_option *tile, const batch_option *batches,
                  plan_shape *shape)
{
    const agenda *slots = search->terms->slots;
    const reduction *job = search->terms->job;
    const storage_shape *storage = search->storage;
    const double cells = (double)storage->axes[ROWS].count * (double)storage->axes[COLUMNS].count;
    const double columns = slots->pool_count + sorting_share * batches->count * (job->window - 1);
    const double reducing =
        cells * columns * job->years * (double)sample_bytes(job->encoding.type) * per_byte_reduced;
    const double writing = slots->written_count * (2.0 + job->percentile_count) *
                           requests_per_day(search, tile, true) * 2 * per_request;

    const double team_size = (double)shape->threads / shape->teams;
    /* The days of one block are read by one thread. */
    const double block_days = (double)storage->block_days;
    const double readers =
        fmin(team_size, job->years * fmax(batches->pools / block_days, fmin(1, 366 / block_days)));
    const bool reads_ahead = shape->ring_columns > batches->pools + job->window - 1;
    const double waiting = team_size > 1 ? waiting_share * (reads_ahead ? 1 : 2) : 0;
    const double one_team = reading_seconds(search, tile, batches) / fmax(readers, 1) +
                            (reducing + writing) / fmin(team_size, (double)shape->bands);
    /* On average the teams wait half a tile for the last of them. */
    const double rounds = fmax((double)divide_up(tile->count, (size_t)shape->teams),
                               (double)tile->count / shape->teams + 0.5 * (shape->teams > 1));
    shape->seconds = one_team * (1 + waiting) * rounds / (double)tile->count +
                     (double)shape->memory_bytes * per_byte_faulted / shape->threads;
}

static void consider(shape_search *search, const tile_option *tile, const batch_option *batches,
                     plan_shape shape)
{
    size_up(search, tile, batches, &shape);
    if (shape.memory_bytes < search->smallest.memory_bytes) {
        search->smallest = shape;
    }
    if (shape.memory_bytes <= search->terms->memory_bytes) {
        price(search, tile, batches, &shape);
        search->fastest = shape.seconds < search->fastest.seconds ? shape : search->fastest;
    }
}

static void consider_tile(shape_search *search, const cut_option *rows, const cut_option *columns,
                          int threads)
{
    const size_t longest[2] = {rows->measure.longest, columns->measure.longest};
    const tile_option tile = {
        .axes = {rows, columns},
        .cells = longest[ROWS] * longest[COLUMNS],
        .count = rows->measure.pieces * columns->measure.pieces,
        .reader_bytes = archive_reader_bytes(search->terms->source, longest),
    };
    for (int teams = (int)size_min((size_t)threads, tile.count); teams >= 1; teams /= 2) {
        for (int i = 0; i < search->batch_option_count; i++) {
            const batch_option *batches = &search->batch_options[i];
            plan_shape shape = {.cuts = {rows->cut, columns->cut},
                                .threads = threads,
                                .teams = teams,
                                .batch_pools = batches->pools,
                                .ring_columns = batches->pools + search->terms->job->window - 1};
            consider(search, &tile, batches, shape);
            if (teams < threads && batches->count > 1) {
                shape.ring_columns += batches->pools; /* to read the next batch meanwhile */
                consider(search, &tile, batches, shape);
            }
        }
    }
}

bool choose_shape(const plan_terms *terms, plan_shape *chosen)
{
    shape_search search = {.terms = terms,
                           .storage = &archive_describe(terms->source)->storage,
                           .fastest.seconds = INFINITY,
                           .smallest.memory_bytes = UINT64_MAX};
    list_batch_options(&search);
    cut_option rows[MAX_CUTS];
    cut_option columns[MAX_CUTS];
    const int row_count = list_cuts(&search.storage->axes[ROWS], 1, rows);
    const int column_count = list_cuts(&search.storage->axes[COLUMNS], 8, columns);
    for (int threads = terms->threads; threads >= 1 && search.fastest.threads == 0; threads /= 2) {
        for (int i = 0; i < row_count * column_count; i++) {
            consider_tile(&search, &rows[i / column_count], &columns[i % column_count], threads);
        }
    }
    const bool fits = search.fastest.threads > 0;
    *chosen = fits ? search.fastest : search.smallest;
    return fits;
}
