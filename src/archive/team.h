/* Threads that take tiles through a list of steps together. Each step's tasks go to whichever
 * thread is free, and the next step begins when all of them are done. */
#ifndef SEAHEAT_ARCHIVE_TEAM_H
#define SEAHEAT_ARCHIVE_TEAM_H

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
    int teams;
    int threads;    /* in all; thread i belongs to team i % teams */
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

typedef struct team team;

typedef seaheat_status (*team_member)(void *context, team *own, int thread, seaheat_error *error);
typedef seaheat_status (*task_handler)(void *worker, const team_task *task, seaheat_error *error);

/* Runs `member` on each thread. It sets up what the thread needs, and calls serve_team. */
seaheat_status run_teams(const seaheat_run_options *run, team_work *work, team_member member,
                         void *context, seaheat_error *error);

/* Handles tasks until there are no more. A failure stops all teams. */
seaheat_status serve_team(team *own, task_handler handle, void *worker, seaheat_error *error);

/* What these reads fetch from the files, over all tiles. */
uint64_t bytes_to_read(const archive *source, const tiling *tiles, const day_read *reads,
                       size_t count);

#endif
