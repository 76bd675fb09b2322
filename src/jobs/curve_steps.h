/* The steps of a climatology, whether of files, of an array or on the way to detection. */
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

/* Adds a cf file to `place` for another job, and commits nothing. That one's source is prepared for
 * at least the days that it takes, and the baseline is settled. A dry run needs no place. */
seaheat_status make_curves_for(const job_state *owner, const seaheat_climatology_options *settings,
                               const seaheat_run_options *run, staging *place,
                               seaheat_report *report, seaheat_error *error);

#endif
