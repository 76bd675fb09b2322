/* What predictions need of the climatology job. */
#ifndef SEAHEAT_JOBS_CLIMATOLOGY_H
#define SEAHEAT_JOBS_CLIMATOLOGY_H

#include "kernel/slab.h"
#include "pass/curves/time_estimate.h"
#include "pass/plan.h"

typedef struct {
    plan_work work; /* unless cards inflate */
    plan_shape shape;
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
