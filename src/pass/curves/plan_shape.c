/* Choosing a plan's shape: every sensible one is priced, and the cheapest that fits wins. */
#include <math.h>

#include "base/numbers.h"
#include "pass/curves/plan.h"
#include "pass/tile_options.h"

/* In seconds, as in tile_options.h. */
static const double per_sample_reduced = 0.25e-9;
static const double per_byte_reduced = 0.13e-9;

/* The share of its time that a team loses at the ends of its steps. */
static const double waiting_share = 0.1;
static const double waiting_per_thread = 0.01;

enum {
    MAX_BATCH_SIZES = 12
};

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

size_t ring_row_stride(size_t cells, sample_type type)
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
    shape->row_stride = ring_row_stride(tile->cells, job->encoding.type);
    const bool bands_return = batches->count > terms->slots->run_count && job->window > 1;
    shape->limits = (slab_limits){shape->band_cells, batches->pools,
                                  bands_return ? (size_t)shape->teams * shape->bands : 0};
    const size_t ring_bytes = (size_t)shape->ring_columns * (size_t)job->years * shape->row_stride *
                              sample_bytes(job->encoding.type);
    shape->curve_bytes = (size_t)batches->rows * shape->band_cells *
                         ((1 + (size_t)job->percentile_count) * sizeof(double) + sizeof(int32_t));
    const size_t thread_bytes = tile->reader_bytes + shape->band_cells * sizeof(double) +
                                engine_worker_bytes(terms->backend, &shape->limits);
    const double bytes =
        (double)shape->teams * ((double)ring_bytes + (double)(shape->bands * shape->curve_bytes)) +
        (double)shape->threads * (double)thread_bytes +
        (double)tile_relay_bytes(terms->source, tile, shape->threads) +
        (double)terms->slots->column_count * job->years * sizeof(day_read);
    shape->memory_bytes = (uint64_t)fmin(bytes, 0x1p62);
}

static reading_work count_reading(const shape_search *search, const tile_option *tile,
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
    return tile_reading(search->terms->source, tile, days, columns * job->years);
}

static plan_work count_work(const shape_search *search, const tile_option *tile,
                            const batch_option *batches, const plan_shape *shape)
{
    const agenda *slots = search->terms->slots;
    const reduction *job = search->terms->job;
    const storage_shape *storage = search->storage;
    const double cells = (double)storage->axes[ROWS].count * (double)storage->axes[COLUMNS].count;
    const double team_size = (double)shape->threads / shape->teams;
    /* The days of one block are read by one thread. */
    const double block_days = (double)storage->block_days;
    const double readers =
        fmin(team_size, job->years * fmax(batches->pools / block_days, fmin(1, 366 / block_days)));
    const bool reads_ahead = shape->ring_columns > batches->pools + job->window - 1;
    /* Ranks that all write at the same time queue for the file, and then wait for the last. */
    const double in_step = team_size * (tile->is_relayed ? tile->ranks : 1);
    const double in_bursts = reads_ahead ? 1 : tile->is_relayed ? 4 : 2;
    const double waiting =
        in_step > 1 ? waiting_share + waiting_per_thread * in_step * in_bursts : 0;
    const busy_teams busy = count_busy_teams(tile, shape->teams);
    return (plan_work){
        .reading = count_reading(search, tile, batches),
        .columns = cells * weighted_columns(slots->pool_count, batches->count, job->window),
        .write_requests = slots->written_count * (2.0 + job->percentile_count) *
                          requests_per_day(storage, tile, true),
        .touched_bytes = (double)shape->memory_bytes,
        .readers = busy.reading / (1 + waiting) * fmax(readers, 1),
        .reducers = busy.working / (1 + waiting) * fmin(team_size, (double)shape->bands),
        .threads = shape->threads,
    };
}

static void price(const shape_search *search, const tile_option *tile, const batch_option *batches,
                  plan_shape *shape)
{
    const reduction *job = search->terms->job;
    const double width = (double)sample_bytes(job->encoding.type);
    const unit_costs rough = {
        .reading = rough_reading_costs(search->storage),
        .per_column = job->years * (per_sample_reduced + per_byte_reduced * width),
        .per_write_request = 2 * per_request,
        .per_byte_touched = per_byte_faulted,
    };
    shape->work = count_work(search, tile, batches, shape);
    const work_price parts = price_work(&shape->work, &rough);
    shape->seconds = parts.reading + parts.reducing + parts.writing + parts.touching;
}

/* Twice the memory has to save 3% of the time. */
static double merit(const plan_shape *shape)
{
    return 1 / (shape->seconds * (1 + 0.03 * log2(1 + (double)shape->memory_bytes / (double)GIB)));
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
        search->fastest = merit(&shape) > merit(&search->fastest) ? shape : search->fastest;
    }
}

static void consider_tile(shape_search *search, const tile_option *tile, int threads)
{
    for (int teams = (int)size_min((size_t)threads, tile->most_teams); teams >= 1; teams /= 2) {
        for (int i = 0; i < search->batch_option_count; i++) {
            const batch_option *batches = &search->batch_options[i];
            plan_shape shape = {.cuts = {tile->axes[ROWS]->cut, tile->axes[COLUMNS]->cut},
                                .is_relayed = tile->is_relayed,
                                .threads = threads,
                                .teams = teams,
                                .batch_pools = batches->pools,
                                .ring_columns = batches->pools + search->terms->job->window - 1};
            consider(search, tile, batches, shape);
            if ((teams < threads || tile->is_relayed) && batches->count > 1) {
                shape.ring_columns += batches->pools; /* to read the next batch meanwhile */
                consider(search, tile, batches, shape);
            }
        }
    }
}

bool choose_shape(const plan_terms *terms, plan_shape *chosen)
{
    shape_search search = {.terms = terms,
                           .storage = &terms->source->facts->storage,
                           .fastest.seconds = INFINITY,
                           .smallest.memory_bytes = UINT64_MAX};
    list_batch_options(&search);
    tile_options tiles;
    list_tile_options(terms->source, terms->ranks, &tiles);
    for (int threads = terms->threads; threads >= 1 && search.fastest.threads == 0; threads /= 2) {
        for (int i = 0; i < tiles.count; i++) {
            const tile_option tile = tile_option_at(&tiles, i);
            consider_tile(&search, &tile, threads);
        }
    }
    const bool fits = search.fastest.threads > 0;
    *chosen = fits ? search.fastest : search.smallest;
    return fits;
}
