/* Where the results of detection go: to files or, for a job without output options, to memory. */
#ifndef SEAHEAT_PASS_EVENTS_RESULTS_H
#define SEAHEAT_PASS_EVENTS_RESULTS_H

#include "output/scratch/spool.h"
#include "pass/events/destinations.h"
#include "pass/space/coverage.h"
#include "pass/space/run_store.h"
#include "product/array_results.h"
#include "product/curves.h"

/* Starts as {0}. */
typedef struct {
    const sink *annual; /* each of these is open if that part is wanted */
    const sink *daily;
    const sink *latest;
    spool events;
    product_table event_columns;
    coverage cover;
    run_store runs;

    /* For files. */
    destinations places;
    sink annual_files;
    sink daily_files;
    sink latest_files;
    sink curves;

    /* For memory. */
    array_results *found; /* until the caller takes it */
} detection_results;

/* On every rank, and the leader first. */
seaheat_status results_open_files(detection_results *self, const detection *search,
                                  const curve_contents *saved, journal *log, seaheat_error *error);

/* Collective. */
seaheat_status results_finish_files(detection_results *self, const detection *search,
                                    const journal *log, seaheat_error *error);

/* Beside either of the two kinds. */
seaheat_status results_open_space(detection_results *self, const detection *search, int parts,
                                  const seaheat_run_options *run, seaheat_error *error);

seaheat_status results_open_memory(detection_results *self, const detection *search, int parts,
                                   seaheat_error *error);
seaheat_status results_finish_memory(detection_results *self, const detection *search,
                                     uint64_t events, const seaheat_run_options *run,
                                     seaheat_error *error);

/* Collective, after either finish: coverage and tracks. */
seaheat_status results_finish_space(detection_results *self, const detection *search, int parts,
                                    const seaheat_run_options *run, seaheat_report *report,
                                    seaheat_error *error);

void results_close(detection_results *self);

/* Each stage of a job on files plans for nearly all of the memory, so none may find the last one's
 * still resident. */
void return_freed_memory(const detection *search);

#endif
