/* How fast several threads do something together. */
#ifndef SEAHEAT_PROBE_BANDWIDTH_RATE_H
#define SEAHEAT_PROBE_BANDWIDTH_RATE_H

#include "base/numbers.h"
#include "probe/probe.h"

/* What a job's thread keeps in memory, roughly, and so far beyond its share of the caches. */
#define WORKING_SET_BYTES (32 * MIB)

/* One of the threads. */
typedef struct {
    int thread;
    arena memory;
    uint64_t amount; /* that it has done */

    struct race *race;
    uint64_t amount_before;
    double deadline;
} racer;

/* It prepares, takes steps while is_racing says so, and cleans up. Only the steps are timed. */
typedef seaheat_status (*race_function)(void *context, racer *self, seaheat_error *error);

/* False after a failure, once the probe's seconds are over, and if a step has added nothing to the
 * amount. */
bool is_racing(racer *self, seaheat_status so_far);

typedef struct {
    double per_second; /* the amount, of all threads */
    double seconds;
} rate;

seaheat_status measure_rate(probe *self, const char *name, int threads, race_function function,
                            void *context, rate *measured, seaheat_error *error);

/* What each of `threads` may take within --memory: up to `wanted`, in whole mebibytes. */
seaheat_status share_memory(const probe *self, int threads, size_t wanted, size_t *each,
                            seaheat_error *error);

#endif
