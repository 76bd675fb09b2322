#include "pass/card/shapes.h"

#include <math.h>

#include "backend/cost.h"
#include "base/ranks.h"
#include "base/scatter.h"
#include "pass/card/rates.h"
#include "pass/card/station.h"

enum {
    PROBES = 8,
    MOST_TILE_CELLS = 1 << 30
};

static void probe_chunks(card_prospect *self)
{
    const day_source *source = self->job->source;
    const rectangle all = whole_grid(source->facts->grid);
    const size_t probes = size_min(PROBES, source->facts->days);
    size_t deflated = 0;
    for (size_t i = 0; i < probes; i++) {
        const int day = source->days[scattered_index(source->facts->days, i, probes)];
        deflated_list list = {0};
        if (source_list_deflated(source, day, &all, &list)) {
            deflated++;
            self->sample_day = day;
            self->is_one_chunk = list.count == 1;
            self->stored_share =
                fmax(self->stored_share, (double)list.stored_bytes / (double)list.inflated_bytes);
        }
    }
    self->is_deflated = 2 * deflated > probes;
}

card_prospect prospect_of(const card_job *job)
{
    const rectangle all = whole_grid(job->source->facts->grid);
    card_prospect self = {job, (double)count_sea(&job->sea, &all) / (double)rectangle_cells(&all),
                          .least_card_bytes = SIZE_MAX};
    for (size_t end = 0; end < job->days.count; self.blocks++) {
        end = cut_between_blocks(job->source, job->days, end + 1, SIZE_MAX);
    }
    probe_chunks(&self);
    return self;
}

/* ---- The host ------------------------------------------------------------------------------ */

/* Of one core, for a block of days in which that many cells are touched. */
static double block_seconds(const source_facts *facts, double cells)
{
    const storage_shape *storage = &facts->storage;
    const double bytes = cells * (double)(storage->block_days * sample_bytes(facts->encoding.type));
    const double chunks =
        cells / (double)(storage->axes[ROWS].block * storage->axes[COLUMNS].block);
    return storage->is_blocked ? bytes * core_per_byte_inflated + chunks * core_per_chunk_inflated
                               : bytes * core_per_byte_read;
}

static double all_threads(const day_source *source)
{
    return source->run->threads * rank_count(source->run);
}

static double reading_on_host(const card_prospect *self)
{
    const source_facts *facts = self->job->source->facts;
    const axis_extent *axes = facts->storage.axes;
    const double cells = (double)measure_cut(&axes[ROWS], (axis_cut){0}).touched *
                         (double)measure_cut(&axes[COLUMNS], (axis_cut){0}).touched;
    return (double)self->blocks * block_seconds(facts, cells) / all_threads(self->job->source);
}

static double working_on_host(const card_prospect *self)
{
    const card_job *job = self->job;
    const source_facts *facts = job->source->facts;
    const double width = (double)sample_bytes(facts->encoding.type) / sizeof(int16_t);
    return self->sea_share * (double)grid_cells(facts->grid) *
           (job->pooled_days * sqrt(width) * core_per_sample_pooled +
            job->searched_days * core_per_sample_searched) /
           all_threads(job->source);
}

double seconds_on_host(const card_prospect *self)
{
    return reading_on_host(self) + working_on_host(self);
}

double seconds_to_gain(const card_prospect *self)
{
    return (self->is_deflated ? reading_on_host(self) : 0) + working_on_host(self);
}

/* ---- A tile on a card ---------------------------------------------------------------------- */

typedef struct {
    shape_search *search;
    card_prospect *prospect;
    const tile_option *tile;
    size_t sea_cells;
    size_t threads;      /* of a team */
    deflated_list block; /* of its chunks, if the card can inflate them */
    double host_seconds; /* on the clock, to bring a block of days by way of the host */
} tile_trial;

static double host_route_seconds(const tile_trial *self)
{
    const day_source *source = self->search->source;
    const source_facts *facts = source->facts;
    const double days = (double)facts->storage.block_days;
    const double width = (double)sample_bytes(facts->encoding.type);
    const reading_work all = tile_reading(source, self->tile, 1, days);
    const double sent = (double)self->sea_cells * width * days;
    const double core =
        (block_seconds(facts, all.bytes / width) + all.requests * core_per_request) /
            (double)self->tile->count +
        sent * core_per_byte_read / 2;
    const double readers = (double)size_min(self->threads, self->prospect->blocks);
    return fmax(core / readers, sent / LINK_BYTES_PER_SECOND);
}

static void size_hold(const tile_trial *self, size_t blocks, plan_shape *shape)
{
    const card_prospect *prospect = self->prospect;
    /* Chunks without land are larger than the average. */
    const double share = fmin(prospect->stored_share * (prospect->is_one_chunk ? 1.1 : 2), 1.1);
    shape->batch = blocks * self->search->source->facts->storage.block_days;
    shape->filling = (fill_work){prospect->blocks,
                                 blocks,
                                 self->threads,
                                 (double)self->block.count,
                                 (double)self->block.stored_bytes,
                                 (double)self->block.inflated_bytes};
    shape->hold = (hold_size){blocks * self->block.count, shape->batch * self->block.count,
                              (size_t)(share * (double)(blocks * self->block.inflated_bytes)),
                              blocks * self->block.inflated_bytes};
}

