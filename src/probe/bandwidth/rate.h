/* How fast several threads do something together. */
#ifndef SEAHEAT_PROBE_BANDWIDTH_RATE_H
#define SEAHEAT_PROBE_BANDWIDTH_RATE_H

#include "base/arena.h"
#include "base/numbers.h"
#include "probe/probe.h"

/* What a job's thread keeps in memory, roughly, and so far beyond its share of the caches. */
#define WORKING_SET_BYTES (32 * MIB)

typedef struct {
    const char *name;
    int threads;
    void *context;
    size_t state_bytes; /* each thread gets as many zeroed bytes */
    /* Not timed. */
    seaheat_status (*prepare)(void *context, int thread, arena *memory, void *state,
                              seaheat_error *error);
    /* Called until the probe's seconds are over, or it gives an amount of 0. */
    seaheat_status (*step)(void *state, double *amount, seaheat_error *error);
    void (*finish)(void *state); /* may be NULL; called even after a failure */
} workload;

typedef struct {
    double per_second; /* the amount, of all threads */
    double seconds;
} rate;

seaheat_status measure_rate(const probe *self, const workload *work, rate *measured,
                            seaheat_error *error);

/* What each of `threads` may take within --memory: up to `wanted`, in whole mebibytes. */
seaheat_status share_memory(const probe *self, int threads, size_t wanted, size_t *each,
                            seaheat_error *error);

#endif
