/* Setting teams up, and carrying out their tasks. */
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
    if (!storage->is_blocked || storage->block_days > 1) {
        return;
    }
    const size_t lead = PREFETCHED_PER_THREAD * team_size(self);
    const size_t end = size_min(task->first + task->count + lead, task->slice.count);
    for (size_t i = task->first == 0 ? 1 : task->first + lead; i < end; i++) {
        source_prefetch(source, task->slice.items[i].day, &self->tile);
    }
}

static seaheat_status read_days(const team *self, source_reader *reader, const team_task *task,
                                seaheat_error *error)
{
    prefetch(self, task);
    for (size_t i = task->first; i < task->first + task->count; i++) {
        const day_read *read = &task->slice.items[i];
        TRY(self->post ? relay_read(self->post, reader, &self->tile, task->round, i, read, error)
                       : source_read(reader, read->day, &self->tile,
                                     self->ring.samples + read->row * self->ring.row_bytes, error));
    }
    return SEAHEAT_OK;
}

static band_task describe_band(const team *self, size_t band, pass_totals *totals)
{
    const size_t most = self->work->plan->shape.band_cells;
    const rectangle *part = &self->part.area;
    return (band_task){
        .work = current_step(self)->band_work,
        .team = self->number,
        .tile_index = self->tile_index,
        .band = band,
        .cells = {*part, band * most, size_min(most, rectangle_cells(part) - band * most)},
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
}

static seaheat_status serve_with(team *self, source_reader *reader, band_handler handle,
                                 void *worker, seaheat_error *error)
{
    pass_totals totals = {0};
    team_task task;
    TRY(take_task(self, false, &task, error));
    while (task.kind != TASK_NONE) {
        seaheat_status status;
        if (task.kind == TASK_READ) {
            const double start = seconds_now();
            status = read_days(self, reader, &task, error);
            totals.read_seconds += seconds_now() - start;
        } else {
            const band_task band = describe_band(self, task.first, &totals);
            status = handle(worker, &band, error);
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
            relay_send(self->post, &self->tile, current_step(self)->reads, task.round, error);
        finish_task(self, &task, status == SEAHEAT_OK);
        TRY(status);
        TRY(take_task(self, true, &task, error));
    }
    return SEAHEAT_OK;
}

seaheat_status serve_team(team *own, band_handler handle, void *worker, seaheat_error *error)
{
    const team_work *work = own->work;
    if (work->plan->reads.count == 0) {
        return serve_with(own, NULL, handle, worker, error);
    }
    source_reader *reader = source_open_reader(work->source, work->plan->tiles.longest);
    const seaheat_status status =
        reader ? serve_with(own, reader, handle, worker, error) : OUT_OF_MEMORY(error);
    source_close_reader(reader);
    return status;
}

/* A node has one stretch of the tiles, so that what it reads ahead is its own. Its ranks take them
 * in turn, which evens out the land. The leader always has the first. */
static void deal_tiles(const seaheat_run_options *run, const team_work *work, tile_hand *hand)
{
    const size_t tiles = tile_count(&work->plan->tiles);
    const bool takes_all =
        work->plan->shape.is_relayed || work->source->facts->storage.is_in_memory;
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
    const size_t bytes = shape->ring_rows * shape->row_bytes;
    self->ring = (day_ring){bytes > 0 ? arena_pages(memory, bytes) : work->ring, shape->row_bytes};
    self->post = shape->is_relayed ? arena_array(memory, 1, sizeof *self->post) : NULL;
    if ((bytes > 0 && !self->ring.samples) || (shape->is_relayed && !self->post)) {
        return refuse_allocation((size_t)shape->teams * bytes, error);
    }
    if (self->post) {
        TRY(relay_create(self->post, work->source, self->run, tile_capacity(&work->plan->tiles),
                         shape->threads, self->ring, memory, error));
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
    team *teams = arena_array(memory, (size_t)plan->shape.teams, sizeof *teams);
    if (!teams) {
        return OUT_OF_MEMORY(error);
    }
    tile_hand hand = {0};
    deal_tiles(run, work, &hand);
    stage progress = {.name = work->name, .total = hand.count * (size_t)plan->step_count};
    finished_map finished = {0};
    if (work->log) {
        TRY(journal_begin_pass(work->log, work->pass, &progress, &finished, error));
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
