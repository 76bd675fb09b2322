/* Handing out a team's tasks. */
#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/team_state.h"

enum {
    TASKS_PER_THREAD = 64 /* in a step: enough to end together, and few enough to be cheap */
};

static void begin_round(team *self, size_t round)
{
    const read_list all = current_step(self)->reads;
    self->at.round = round;
    self->at.slice = self->post ? relay_slice(self->post, all, round, own_rank(self->run)) : all;
    self->at.reads_taken = 0;
}

/* What is made after a file has proved damaged would lack that file only in part. It must neither
 * count as finished nor overwrite what is, so the team only reads on, to find any further damage.
 */
static bool has_met_damage(const team *self)
{
    return self->work->source->has_met_damage || (self->post && self->post->met_damage);
}

static void begin_step(team *self, int number)
{
    self->step = number;
    self->at = (step_state){0};
    const team_step *step = current_step(self);
    const bool is_due = step->band_work && !has_results(&self->finished_before, &step->bands_serve);
    if (is_due && step->is_lone) {
        self->at.bands = 1;
    } else if (is_due && !has_met_damage(self)) {
        /* Land has results too. */
        self->at.bands = size_max(divide_up(self->sea_cells, self->work->plan->shape.band_cells),
                                  rectangle_cells(&self->part.area) > 0);
    }
    if (step->reads.count > 0 && !has_results(&self->finished_before, &step->reads_serve)) {
        self->at.rounds = self->post ? relay_rounds(self->post, step->reads) : 1;
        begin_round(self, 0);
    }
}

void take_tile(team *self)
{
    const pass_plan *plan = self->work->plan;
    const size_t turn = self->hand->taken++;
    self->has_tile = turn < self->hand->count;
    if (!self->has_tile) {
        return;
    }
    self->tile_index = self->hand->first + turn * self->hand->stride;
    self->tile = tile_at(&plan->tiles, self->tile_index);
    self->finished_before = finished_in(self->finished, &self->tile);
    self->part = (finished_piece){self->post ? relay_turn_to(self->post, &self->tile) : self->tile,
                                  self->finished_before};
    self->sea_cells = count_sea(&plan->sea, &self->part.area);
    begin_step(self, 0);
}

static seaheat_status record_step(team *self, seaheat_error *error)
{
    const team_work *work = self->work;
    const result_set *finished = &current_step(self)->finishes;
    if (has_results(&self->part.results, finished) || rectangle_cells(&self->part.area) == 0 ||
        has_met_damage(self)) {
        return SEAHEAT_OK;
    }
    add_results(&self->part.results, finished);
    journal_entry entry = {.piece = self->part};
    if (work->record) {
        work->record(work->context, self->number, &entry);
    }
    return work->log ? journal_record(work->log, entry, error) : SEAHEAT_OK;
}

static seaheat_status end_step(team *self, seaheat_error *error)
{
    TRY(record_step(self, error));
    self->progress->done += STEP_PROGRESS - self->at.progress;
    if (self->step + 1 < self->work->plan->step_count) {
        begin_step(self, self->step + 1);
    } else {
        take_tile(self);
    }
    return SEAHEAT_OK;
}

static team_task take_reads(team *self)
{
    const day_source *source = self->work->source;
    step_state *at = &self->at;

    /* Filling gaps reads past both ends of every task. */
    const bool fills = source->filled_days > 0;
    const size_t tasks = (fills ? 1 : TASKS_PER_THREAD) * team_size(self);
    const size_t first = at->reads_taken;
    size_t days = divide_up(at->slice.count, tasks);
    /* Threads that share a cube's block would each clear its pages as they first touch them. */
    if (self->ring.is_cube && self->ring.samples && days >= BLOCK_DAYS / 4) {
        days = size_max(days / BLOCK_DAYS, 1) * BLOCK_DAYS;
    }
    const size_t end = cut_between_blocks(source, at->slice, first + days, SIZE_MAX);
    at->reads_taken = end;
    at->reading[at->round % RELAY_ROUNDS]++;
    return (team_task){TASK_READ, at->round, at->slice, first, end - first};
}

