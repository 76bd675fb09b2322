/* The pass that detects events. A team takes one tile at a time through the searched days, in
 * batches: it reads a batch into its ring, and then marks, tracks and writes it band by band. A
 * band reads its curves afresh for each batch, so the climatology need not be in memory, and
 * batches of several years make that cheap. */
#ifndef SEAHEAT_PASS_EVENTS_PASS_H
#define SEAHEAT_PASS_EVENTS_PASS_H

#include "pass/events/band.h"
#include "pass/events/results/results.h"
#include "pass/team.h"

enum {
    /* What the libraries keep from making a climatology and defining the outputs. */
    LIBRARY_BYTES = 6 << 20
};

typedef struct {
    /* To plan it. */
    const detection *job;
    day_source *source; /* prepared */
    const seaheat_run_options *run;
    const curve_source *curves;
    int parts; /* the seaheat_parts that are wanted */

    pass_plan plan; /* whose work on bands is the day_span of a batch */
    const day_place *places;

    /* To run it. A trial has no parts, and needs only the first of these. */
    const instruction_set *isa;
    detection_results *results;
    journal *log; /* which is told of every tile and its events; may be NULL */
} event_pass;

typedef struct {
    pass_totals pass; /* it has values if a cell has one and a threshold on a day of the period */
    uint64_t events;  /* that this run has found on this rank */
    day_span reach;   /* of the period, and of the events that this run found in it */
} detection_totals;

/* Both are collective. The memory must also hold the copying of saved curves before the pass, and
 * the writing of files after it. */
seaheat_status plan_detection(event_pass *self, arena *memory, seaheat_error *error);
seaheat_status run_detection(const event_pass *self, detection_totals *totals,
                             seaheat_error *error);

/* ---- For the files of this folder ---- */

static inline const char *detection_name(const event_pass *self)
{
    return self->parts ? "detection" : "following events";
}

/* In resident.c: the same pass for a source on a device. */
seaheat_status plan_resident_detection(event_pass *self, arena *memory, seaheat_error *error);
seaheat_status run_resident_detection(const event_pass *self, detection_totals *totals,
                                      seaheat_error *error);

#endif
