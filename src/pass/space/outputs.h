/* Writing coverage, tracks, objects and labels, to their files or to the caller's memory. */
#ifndef SEAHEAT_PASS_SPACE_OUTPUTS_H
#define SEAHEAT_PASS_SPACE_OUTPUTS_H

#include "pass/events/destinations.h"
#include "pass/space/coverage.h"
#include "pass/space/runs.h"
#include "product/array_results.h"

typedef struct {
    const detection *search;
    int parts;
    const seaheat_run_options *run;
    const destinations *places;
    array_results *found; /* in their place, for an array */
} space_outputs;

/* Both are collective. Only the leader's sums and runs count. */
seaheat_status write_coverage(const space_outputs *self, const coverage *sums,
                              seaheat_error *error);
seaheat_status write_tracking(const space_outputs *self, run_source runs, seaheat_report *report,
                              seaheat_error *error);

#endif
