/* One thread's place on a card, for any pass. It hides whether a band's samples lie in a caller's
 * array or in the team's cube, and brings results to their sinks. */
#ifndef SEAHEAT_PASS_CARD_STATION_H
#define SEAHEAT_PASS_CARD_STATION_H

#include "base/numbers.h"
#include "pass/card/feeder.h"
#include "pass/sea_rows.h"
#include "source/array/checker.h"

#define STATION_BUFFER_BYTES MIB

/* So that a row of doubles fits a buffer. */
#define MOST_BAND_CELLS (STATION_BUFFER_BYTES / sizeof(double))

typedef struct {
    const pass_plan *plan;
    day_source *source;
    workspace place;
    channel link;
    checker check; /* of an array */
    feeder days;   /* of a cube */

    team *own;
    band_handler handle;
    void *worker;

    /* Of the current band. */
    const band_task *task;
    sea_rows rows;  /* with room for two pieces */
    double *counts; /* a row */
    double lap_start;
} station;

typedef struct {
    team_work teams;      /* without its members */
    size_t card_bytes;    /* that each thread allocates */
    bool fetches_nothing; /* and so needs no buffers */
    /* Runs on each thread, with the teams' context: sets up what that needs, and calls
     * serve_station. */
    seaheat_status (*member)(void *context, station *own, int thread, seaheat_error *error);
} card_work;

/* Collective. run_teams, for a plan on cards or for an array on one. */
seaheat_status run_stations(const card_work *work, pass_totals *totals, seaheat_error *error);
seaheat_status serve_station(station *self, band_handler handle, void *worker,
                             seaheat_error *error);

/* What one takes for itself. */
size_t station_card_bytes(const day_source *source, size_t band_cells);
size_t station_host_bytes(size_t band_cells);

/* In the rows of a band on the card. */
static inline size_t station_stride(const station *self)
{
    return self->plan->shape.band_cells;
}

/* Copies the band's samples on some days, each of which is picked by its row. */
int32_t station_row(const station *self, int day);
seaheat_status station_gather(const station *self, const int32_t *picks, size_t rows, void *to,
                              size_t to_stride, seaheat_error *error);

/* Where the band starts in the cube's first row; NULL for an array. */
const char *station_samples(const station *self);

/* Waits for the card, and counts the time since the last such call as computing. */
seaheat_status station_await(station *self, seaheat_error *error);

/* A variable's steps for the band, on the card. */
typedef struct {
    const sink *place;
    int variable;
    const void *values;
    size_t first_step;
    size_t steps;
    bool are_counts;            /* int32, and 0 on land; otherwise doubles */
    const result_set *finished; /* steps to leave out; may be NULL */
    bool *has_values;           /* is set if they have; may be NULL */
} card_rows;

seaheat_status station_write(station *self, const card_rows *rows, seaheat_error *error);

/* Adds the time since the last lap to one of the task's totals. */
void station_lap(station *self, double *seconds);

#endif
