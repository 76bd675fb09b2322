/* What detection finds: events. */
#ifndef SEAHEAT_KERNEL_EVENTS_RESULTS_H
#define SEAHEAT_KERNEL_EVENTS_RESULTS_H

#include "kernel/events/band.h"

enum {
    CLASS_COUNT = 4 /* moderate, strong, severe and extreme */
};

/* What an intensity is measured on: the value less the mean, less the threshold, or as it is. */
enum {
    ANOMALY,
    EXCESS,
    ABSOLUTE,
    MEASURE_COUNT
};

typedef struct {
    double at_peak;
    double mean;
    double cumulative;
    double deviation;
} intensity;

typedef struct {
    uint64_t cell;
    int32_t start; /* these three count from the period's first day, and may lie outside it */
    int32_t peak;
    int32_t end;
    int16_t category;
    int8_t truncated;
    int8_t ongoing;
    int32_t class_days[CLASS_COUNT];
    int32_t rank;        /* these two are for --rank alone */
    int32_t judged_days; /* of its cell, in the whole record */
    intensity intensities[MEASURE_COUNT];
    double rate_onset;
    double rate_decline;
} event;

INLINE int duration_of(const event *self)
{
    return self->end - self->start + 1;
}

enum {
    MOST_LANES = 8
};

/* The events of some cells side by side that have a listed day. */
typedef struct {
    event *lists; /* NULL unless they are wanted; otherwise they get all but their cell */
    size_t room;  /* of each cell's list */
    size_t counts[MOST_LANES];
    day_span reach; /* which is widened to hold them */
} found_events;

#endif