static bool can_send(const team *self)
{
    const step_state *at = &self->at;
    const bool is_handed_out = at->rounds_sent < at->round || at->reads_taken == at->slice.count;
    return self->post && at->rounds_sent < at->rounds && at->rounds_sent <= at->round &&
           is_handed_out && at->reading[at->rounds_sent % RELAY_ROUNDS] == 0;
}

/* Reads and bands alternate, so that reading, computing and writing overlap. */
static bool is_band_due(const step_state *at)
{
    const size_t each = at->slice.count;
    return at->bands_taken < at->bands &&
           (at->reads_taken == each || at->bands_taken * at->rounds * each <=
                                           (at->round * each + at->reads_taken) * at->bands);
}

static team_task take_work(team *self)
{
    step_state *at = &self->at;
    while (at->reads_taken == at->slice.count && at->round + 1 < at->rounds &&
           at->round + 1 < at->rounds_sent + RELAY_ROUNDS) {
        begin_round(self, at->round + 1);
    }
    if (is_band_due(at)) {
        return (team_task){TASK_BAND, .first = at->bands_taken++};
    }
    return at->reads_taken < at->slice.count ? take_reads(self) : (team_task){.kind = TASK_NONE};
}

/* By the reads or the bands that are begun, whichever lag. */
static void tell_progress(team *self)
{
    step_state *at = &self->at;
    size_t progress = at->bands > 0 ? at->bands_taken * STEP_PROGRESS / (at->bands + 1) : SIZE_MAX;
    if (at->rounds > 0) {
        const size_t in_round = at->reads_taken * STEP_PROGRESS / (at->slice.count + 1);
        progress = size_min(progress, (at->round * STEP_PROGRESS + in_round) / at->rounds);
    }
    self->progress->done += progress - at->progress;
    at->progress = progress;
}

static bool is_step_over(const team *self)
{
    const step_state *at = &self->at;
    return self->tasks_running == 0 && at->bands_taken == at->bands &&
           (self->post ? at->rounds_sent == at->rounds : at->reads_taken == at->slice.count);
}

seaheat_status take_task(team *self, bool is_sender, team_task *task, seaheat_error *error)
{
    stage *progress = self->progress;
    seaheat_status status = SEAHEAT_OK;
    task->kind = TASK_NONE;
    pthread_mutex_lock(&self->lock);
    while (task->kind == TASK_NONE && !progress->stopping && self->has_tile) {
        if (!is_sender) {
            *task = take_work(self);
        }
        if (can_send(self) && is_sender) {
            *task = (team_task){TASK_SEND, .round = self->at.rounds_sent};
        } else if (can_send(self)) {
            pthread_cond_signal(&self->can_send);
        }
        if (task->kind != TASK_NONE) {
            self->tasks_running++;
            tell_progress(self);
        } else if (is_step_over(self)) {
            status = end_step(self, error);
            pthread_cond_broadcast(&self->can_work);
            pthread_cond_signal(&self->can_send);
        } else {
            /* Not for long, since nobody tells it that the work is stopping. */
            const struct timespec deadline = next_tick();
            pthread_cond_timedwait(is_sender ? &self->can_send : &self->can_work, &self->lock,
                                   &deadline);
        }
        if (status != SEAHEAT_OK) {
            progress->stopping = true;
        }
    }
    pthread_mutex_unlock(&self->lock);
    return status;
}

void finish_task(team *self, const team_task *task, bool succeeded)
{
    pthread_mutex_lock(&self->lock);
    if (!succeeded) {
        self->progress->stopping = true;
    }
    self->tasks_running--;
    if (task->kind == TASK_READ) {
        self->at.reading[task->round % RELAY_ROUNDS]--;
    } else if (task->kind == TASK_SEND) {
        self->at.rounds_sent++;
        pthread_cond_broadcast(&self->can_work);
    }
    pthread_mutex_unlock(&self->lock);
}