/* Also settles the host's share. */
static double reading_seconds_on(const tile_trial *self, plan_shape *shape)
{
    const card_prospect *prospect = self->prospect;
    const double readers = (double)size_min(self->threads, prospect->blocks);
    if (shape->hold.chunks == 0) {
        return (double)prospect->blocks * self->host_seconds;
    }
    const fill_costs rough = {core_per_byte_read, 1 / LINK_BYTES_PER_SECOND,
                              self->host_seconds * readers / shape->filling.inflated_bytes,
                              multiprocessor_per_byte_inflated / (double)prospect->multiprocessors,
                              wave_per_byte_inflated};
    return filling_seconds(&shape->filling, &rough, &shape->host_share);
}

static double band_seconds(const tile_trial *self, const plan_shape *shape)
{
    const card_job *job = self->prospect->job;
    const double turns = (double)divide_up(shape->bands, self->threads);
    const double sea = (double)self->sea_cells;
    const double requests = requests_per_day(&job->source->facts->storage, self->tile, true) /
                                (double)self->tile->count +
                            (double)shape->bands;
    return turns * (job->searched_days * wave_per_day_searched + 20 * per_launch) +
           sea * (job->pooled_days / 2 + job->searched_days) * multiprocessor_per_sample /
               (double)self->prospect->multiprocessors +
           job->layers *
               (sea * sizeof(double) / LINK_BYTES_PER_SECOND +
                requests * core_per_request / (double)size_min(self->threads, shape->bands));
}

static size_t card_bytes(const tile_trial *self, const plan_shape *shape)
{
    const card_job *job = self->prospect->job;
    const depot stock = make_depot(1, job->card_bytes(job->context, shape->band_cells), 0);
    return cube_card_bytes(shape, self->tile->whole_cells) +
           self->threads * stock.share_bytes[MEMORY_DEVICE];
}

static uint64_t host_bytes(const tile_trial *self, const plan_shape *shape)
{
    const card_job *job = self->prospect->job;
    const size_t thread = shape_reader_bytes(self->search, self->tile, shape) +
                          station_host_bytes(shape->band_cells) +
                          listed_pieces(shape) * sizeof(deflated_piece);
    return job->host_bytes(job->context, self->tile, shape,
                           shape->threads * (double)thread +
                               shape->teams *
                                   (double)cube_host_bytes(shape, self->tile->whole_cells));
}

/* With the widest bands that fit. */
static void consider(const tile_trial *self, plan_shape shape)
{
    card_prospect *prospect = self->prospect;
    const double filling = reading_seconds_on(self, &shape);
    const double rounds = (double)divide_up(self->tile->most_teams, (size_t)shape.teams);
    if (rounds * filling >= self->search->best_cost) {
        return;
    }
    size_t turns = divide_up(self->sea_cells, self->threads * MOST_BAND_CELLS);
    do {
        shape.band_cells = round_up(divide_up(self->sea_cells, turns * self->threads), STRIP_CELLS);
        shape.bands = divide_up(self->sea_cells, shape.band_cells);
        turns += divide_up(turns, 2);
        const size_t bytes = card_bytes(self, &shape);
        prospect->least_card_bytes = size_min(prospect->least_card_bytes, bytes);
        if (bytes > prospect->budget_bytes) {
            continue;
        }
        shape.memory_bytes = host_bytes(self, &shape);
        if (shape_fits(self->search, &shape)) {
            shape.band_seconds = band_seconds(self, &shape);
            shape.seconds = rounds * (filling + shape.band_seconds);
            offer_shape(self->search, &shape, shape.seconds);
            return;
        }
    } while (shape.band_cells > STRIP_CELLS);
}

void propose_on_cards(shape_search *search, const tile_option *tile, plan_shape shape)
{
    card_prospect *prospect = search->context;
    const day_source *source = search->source;
    if (shape.teams > 1 || tile->is_relayed || tile->whole_cells > MOST_TILE_CELLS) {
        return;
    }
    shape.teams = (int)size_min(size_min(prospect->cards, tile->most_teams), (size_t)shape.threads);
    tile_trial trial = {search, prospect, tile, team_sea_cells(search, tile, &shape),
                        .threads = divide_up((size_t)shape.threads, (size_t)shape.teams)};
    trial.host_seconds = host_route_seconds(&trial);
    shape.is_cube = true;
    shape.batch = shape.ring_rows = prospect->job->days.count;
    shape.row_bytes =
        round_up(trial.sea_cells, STRIP_CELLS) * sample_bytes(source->facts->encoding.type);
    consider(&trial, shape);

    const rectangle area = {
        .count = {tile->axes[ROWS]->measure.longest, tile->axes[COLUMNS]->measure.longest}};
    if (!prospect->is_deflated || !prospect->can_inflate ||
        shape.ring_rows * shape.row_bytes > prospect->budget_bytes ||
        !source_list_deflated(source, prospect->sample_day, &area, &trial.block)) {
        return;
    }
    for (size_t batches = 1; batches <= prospect->blocks; batches += divide_up(batches, 3)) {
        size_hold(&trial, divide_up(prospect->blocks, batches), &shape);
        consider(&trial, shape);
    }
}
