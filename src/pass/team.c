/* Setting teams up, and carrying out their tasks. */
#include <stdlib.h>

#include "base/machine.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/team_state.h"

enum {
    PREFETCHED_PER_THREAD = 4
};

/* Has the disk fetch the chunks that later tasks of the slice will inflate. Contiguous files are
 * left to the system's own read-ahead, which makes larger requests than a tile's. */
static void prefetch(const team *self, const team_task *task)
{
    const day_source *source = self->work->source;
    const storage_shape *storage = &source->facts->storage;
    if (!storage->is_blocked || storage->block_days > 1 || current_step(self)->is_review) {
        return;
    }
    const size_t lead = PREFETCHED_PER_THREAD * team_size(self);
    const size_t end = size_min(task->first + task->count + lead, task->slice.count);
    for (size_t i = task->first == 0 ? 1 : task->first + lead; i < end; i++) {
        source_prefetch(source, task->slice.items[i].day, &self->tile);
    }
}

/* What a thread reads with. */
typedef struct {
    source_reader *reader;
    char *day; /* of the tile, on its way into a cube */
} day_reader;

static seaheat_status read_day(const team *self, const day_reader *with, const team_task *task,
                               size_t index, seaheat_error *error)
{
    const day_read *read = &task->slice.items[index];
    const day_ring *ring = &self->ring;
    if (self->post) {
        return relay_read(self->post, with->reader, &self->tile, task->round, index, read, error);
    }
    return sorts_cells(ring->is_cube, ring->sea)
               ? read_sea(ring, with->reader, read, &self->tile, with->day, true, error)
               : source_read(with->reader, read->day, &self->tile, ring_row(ring, read->row),
                             error);
}

static seaheat_status read_days(const team *self, const day_reader *with, const team_task *task,
                                void *worker, seaheat_error *error)
{
    prefetch(self, task);
    if (self->work->plan->cards) {
        const read_task days = {current_step(self), {task->slice.items + task->first, task->count},
                                &self->tile,        self->sea_cells,
                                &self->ring,        with->reader,
                                with->day};
        return self->work->read(worker, &days, error);
    }
    for (size_t i = task->first; i < task->first + task->count; i++) {
        TRY(read_day(self, with, task, i, error));
    }
    return SEAHEAT_OK;
}

static band_task describe_band(const team *self, size_t number, pass_totals *totals)
{
    const pass_plan *plan = self->work->plan;
    const size_t most = plan->shape.band_cells;
    const rectangle *part = &self->part.area;
    const size_t first = number > 0 ? find_sea_cell(&plan->sea, part, number * most) : 0;
    return (band_task){
        .work = current_step(self)->band_work,
        .is_lone = current_step(self)->is_lone,
        .team = self->number,
        .tile_index = self->tile_index,
        .band = number,
        .cells = {*part, first, find_sea_cell(&plan->sea, part, (number + 1) * most) - first},
        .sea_cells = size_min(most, self->sea_cells - number * most),
        .ring = self->ring.samples,
        .finished = self->finished,
        .finished_in_tile = &self->finished_before,
        .progress = self->progress,
        .totals = totals,
    };
}

static void add_totals(pass_totals *all, const pass_totals *more)
{
    all->read_seconds += more->read_seconds;
    all->compute_seconds += more->compute_seconds;
    all->write_seconds += more->write_seconds;
    all->has_values |= more->has_values;
    all->omits_sea |= more->omits_sea;
}

static seaheat_status serve_with(team *self, const day_reader *with, band_handler handle,
                                 void *worker, seaheat_error *error)
{
    pass_totals totals = {0};
    team_task task;
    TRY(take_task(self, false, &task, error));
    while (task.kind != TASK_NONE) {
        seaheat_status status;
        if (task.kind == TASK_READ) {
            const double start = seconds_now();
            status = read_days(self, with, &task, worker, error);
            totals.read_seconds += seconds_now() - start;
        } else {
            const band_task cells = describe_band(self, task.first, &totals);
            status = handle(worker, &cells, error);
        }
        finish_task(self, &task, status == SEAHEAT_OK);
        TRY(status);
        TRY(take_task(self, false, &task, error));
    }
    pthread_mutex_lock(&self->lock);
    add_totals(&self->totals, &totals);
    pthread_mutex_unlock(&self->lock);
    return SEAHEAT_OK;
}

static seaheat_status serve_as_sender(team *self, seaheat_error *error)
{
    team_task task;
    TRY(take_task(self, true, &task, error));
    while (task.kind != TASK_NONE) {
        const seaheat_status status =
            relay_send(self->post, current_step(self)->reads, task.round, error);
        finish_task(self, &task, status == SEAHEAT_OK);
        TRY(status);
        TRY(take_task(self, true, &task, error));
    }
    return SEAHEAT_OK;
}

seaheat_status serve_team(team *own, band_handler handle, void *worker, seaheat_error *error)
{
    const team_work *work = own->work;
    const tiling *tiles = &work->plan->tiles;
    if (work->plan->reads.count == 0) {
        return serve_with(own, &(day_reader){0}, handle, worker, error);
    }
    const bool needs_day = sorts_cells(own->ring.is_cube, own->ring.sea) && !own->post;
    const size_t width = sample_bytes(work->source->facts->encoding.type);
    const day_reader with = {source_open_reader(work->source, tiles->longest),
                             malloc(needs_day ? tile_capacity(tiles) * width : 1)};
    const seaheat_status status = with.reader && with.day
                                      ? serve_with(own, &with, handle, worker, error)
                                      : OUT_OF_MEMORY(error);
    source_close_reader(with.reader);
    free(with.day);
    return status;
}

