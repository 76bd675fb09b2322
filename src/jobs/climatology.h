/* The parts of the climatology job that detection and predictions also need. */
#ifndef SEAHEAT_JOBS_CLIMATOLOGY_H
#define SEAHEAT_JOBS_CLIMATOLOGY_H

#include "kernel/slab.h"
#include "output/journal.h"
#include "pass/curves/price.h"
#include "source/source.h"

/* Adds a cf file to `place`, and commits nothing. The archive is prepared for at least the days
 * that it takes, and the baseline is settled. A dry run needs no place, and no open journal. */
seaheat_status stage_climatology(day_source *source, const seaheat_climatology_options *settings,
                                 const seaheat_run_options *run, staging *place, journal *log,
                                 seaheat_report *report, seaheat_error *error);

typedef struct {
    plan_work work;
    reduction reduction;
    bool is_blocked; /* the input's storage */
    seaheat_output_options output;
} job_outline;

/* seaheat_climatology, which also outlines the job that it did or would do. */
seaheat_status outline_climatology(const seaheat_input_options *input,
                                   const seaheat_climatology_options *options,
                                   const seaheat_output_options *output,
                                   const seaheat_run_options *run, seaheat_report *report,
                                   job_outline *outline, seaheat_error *error);

#endif
