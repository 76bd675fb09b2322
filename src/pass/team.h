/* The scheduler of every pass. Threads take tiles through a plan's steps together. Each step's
 * tasks go to whichever thread is free, and the next step begins when all of them are done.
 *
 * Ranks are dealt different tiles, or have one team each that relays every tile with the others. */
#ifndef SEAHEAT_PASS_TEAM_H
#define SEAHEAT_PASS_TEAM_H

#include "output/journal.h"
#include "pass/plan.h"

/* Times are summed over the threads. */
typedef struct {
    double read_seconds;
    double compute_seconds;
    double write_seconds;
    uint64_t bytes_sent;
    bool has_values; /* whether the result has any */
    bool omits_sea;  /* a cell has values, but lacks the area or the maximum that they need */
} pass_totals;

typedef struct {
    const void *work; /* the step's */
    bool is_lone;
    int team;
    size_t tile_index;
    size_t band;
    cell_span cells;  /* in this rank's part of the tile, with any land */
    size_t sea_cells; /* which the ring has, after those of the bands before */
    char *ring;
    const finished_map *finished;       /* by earlier runs */
    const result_set *finished_in_tile; /* the same, in all of its cells */
    const stage *progress;
    pass_totals *totals; /* the thread's own, to add to */
} band_task;

/* The first strip of a band in its team's cube. */
static inline day_rows band_in_cube(const day_source *source, const plan_shape *shape,
                                    const band_task *task)
{
    const size_t width = sample_bytes(source->facts->encoding.type);
    const day_rows first = {task->ring, STRIP_CELLS * width, BLOCK_DAYS * shape->row_bytes};
    return later_strip(first, task->band * shape->band_cells / STRIP_CELLS);
}

/* Some days of a step, for a ring that is not on the host. */
typedef struct {
    const team_step *step;
    read_list reads;
    const rectangle *tile;
    size_t sea_cells;
    const day_ring *ring;
    source_reader *reader;
    char *day; /* room for one of the tile */
} read_task;

typedef struct team team;

typedef struct {
    const char *name; /* as the progress callback gives it */
    const pass_plan *plan;
    day_source *source;
    const instruction_set *isa;
    journal *log; /* which has the finished work, and is told of more; may be NULL */

    /* Runs on each thread: sets up what that needs, and calls serve_team. */
    seaheat_status (*member)(void *context, team *own, int thread, seaheat_error *error);

    /* For a plan on cards. It gets what the thread gave serve_team. */
    seaheat_status (*read)(void *worker, const read_task *task, seaheat_error *error);

    /* May be NULL. Completes the journal's entry when a team, all of whose threads then rest, has
     * finished more results. */
    void (*record)(void *context, int team, journal_entry *entry);
    void *context;
} team_work;

/* Collective. Afterwards every rank knows what any has met in the files, and whether any has
 * values. */
seaheat_status run_teams(const seaheat_run_options *run, const team_work *work, pass_totals *totals,
                         seaheat_error *error);

typedef seaheat_status (*band_handler)(void *worker, const band_task *task, seaheat_error *error);

/* Reads days and handles bands until there are no more. A failure stops all teams. */
seaheat_status serve_team(team *own, band_handler handle, void *worker, seaheat_error *error);

/* What the plan's reads fetch from files, over all tiles. */
uint64_t bytes_to_read(const day_source *source, const pass_plan *plan);

#endif
