/* The one model of a job's time. Plans are compared at rough costs, and a prediction takes the
 * costs that were measured. docs/probe.md states it. */
#ifndef SEAHEAT_PASS_CURVES_TIME_ESTIMATE_H
#define SEAHEAT_PASS_CURVES_TIME_ESTIMATE_H

#include "pass/tile_options.h"

/* What a plan does, over the whole grid. */
typedef struct {
    reading_work reading;
    double columns; /* weighted, of all cells */
    double write_requests;
    double touched_bytes;
    /* The threads that are at work on average, when some wait for the others. */
    double readers;
    double reducers; /* which also write */
    int threads;
} plan_work;

/* In seconds of one thread, while all are at work. */
typedef struct {
    reading_costs reading;
    double per_column;
    double per_write_request;
    double per_byte_touched;
} unit_costs;

/* In seconds on the clock. */
typedef struct {
    double reading;
    double reducing;
    double writing;
    double touching;
} time_estimate;

time_estimate estimate_time(const plan_work *work, const unit_costs *costs);

/* The columns that one cell takes: each batch sorts its overlap again, and merges a whole window's
 * suffixes. */
double weighted_columns(int pools, int batches, int window);

#endif
