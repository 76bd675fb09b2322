/* The figures that a set of timings is given as. */
#ifndef SEAHEAT_PROBE_LATENCY_STATISTICS_H
#define SEAHEAT_PROBE_LATENCY_STATISTICS_H

#include <stddef.h>

typedef struct {
    double minimum;
    double mean;
    double median;
    double p99;
    double maximum;
} statistics;

/* Sorts the samples, of which there is at least one. Percentile p lies at rank (count - 1) p. */
statistics summarise(double *samples, size_t count);

#endif
