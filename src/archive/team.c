#include "archive/team.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/numbers.h"

enum {
    PREFETCHED_PER_THREAD = 4,
    TASKS_PER_THREAD = 32 /* in a step: enough to end together, and few enough to be cheap */
};

struct team {
    team_work *work;
    pthread_mutex_t lock;
    pthread_cond_t step_ended;
    size_t tile_index;
    int step;
    size_t reads_taken;
    size_t bands_taken;
    int tasks_running;
};

static size_t team_size(const team_work *work)
{
    return (size_t)(work->threads / work->teams);
}

static void take_reads(team *self, const team_step *step, team_task *task)
{
    /* Filling gaps reads past both ends of every task. */
    const bool fills = archive_describe(self->work->source)->input->fill_gaps > 0;
    const size_t tasks = (fills ? 1 : TASKS_PER_THREAD) * team_size(self->work);
    size_t end = size_min(self->reads_taken + divide_up(step->read_count, tasks), step->read_count);
    while (end < step->read_count &&
           archive_days_share_blocks(self->work->source, step->reads[end - 1].day,
                                     step->reads[end].day)) {
        end++;
    }
    task->reads = &step->reads[self->reads_taken];
    task->read_count = end - self->reads_taken;
    self->reads_taken = end;
}

/* False if the step has no task left to give. */
static bool take_from_step(team *self, team_task *task)
{
    const team_work *work = self->work;
    const team_step *step = &work->steps[self->step];
    *task = (team_task){self->tile_index, tile_at(work->tiles, self->tile_index), .reads = NULL};
    const size_t bands =
        step->band_work ? divide_up(rectangle_cells(&task->tile), work->band_cells) : 0;
    /* Reads and bands alternate, so that reading, computing and writing overlap. */
    if (self->bands_taken < bands &&
        self->bands_taken * step->read_count <= self->reads_taken * bands) {
        task->band_work = step->band_work;
        task->band = self->bands_taken++;
        const size_t first = task->band * work->band_cells;
        task->cells = (cell_span){task->tile, first,
                                  size_min(work->band_cells, rectangle_cells(&task->tile) - first)};
        return true;
    }
    if (self->reads_taken < step->read_count) {
        take_reads(self, step, task);
        return true;
    }
    return false;
}

static void begin_next_step(team *self)
{
    self->work->progress.done++;
    self->reads_taken = 0;
    self->bands_taken = 0;
    if (++self->step == self->work->step_count) {
        self->step = 0;
        self->tile_index = self->work->next_tile++;
    }
}

/* Has the disk fetch the chunks that later tasks of the step will inflate. Contiguous files are
 * left to the system's own read-ahead, which makes larger requests than a tile's. */
static void prefetch(const team_work *work, const team_step *step, const team_task *task)
{
    const storage_shape *storage = &archive_describe(work->source)->storage;
    if (!task->reads || !storage->is_blocked || storage->block_days > 1) {
        return;
    }
    const size_t first = (size_t)(task->reads - step->reads);
    const size_t lead = PREFETCHED_PER_THREAD * team_size(work);
    const size_t end = size_min(first + task->read_count + lead, step->read_count);
    for (size_t i = first == 0 ? 1 : first + lead; i < end; i++) {
        archive_prefetch(work->source, step->reads[i].day, &task->tile);
    }
}

/* Waits for a task. False when there are no more, or the work is stopping. */
static bool take_task(team *self, team_task *task)
{
    const team_work *work = self->work;
    bool has_task = false;
    pthread_mutex_lock(&self->lock);
    while (!has_task && !work->progress.stopping && self->tile_index < tile_count(work->tiles)) {
        has_task = take_from_step(self, task);
        if (has_task) {
            self->tasks_running++;
        } else if (self->tasks_running == 0) {
            begin_next_step(self);
        } else {
            pthread_cond_wait(&self->step_ended, &self->lock);
        }
    }
    const team_step *step = &work->steps[self->step];
    pthread_mutex_unlock(&self->lock);
    if (has_task) {
        prefetch(work, step, task);
    }
    return has_task;
}

static void finish_task(team *self, bool succeeded)
{
    pthread_mutex_lock(&self->lock);
    if (!succeeded) {
        self->work->progress.stopping = true;
    }
    if (--self->tasks_running == 0) {
        pthread_cond_broadcast(&self->step_ended);
    }
    pthread_mutex_unlock(&self->lock);
}

seaheat_status serve_team(team *own, task_handler handle, void *worker, seaheat_error *error)
{
    team_task task;
    while (take_task(own, &task)) {
        const seaheat_status status = handle(worker, &task, error);
        finish_task(own, status == SEAHEAT_OK);
        TRY(status);
    }
    return SEAHEAT_OK;
}

typedef struct {
    team *teams;
    team_member member;
    void *context;
} league;

static seaheat_status join_team(void *context, int thread, seaheat_error *error)
{
    const league *all = context;
    return all->member(all->context, &all->teams[thread % all->teams->work->teams], thread, error);
}

seaheat_status run_teams(const seaheat_run_options *run, team_work *work, team_member member,
                         void *context, seaheat_error *error)
{
    league all = {calloc((size_t)work->teams, sizeof(team)), member, context};
    if (!all.teams) {
        return OUT_OF_MEMORY(error);
    }
    work->progress.total = tile_count(work->tiles) * (size_t)work->step_count;
    for (team *next = all.teams; next < all.teams + work->teams; next++) {
        *next = (team){.work = work, .tile_index = work->next_tile++};
        pthread_mutex_init(&next->lock, NULL);
        pthread_cond_init(&next->step_ended, NULL);
    }
    const seaheat_status status =
        run_threads(run, &work->progress, work->threads, join_team, &all, error);
    for (team *next = all.teams; next < all.teams + work->teams; next++) {
        pthread_cond_destroy(&next->step_ended);
        pthread_mutex_destroy(&next->lock);
    }
    free(all.teams);
    return status;
}

uint64_t bytes_to_read(const archive *source, const tiling *tiles, const day_read *reads,
                       size_t count)
{
    const archive_facts *facts = archive_describe(source);
    const bool tiles_matter = facts->storage.is_blocked;
    uint64_t bytes = 0;
    for (size_t index = 0; index < (tiles_matter ? tile_count(tiles) : 1); index++) {
        const rectangle tile = tiles_matter ? tile_at(tiles, index) : whole_grid(facts->grid);
        const day_read *last = NULL; /* that fetched something */
        for (const day_read *read = reads; read < reads + count; read++) {
            if (!last || !archive_days_share_blocks(source, last->day, read->day)) {
                const uint64_t fetched = archive_bytes_to_read(source, read->day, &tile);
                bytes += fetched;
                last = fetched > 0 ? read : last;
            }
        }
    }
    return bytes;
}
