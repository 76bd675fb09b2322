/* Threads that take tiles through a plan's steps together. Each step's tasks go to whichever thread
 * is free, and the next step begins when all of them are done. */
#ifndef SEAHEAT_CLIMATOLOGY_TEAM_H
#define SEAHEAT_CLIMATOLOGY_TEAM_H

#include <pthread.h>

#include "base/threads.h"
#include "climatology/plan.h"

/* What all teams share. */
typedef struct {
    const plan *plan;
    const archive *source;
    stage progress; /* counts steps of tiles */
    atomic_size_t next_tile;
} team_work;

typedef struct {
    size_t tile_index;
    rectangle tile;
    const day_read *reads; /* days to read, or */
    size_t read_count;
    const batch *reduces; /* a batch to reduce in one band */
    size_t band;
} team_task;

typedef struct {
    team_work *work;
    pthread_mutex_t lock;
    pthread_cond_t step_ended;
    size_t tile_index;
    int step;
    size_t reads_taken;
    size_t bands_taken;
    int tasks_running;
} team;

void team_start(team *self, team_work *work);
void team_end(team *self);

/* Waits for a task. False when there are no more, or the work is stopping. */
bool team_take(team *self, team_task *task);

/* Ends a task that was taken. A failure stops all teams. */
void team_finish(team *self, bool succeeded);

#endif
