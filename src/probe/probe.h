/* What the three probes share, and the parts that they are made of. */
#ifndef SEAHEAT_PROBE_PROBE_H
#define SEAHEAT_PROBE_PROBE_H

#include "base/text.h"
#include "base/threads.h"
#include "probe/findings.h"

typedef struct {
    seaheat_probe_options options;
    seaheat_run_options run;
    const char *plugin_folder;
    finding *root;
} probe;

/* seaheat_probe, with the plugins of any folder. */
seaheat_status probe_in(const char *plugin_folder, seaheat_probe_kind kind,
                        const seaheat_probe_options *options, const seaheat_run_options *run,
                        seaheat_finding **findings, seaheat_error *error);

/* A part that runs on a thread of its own, so that the caller keeps its cores and its current
 * device, and can cancel. It adds to `parent`, and returns soon after `stopping` is set. */
typedef struct {
    const probe *owner;
    finding *parent;
    const atomic_bool *stopping;
} errand;

typedef seaheat_status (*errand_function)(const errand *task, seaheat_error *error);

seaheat_status run_errand(const probe *self, const char *name, errand_function function,
                          finding *parent, seaheat_error *error);

/* The first line of a small file, as in /sys; empty where there is none. */
short_text read_line(const char *path);

/* In devices/. */
seaheat_status describe_processor(const probe *self, seaheat_error *error);
seaheat_status describe_file_system(const probe *self, seaheat_error *error);
seaheat_status describe_backends(const errand *task, seaheat_error *error);

/* In bandwidth/. */
seaheat_status probe_bandwidth(const probe *self, seaheat_error *error);

/* In latency/. Each adds to a list of paths. */
seaheat_status time_ranks(const probe *self, finding *paths, seaheat_error *error);
seaheat_status time_cores(const probe *self, finding *paths, seaheat_error *error);
seaheat_status time_devices(const errand *task, seaheat_error *error);

#endif
