/* The runs of a saved daily result, whose two variables are each a source. */
#ifndef SEAHEAT_PASS_SPACE_DAILY_RUNS_H
#define SEAHEAT_PASS_SPACE_DAILY_RUNS_H

#include "pass/space/runs.h"
#include "product/daily.h"

typedef struct {
    const detection *search;
    day_source *sources[DAILY_VARIABLES]; /* prepared */
    bool takes_calm_cells;
} daily_runs;

run_source runs_of_daily(const daily_runs *self);

#endif
