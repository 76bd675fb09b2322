/* Where the results of detection go: to files or, for a job without output options, to memory. */
#ifndef SEAHEAT_PASS_EVENTS_RESULTS_RESULTS_H
#define SEAHEAT_PASS_EVENTS_RESULTS_RESULTS_H

#include "output/journal.h"
#include "pass/events/results/destinations.h"
#include "pass/events/results/spill.h"
#include "pass/events/results/tile_lists.h"
#include "pass/plan.h"

/* Starts as {0}. */
typedef struct {
    const sink *annual; /* either of these is open if that part is wanted */
    const sink *daily;

    /* For files. */
    destinations places;
    spill spilled;
    sink annual_files;
    sink daily_files;

    /* For memory. */
    array_results *found; /* until the caller takes it */
    tile_lists lists;
} detection_results;

/* On every rank, and the leader first. `author` is the journal's. */
seaheat_status results_open_files(detection_results *self, const detection *job, uint32_t author,
                                  seaheat_error *error);

/* Collective. `tiles` are those of all ranks and runs. */
seaheat_status results_finish_files(detection_results *self, const detection *job, entry_list tiles,
                                    const seaheat_run_options *run, seaheat_error *error);

seaheat_status results_open_memory(detection_results *self, const detection *job, int parts,
                                   const pass_plan *plan, seaheat_error *error);
seaheat_status results_finish_memory(detection_results *self, const detection *job, uint64_t events,
                                     const seaheat_run_options *run, seaheat_error *error);

void results_close(detection_results *self);

/* Each stage of a job on files plans for nearly all of the memory, so none may find the last one's
 * still resident. */
void return_freed_memory(const detection *job);

#endif
