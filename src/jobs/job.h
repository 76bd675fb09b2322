/* What every job does, from its options to its report. A kind of job gives its own steps, and has
 * this as the first member of its own struct. */
#ifndef SEAHEAT_JOBS_JOB_H
#define SEAHEAT_JOBS_JOB_H

#include "backend/cpu/isa.h"
#include "base/listener.h"
#include "grid/sea_map.h"
#include "output/journal.h"
#include "seaheat_array.h"

typedef struct job_state job_state;
typedef seaheat_status (*job_step)(job_state *self, seaheat_error *error);

/* In their order. All are collective. */
typedef struct {
    job_step import; /* the kind's own options */
    job_step open;   /* stages the outputs, and lists them in `stagings` */
    job_step survey; /* the source, which is open by then, and sets `wanted` */

    /* On the prepared source: opens the journal, plans and, unless it is a dry run, runs the
     * passes. If a file proves damaged on the way, the job is closed, opened and attempted again
     * without it. */
    job_step attempt;
    job_step open_sinks; /* which `attempt` does through open_job_sinks */
    job_step finish;     /* the sinks; not in a dry run */
    void (*report)(job_state *self);
    void (*close)(job_state *self); /* in any case */
} job_steps;

/* As the caller gave them. A job on an array has no ranks, journal or files.
 */
typedef struct {
    const seaheat_run_options *run;
    seaheat_report *report;
    const seaheat_input_options *input;
    const seaheat_output_options *output;
    bool is_on_array;
    const seaheat_array *array;
} job_request;

struct job_state {
    job_request asked;
    const job_steps *steps;
    const char *if_empty; /* the warning for a result without values */

    seaheat_run_options run;
    seaheat_output_options output;
    const instruction_set *isa;

    listener heard;
    journal own_log;
    journal *log; /* that, or NULL on an array */
    double start;
    int attempts; /* so far, this one included */

    day_source *source; /* an array from the start, and files after the outputs */
    day_filter wanted;
    job_stagings stagings;
    bool has_values;
    seaheat_report report;
};

/* `self` comes with its first three members set. */
seaheat_status run_job(job_state *self, seaheat_error *error);

/* The cells that this attempt's pass is to hold. */
seaheat_status find_job_sea(job_state *self, arena *memory, sea_map *sea, seaheat_error *error);

/* The leader first, and not in a dry run. */
seaheat_status open_job_sinks(job_state *self, seaheat_error *error);

#endif
