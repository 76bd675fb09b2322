#include "climatology/team.h"

#include "base/numbers.h"

enum {
    TASKS_PER_THREAD = 32 /* in a step: enough to end together, and few enough to be cheap */
};

void team_start(team *self, team_work *work)
{
    *self = (team){.work = work, .tile_index = work->next_tile++};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->step_ended, NULL);
}

void team_end(team *self)
{
    pthread_cond_destroy(&self->step_ended);
    pthread_mutex_destroy(&self->lock);
}

static void take_reads(team *self, const plan_step *step, team_task *task)
{
    const plan_shape *shape = &self->work->plan->shape;
    const size_t tasks = TASKS_PER_THREAD * (size_t)(shape->threads / shape->teams);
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
    const plan *course = self->work->plan;
    const plan_step *step = &course->steps[self->step];
    *task = (team_task){self->tile_index, tile_at(&course->tiles, self->tile_index), .reads = NULL};
    const size_t bands =
        step->reduces ? divide_up(rectangle_cells(&task->tile), course->shape.band_cells) : 0;
    /* Reads and bands alternate, so that reading, computing and writing overlap. */
    if (self->bands_taken < bands &&
        self->bands_taken * step->read_count <= self->reads_taken * bands) {
        task->reduces = step->reduces;
        task->band = self->bands_taken++;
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
    if (++self->step == self->work->plan->step_count) {
        self->step = 0;
        self->tile_index = self->work->next_tile++;
    }
}

bool team_take(team *self, team_task *task)
{
    const team_work *work = self->work;
    bool has_task = false;
    pthread_mutex_lock(&self->lock);
    while (!has_task && !work->progress.stopping &&
           self->tile_index < tile_count(&work->plan->tiles)) {
        has_task = take_from_step(self, task);
        if (has_task) {
            self->tasks_running++;
        } else if (self->tasks_running == 0) {
            begin_next_step(self);
        } else {
            pthread_cond_wait(&self->step_ended, &self->lock);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return has_task;
}

void team_finish(team *self, bool succeeded)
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
