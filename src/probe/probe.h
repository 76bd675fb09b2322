/* What the three probes share, and the parts that they are made of. */
#ifndef SEAHEAT_PROBE_PROBE_H
#define SEAHEAT_PROBE_PROBE_H

#include "base/arena.h"
#include "base/text.h"
#include "base/threads.h"
#include "probe/findings.h"

typedef struct {
    seaheat_probe_options options;
    seaheat_run_options run;
    const char *plugin_folder;
    finding *root;
    arena memory; /* for what is small */
    stage work;   /* of the part that is running */
} probe;

/* seaheat_probe, with the plugins of any folder. */
seaheat_status probe_in(const char *plugin_folder, seaheat_probe_kind kind,
                        const seaheat_probe_options *options, const seaheat_run_options *run,
                        seaheat_finding **findings, seaheat_error *error);

/* Parts run on threads of their own, so that the caller keeps its cores and its current device, and
 * can cancel. They return soon after check_stopping fails. */
seaheat_status run_part(probe *self, const char *name, int threads, thread_function function,
                        void *context, seaheat_error *error);

static inline seaheat_status check_stopping(const probe *self, seaheat_error *error)
{
    return self->work.stopping ? FAIL(error, SEAHEAT_CANCELLED, "interrupted") : SEAHEAT_OK;
}

typedef struct {
    double minimum;
    double mean;
    double median;
    double p99;
    double maximum;
} statistics;

/* In latency/statistics.c. Sorts the samples, of which there is at least one. Percentile p lies at
 * rank (count - 1) p. */
statistics summarise(double *samples, size_t count);

/* In the three folders. */
seaheat_status describe_processor(const probe *self, seaheat_error *error);
seaheat_status describe_file_system(const probe *self, seaheat_error *error);
seaheat_status describe_backends(void *context, int thread, seaheat_error *error); /* of a probe */
seaheat_status probe_bandwidth(probe *self, seaheat_error *error);
seaheat_status probe_latency(probe *self, seaheat_error *error);

#endif
