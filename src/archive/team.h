/* Threads that take tiles through a list of steps together. Each step's tasks go to whichever
 * thread is free, and the next step begins when all of them are done. */
#ifndef SEAHEAT_ARCHIVE_TEAM_H
#define SEAHEAT_ARCHIVE_TEAM_H

#include <pthread.h>

#include "archive/archive.h"
#include "base/threads.h"

typedef struct {
    int day;    /* one that no archive has, to make it missing */
    size_t row; /* in the team's ring */
} day_read;

typedef struct {
    const day_read *reads; /* in date order */
    size_t read_count;
    const void *band_work; /* what is to be done in each band of the tile, or NULL */
} team_step;

/* What all teams share. */
typedef struct {
    const archive *source;
    const tiling *tiles;
    const team_step *steps;
    int step_count;
    size_t band_cells;
    int team_size;
    stage progress; /* counts steps of tiles */
    atomic_size_t next_tile;
} team_work;

typedef struct {
    size_t tile_index;
    rectangle tile;
    const day_read *reads; /* days to read, or */
    size_t read_count;
    const void *band_work; /* work in one band */
    size_t band;
    cell_span cells;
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

/* What these reads fetch from the files, over all tiles. */
uint64_t bytes_to_read(const archive *source, const tiling *tiles, const day_read *reads,
                       size_t count);

#endif
