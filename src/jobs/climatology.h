/* The parts of the climatology job that detection and predictions also need. */
#ifndef SEAHEAT_JOBS_CLIMATOLOGY_H
#define SEAHEAT_JOBS_CLIMATOLOGY_H

#include "jobs/job.h"
#include "kernel/slab.h"
#include "pass/curves/time_estimate.h"

/* Adds a cf file to `place` for another job, and commits nothing. That one's source is prepared for
 * at least the days that it takes, and the baseline is settled. A dry run needs no place. */
seaheat_status stage_climatology(const job_state *owner,
                                 const seaheat_climatology_options *settings,
                                 const seaheat_run_options *run, staging *place,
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
