/* Adding up the marked days of events. Only sums are kept, so an event may last any time. */
#ifndef SEAHEAT_PASS_EVENTS_EVENT_SUMS_H
#define SEAHEAT_PASS_EVENTS_EVENT_SUMS_H

#include "kernel/events/sums.h"
#include "pass/events/annual.h"

typedef struct {
    open_event *open;    /* for each cell of the band */
    year_tally *tallies; /* the same for each year, or NULL */
    /* Is given each event with a day in the period as it ends, unless it is NULL. */
    seaheat_status (*keep)(void *context, const event *ended, seaheat_error *error);
    void *context;
    uint64_t count; /* of those */
    day_span reach; /* widened to hold their days */
} tracker;

/* Goes through the batch. The batches of a band come in date order. */
seaheat_status track_events(tracker *self, const band *view, seaheat_error *error);

#endif
