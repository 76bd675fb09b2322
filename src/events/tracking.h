/* Adding up the marked days of events. Only sums are kept, so an event may last any time. */
#ifndef SEAHEAT_EVENTS_TRACKING_H
#define SEAHEAT_EVENTS_TRACKING_H

#include "events/annual.h"

/* A cell's event so far. The sums are of departures from its first day, which keeps them small. */
typedef struct {
    double first[MEASURE_COUNT];
    double sums[MEASURE_COUNT];
    double squares[MEASURE_COUNT];
    double at_peak[MEASURE_COUNT];
    double anomaly_before;
    int32_t start;
    int32_t peak;
    int32_t days[1 + CLASS_COUNT]; /* by class */
} open_event;

typedef struct {
    open_event *open;    /* for each cell of the band */
    year_tally *tallies; /* the same for each year, or NULL */
    /* Is given each event as it ends, unless it is NULL. */
    seaheat_status (*keep)(void *context, const event *ended, seaheat_error *error);
    void *context;
    uint64_t count; /* of the events that have ended */
} tracker;

/* Goes through the batch. The batches of a band come in date order. */
seaheat_status track_events(tracker *self, const band *view, seaheat_error *error);

#endif
