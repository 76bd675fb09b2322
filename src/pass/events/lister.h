/* One thread's events, on their way from their cells to the spool. */
#ifndef SEAHEAT_PASS_EVENTS_LISTER_H
#define SEAHEAT_PASS_EVENTS_LISTER_H

#include "pass/events/pass.h"

/* The events of a team's tile. */
typedef struct {
    atomic_uint_least64_t count;
    uint64_t chain;
} tile_events;

/* What all threads have found. */
typedef struct {
    const event_pass *pass;
    tile_events *tiles; /* for each team */
    day_span *reaches;  /* for each thread */
    atomic_uint_least64_t events;
} event_harvest;

typedef struct {
    const event_harvest *all;
    const band_task *task;
    size_t cell;      /* in the grid */
    bool is_finished; /* that cell, by an earlier run */

    /* Events that follow each other in the table, up to that cell of the grid. */
    event *listed; /* NULL unless they are wanted */
    size_t count;
    size_t end;
    size_t unranked; /* the last of them, once their cell is complete */
    csv_rows text;
} lister;

/* Close it in any case. */
seaheat_status lister_open(lister *self, const event_harvest *all, arena *memory,
                           seaheat_error *error);
void lister_close(lister *self);

/* A band is begun; its cells with events are begun in order, each by its place in the span; a
 * cell's events are listed in any number of parts; and the band is ended. */
void begin_listing(lister *self, const band_task *task);
seaheat_status begin_cell(lister *self, size_t place, size_t events, seaheat_error *error);
void list_events(lister *self, const event *events, size_t count);
seaheat_status end_listing(lister *self, seaheat_error *error);

/* In resident.c: the threads of a pass on cards. */
seaheat_status search_on_cards(const team_work *teams, pass_totals *totals, seaheat_error *error);

#endif
