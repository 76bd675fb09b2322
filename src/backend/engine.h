/* The back end of one job, with its devices, as a pipeline sees it. */
#ifndef SEAHEAT_BACKEND_ENGINE_H
#define SEAHEAT_BACKEND_ENGINE_H

#include "backend/cost.h"
#include "backend/device/devices.h"

typedef struct engine engine;
typedef struct engine_worker engine_worker;

/* Strings live as long as the engine. */
typedef struct {
    const char *backend;
    const char *reason; /* why "auto" chose it; NULL where it was asked for by name */
    const char *isa;    /* NULL unless the back end is "cpu" */
    size_t device_count;
    const char *device_names[SEAHEAT_MAX_DEVICES];
    size_t band_cells; /* about as many cells as it likes in a slab */
} engine_choice;

/* What closed workers did, summed over them. */
typedef struct {
    double transfer_seconds; /* packing for a device, and copying to and from it */
    double compute_seconds;
    uint64_t bytes_sent;
} engine_totals;

bool is_device_backend(const char *name);

/* Checks run's back end, instruction set and devices, and returns at once: a device back end that
 * is asked for by name starts in the background. `run` must outlive the engine. */
seaheat_status engine_open(const seaheat_run_options *run, engine **opened, seaheat_error *error);

/* The same, with the plugins of another folder than the library's own. */
seaheat_status engine_open_in(const char *plugin_folder, const seaheat_run_options *run,
                              engine **opened, seaheat_error *error);

/* Settles "auto" for a job of `cells` by `pools`, and waits until the back end is ready. */
seaheat_status engine_choose(engine *self, const reduction *order, size_t cells, int pools,
                             engine_choice *choice, seaheat_error *error);

/* Under "auto", starts looking for devices in the background. */
void engine_wake(engine *self);

/* For a job that weighs the devices by itself, before that or in its place. The second waits for
 * those that are asked for or, under "auto", looks for some, and may give NULL. The third does
 * nothing unless "auto" is still open, and takes its reason from `cost`, which may be NULL. */
bool engine_is_auto(const engine *self);
seaheat_status engine_devices(engine *self, device_set **devices, seaheat_error *error);
void engine_settle(engine *self, bool takes_devices, const job_cost *cost);
engine_choice engine_chosen(const engine *self); /* without band_cells */

bool engine_uses_devices(const engine *self);

/* The second also tells its reason. */
void report_choice(const engine_choice *choice, seaheat_report *report);
void announce_choice(const engine_choice *choice, const seaheat_run_options *run,
                     seaheat_report *report);

/* The resident host memory that one worker needs. */
size_t engine_worker_bytes(const engine *self, const slab_limits *limits);

/* A worker is opened, used and closed by one thread, which the job started. Workers, numbered from
 * 0, are dealt out over the devices, and the thread moves to its device's NUMA node. All workers of
 * a job have the same limits. */
seaheat_status engine_worker_open(engine *self, int number, const slab_limits *limits,
                                  engine_worker **opened, seaheat_error *error);
seaheat_status engine_reduce(engine_worker *worker, const slab *samples, const curves *result,
                             seaheat_error *error);
void engine_worker_close(engine_worker *worker);

/* Names what the worker's thread does from now until its next slab, for a device's profiler. */
void engine_name_stage(const engine_worker *worker, const char *name);

engine_totals engine_total(const engine *self);

/* Both close functions take NULL. */
void engine_close(engine *self);

#endif
