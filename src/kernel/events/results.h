/* What detection finds: events, and statistics of years. */
#ifndef SEAHEAT_KERNEL_EVENTS_RESULTS_H
#define SEAHEAT_KERNEL_EVENTS_RESULTS_H

#include <stdint.h>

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
    int32_t duration;
    int32_t category;
    int32_t class_days[CLASS_COUNT];
    int32_t truncated;
    intensity intensities[MEASURE_COUNT];
    double rate_onset;
    double rate_decline;
} event;

typedef enum {
    ANNUAL_COUNT,
    ANNUAL_DURATION_MEAN,
    ANNUAL_INTENSITY_MEAN,
    ANNUAL_INTENSITY_MAX,
    ANNUAL_DAYS,
    ANNUAL_CLASS_DAYS, /* one for each class */
    ANNUAL_INTENSITY_CUMULATIVE = ANNUAL_CLASS_DAYS + CLASS_COUNT,
    ANNUAL_DAYS_VALID,
    ANNUAL_EVENT_INTENSITY_MAX,
    ANNUAL_COMPLETE, /* last, since it alone has no trend */
    ANNUAL_VARIABLES
} annual_variable;

/* A variable has a layer for each year, and after them these. */
enum {
    TREND_LAYER,
    INTERVAL_LAYER,
    TREND_LAYERS
};

#endif
