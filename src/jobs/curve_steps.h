/* The steps of a climatology, whether of files or of an array. */
#ifndef SEAHEAT_JOBS_CURVE_STEPS_H
#define SEAHEAT_JOBS_CURVE_STEPS_H

#include "jobs/job.h"
#include "pass/curves/pass.h"
#include "product/curves.h"

typedef struct {
    job_state base;
    const seaheat_climatology_options *asked_settings;
    seaheat_climatology_options settings;

    curve_contents contents;
    sink curves;
    arena memory;
    curve_pass pass;
    pass_totals totals;
} curve_job;

seaheat_status survey_for_curves(job_state *base, seaheat_error *error);
seaheat_status attempt_curves(job_state *base, seaheat_error *error);
seaheat_status open_curves_in_files(job_state *base, seaheat_error *error);
seaheat_status finish_curves(job_state *base, seaheat_error *error);
void report_curves(job_state *base);
void close_curves(job_state *base);

#endif
