/* Threads that take tiles through a list of steps together. Each step's tasks go to whichever
 * thread is free, and the next step begins when all of them are done.
 *
 * Ranks are dealt different tiles, or have one team each that relays every tile with the others,
 * or each tile the cells that they hold in memory. */
#ifndef SEAHEAT_PASS_TEAM_H
#define SEAHEAT_PASS_TEAM_H

#include "base/threads.h"
#include "output/finished.h"
#include "pass/relay.h"

typedef struct {
    read_list reads;
    const void *band_work; /* what is to be done in each band of the tile, or NULL */
    /* Either is left out where the results that it serves are all finished. */
    result_set reads_serve;
    result_set bands_serve;
    result_set finishes;
} team_step;

/* What a plan tells its teams. */
typedef struct {
    tiling tiles;
    bool is_relayed;
    const team_step *steps;
    int step_count;
    size_t band_cells;
    size_t row_bytes; /* of each team's ring of days */
    size_t ring_rows;
    int teams;
    int threads; /* in all; thread i belongs to team i % teams */
} team_plan;

typedef struct {
    const void *work; /* the step's */
    int team;
    size_t tile_index;
    size_t band;
    cell_span cells; /* in this rank's part of the tile */
    char *ring;
    const result_set *finished; /* in all of the tile, by earlier runs */
} band_task;

typedef struct team team;

/* Times are summed over the threads. */
typedef struct {
    double read_seconds;
    uint64_t bytes_sent;
} team_totals;

typedef struct {
    const team_plan *plan;
    day_source *source;
    char *ring; /* for one team; NULL to have the rings allocated */
    const finished_map *finished;
    stage *progress;

    /* Runs on each thread: sets up what that needs, and calls serve_team. */
    seaheat_status (*member)(void *context, team *own, int thread, seaheat_error *error);
    /* Is told when a team, all of whose threads then rest, has finished more results. */
    seaheat_status (*record)(void *context, int team, const finished_piece *piece,
                             seaheat_error *error);
    void *context;
} team_work;

/* Collective. Afterwards every rank knows what any has met in the files. */
seaheat_status run_teams(const seaheat_run_options *run, const team_work *work, team_totals *totals,
                         seaheat_error *error);

typedef seaheat_status (*band_handler)(void *worker, const band_task *task, seaheat_error *error);

/* Reads days and handles bands until there are no more. A failure stops all teams. */
seaheat_status serve_team(team *own, band_handler handle, void *worker, seaheat_error *error);

/* What these reads fetch from the files, over all tiles. */
uint64_t bytes_to_read(const day_source *source, const tiling *tiles, read_list reads);

#endif
