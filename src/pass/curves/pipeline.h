/* Carrying out a plan: read a tile's days, reduce its bands, finish their curves, write them. */
#ifndef SEAHEAT_PASS_CURVES_PIPELINE_H
#define SEAHEAT_PASS_CURVES_PIPELINE_H

#include "backend/cpu/isa.h"
#include "output/journal.h"
#include "pass/curves/plan.h"
#include "product/curves.h"

typedef struct {
    const plan *plan;
    const agenda *slots;
    const reduction *job;
    day_source *source;
    engine *backend;
    const instruction_set *isa;
    const sink *result;
    journal *log;
} pipeline;

/* Times are summed over the threads. */
typedef struct {
    team_totals teams;
    double finish_seconds;
    double write_seconds;
    bool has_values; /* whether any cell of any written slot has a mean */
} pipeline_totals;

/* Collective. */
seaheat_status run_pipeline(const pipeline *parts, const seaheat_run_options *run,
                            pipeline_totals *totals, seaheat_error *error);

#endif
