/* One thread's part in an update: in place of the kernel's sums, it takes each cell from the last
 * restart point to the next, notes how it stands there, and takes it on to the record's end. */
#ifndef SEAHEAT_PASS_UPDATE_CARRIER_H
#define SEAHEAT_PASS_UPDATE_CARRIER_H

#include "pass/events/pass.h"

/* Starts as {0}. */
typedef struct {
    const event_pass *pass;
    int thread;
    char *record;        /* room for the largest */
    year_tally *tallies; /* of the cell */
    /* For the next state: the cells that are not yet put aside, and room for their piece. */
    cell_past *cells;
    size_t cell_count;
    char *piece;
    size_t record_bytes;
} carrier;

/* 0 unless the pass is an update. */
size_t carrier_bytes(const event_pass *pass);
seaheat_status carrier_open(carrier *self, const event_pass *pass, int thread, arena *memory,
                            seaheat_error *error);

typedef struct {
    const band *strip; /* marked */
    size_t cell;       /* in it */
    size_t number;     /* in the grid */
    const annual_work *years;
    found_events *found; /* whose first lane gets all of the cell's events */
    double *latest;      /* as describe_latest has left them; or NULL */
    size_t latest_stride;
} carried_cell;

seaheat_status carry_cell(carrier *self, const carried_cell *own, seaheat_error *error);

/* After its last band. */
seaheat_status end_carrying(carrier *self, seaheat_error *error);

#endif
