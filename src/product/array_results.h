/* The result of detection on an array, while it is filled. */
#ifndef SEAHEAT_PRODUCT_ARRAY_RESULTS_H
#define SEAHEAT_PRODUCT_ARRAY_RESULTS_H

#include "pass/events/annual.h"
#include "product/daily_writer.h"
#include "seaheat_array.h"

enum {
    MOST_VARIABLES = 1 + EVENT_COLUMNS + ANNUAL_VARIABLES * (1 + TREND_LAYERS) + DAILY_VARIABLES
};

/* Arrays of parts that are not wanted are NULL. */
typedef struct {
    seaheat_detection shown; /* first, so that the caller's pointer is this one */
    const seaheat_variable *variables[MOST_VARIABLES];
    double *event_cells;
    double *event_columns[EVENT_COLUMNS];
    double *annual[ANNUAL_VARIABLES][1 + TREND_LAYERS];
    double *daily[DAILY_VARIABLES];
    arena memory;
} findings;

/* With room for the annual and daily parts. Free it with seaheat_detection_free in any case. */
seaheat_status findings_create(const detection *job, int parts, findings **made,
                               seaheat_error *error);

/* Makes room for shown.events events. */
seaheat_status findings_add_events(findings *self, const detection *job, seaheat_error *error);

/* On any thread. */
void findings_put_event(const findings *self, size_t index, const event *row);
annual_sink findings_annual_sink(const findings *self);

#endif