/* A node has one stretch of the tiles, so that what it reads ahead is its own. Its ranks take them
 * in turn, which evens out the land. The leader always has the first. */
static void deal_tiles(const seaheat_run_options *run, const team_work *work, tile_hand *hand)
{
    const size_t tiles = tile_count(&work->plan->tiles);
    const bool takes_all = work->plan->shape.is_relayed;
    const rank_place place = takes_all ? (rank_place){.node_count = 1} : own_place(run);
    const size_t ranks = takes_all ? 1 : (size_t)rank_count(run);
    const size_t first = (size_t)place.node_first;
    hand->stride = (size_t)place.node_count;
    hand->first = divide_up(tiles * first, ranks) + (size_t)place.node_rank;
    const size_t end = divide_up(tiles * (first + hand->stride), ranks);
    hand->count = divide_up(end - size_min(hand->first, end), hand->stride);
}

static seaheat_status equip_team(team *self, arena *memory, seaheat_error *error)
{
    const team_work *work = self->work;
    const plan_shape *shape = &work->plan->shape;
    const size_t bytes = work->plan->cards ? 0 : shape->ring_rows * shape->row_bytes;
    self->ring = (day_ring){work->source,     &work->plan->sea,
                            work->isa,        bytes > 0 ? arena_pages(memory, bytes) : NULL,
                            shape->row_bytes, shape->is_cube};
    if (bytes > 0 && !self->ring.samples) {
        return refuse_allocation((size_t)shape->teams * bytes, error);
    }
    if (shape->is_relayed) {
        TRY(ALLOCATE(memory, self->post, 1, error));
        TRY(relay_create(self->post, self->ring, tile_capacity(&work->plan->tiles), shape->threads,
                         memory, error));
    }
    take_tile(self);
    return SEAHEAT_OK;
}

static seaheat_status join_team(void *context, int thread, seaheat_error *error)
{
    team *teams = context;
    const team_work *work = teams->work;
    if (thread == work->plan->shape.threads) {
        return serve_as_sender(teams, error);
    }
    return work->member(work->context, &teams[thread % work->plan->shape.teams], thread, error);
}

static seaheat_status run_in(arena *memory, const seaheat_run_options *run, const team_work *work,
                             pass_totals *totals, seaheat_error *error)
{
    const pass_plan *plan = work->plan;
    team *teams;
    TRY(ALLOCATE(memory, teams, (size_t)plan->shape.teams, error));
    tile_hand hand = {0};
    deal_tiles(run, work, &hand);
    stage progress = {.name = work->name,
                      .total = hand.count * (size_t)plan->step_count * STEP_PROGRESS};
    finished_map finished = {0};
    if (work->log) {
        TRY(journal_begin_pass(work->log, &progress, &finished, error));
    }
    for (int i = 0; i < plan->shape.teams; i++) {
        teams[i] = (team){.work = work,
                          .run = run,
                          .progress = &progress,
                          .finished = &finished,
                          .hand = &hand,
                          .number = i,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .can_work = PTHREAD_COND_INITIALIZER,
                          .can_send = PTHREAD_COND_INITIALIZER};
        TRY(equip_team(&teams[i], memory, error));
    }
    TRY(run_threads(run, &progress, plan->shape.threads + plan->shape.is_relayed, join_team, teams,
                    error));
    /* A rank may now wait long for the others, and has no ticks meanwhile. */
    if (rank_count(run) > 1 && progress.tick) {
        TRY(progress.tick(progress.tick_context, error));
    }
    /* Nothing more is known of finished work. */
    *totals = (pass_totals){.has_values = finished.results};
    for (int i = 0; i < plan->shape.teams; i++) {
        add_totals(totals, &teams[i].totals);
        totals->bytes_sent += teams[i].post ? teams[i].post->bytes_sent : 0;
    }
    return SEAHEAT_OK;
}

seaheat_status run_teams(const seaheat_run_options *run, const team_work *work, pass_totals *totals,
                         seaheat_error *error)
{
    arena memory = {0};
    const seaheat_status status = run_in(&memory, run, work, totals, error);
    arena_free(&memory);
    TRY(status);
    TRY(source_share_damage(work->source, error));
    bool is_spoilt =
        work->source->has_met_damage; /* perhaps by a value on land, in no file's name */
    TRY(ranks_any(run, &is_spoilt, error));
    work->source->has_met_damage = is_spoilt;
    TRY(ranks_any(run, &totals->omits_sea, error));
    return ranks_any(run, &totals->has_values, error);
}

uint64_t bytes_to_read(const day_source *source, const pass_plan *plan)
{
    const tiling *tiles = &plan->tiles;
    const read_list reads = plan->reads;
    const source_facts *facts = source->facts;
    const bool tiles_matter = facts->storage.is_blocked;
    uint64_t bytes = 0;
    for (size_t index = 0; index < (tiles_matter ? tile_count(tiles) : 1); index++) {
        const rectangle tile = tiles_matter ? tile_at(tiles, index) : whole_grid(facts->grid);
        const day_read *last = NULL; /* that fetched something */
        for (const day_read *read = reads.items; read < reads.items + reads.count; read++) {
            if (!last || !source_days_share_blocks(source, last->day, read->day)) {
                const uint64_t fetched = source_bytes_to_read(source, read->day, &tile);
                bytes += fetched;
                last = fetched > 0 ? read : last;
            }
        }
    }
    return bytes;
}
