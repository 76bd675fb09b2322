/* Carrying out a detection plan: read a batch of days, then mark, track and write it band by band.
 */
#ifndef SEAHEAT_PASS_EVENTS_PIPELINE_H
#define SEAHEAT_PASS_EVENTS_PIPELINE_H

#include "output/journal.h"
#include "pass/events/daily.h"
#include "pass/events/marks.h"
#include "pass/events/plan.h"
#include "pass/events/spill.h"
#include "pass/events/tracking.h"

typedef struct {
    const detection *job;
    const detection_plan *plan;
    day_source *source;
    const curve_source *curves;
    const instruction_set *isa;
    journal *log; /* which is told of every tile and its events; NULL in a trial */
    /* Each is NULL where that output is not wanted. */
    spill *events;
    const sink *annual;
    const sink *daily;
} detection_pipeline;

/* Times are summed over the threads. */
typedef struct {
    team_totals teams;
    double curve_seconds;
    double compute_seconds;
    double write_seconds;

    bool has_values; /* whether a cell has both a value and a threshold on a day of the period */
    day_span reach;  /* of the period, and of the events that this run found in it */
} detection_totals;

/* Each stage plans for nearly all of the memory, so none may find the last one's still resident. */
void return_freed_memory(void);

/* Collective. */
seaheat_status run_detection(const detection_pipeline *parts, const seaheat_run_options *run,
                             detection_totals *totals, seaheat_error *error);

#endif
