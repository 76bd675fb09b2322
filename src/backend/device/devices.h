/* A loaded plugin and the devices that a job uses. */
#ifndef SEAHEAT_BACKEND_DEVICE_DEVICES_H
#define SEAHEAT_BACKEND_DEVICE_DEVICES_H

#include <limits.h>
#include <sched.h>

#include "backend/device/overlap.h"

typedef struct device {
    const plugin *calls;
    const char *backend;
    int number;
    device_facts facts;
    cpu_set_t near_cores; /* those of its NUMA node that the job may use; none where unknown */
    int workers;          /* the most that the job gives it */
    size_t budget_bytes;  /* what they may allocate together */
    overlap_store overlaps;
} device;

typedef struct {
    size_t count;
    device members[SEAHEAT_MAX_DEVICES];
    size_t ranks_on_each; /* at most */
    /* Where they fail to start: the two halves of the message. The second may be NULL. */
    seaheat_error obstacle;
    const char *advice;
} device_set;

/* The folder `seaheat` beside the library. */
void default_plugin_folder(char folder[PATH_MAX]);

seaheat_status plugin_is_built(const char *folder, const char *backend, seaheat_error *error);
seaheat_status plugin_load(const char *folder, const char *backend, const plugin **calls,
                           seaheat_error *error);

/* Loads the plugin and starts run's devices. `backend` must outlive them. */
seaheat_status devices_wake(const char *folder, const char *backend, const seaheat_run_options *run,
                            device_set *devices, seaheat_error *error);

/* The same, and shares their memory and the cores near them out among run's threads. */
seaheat_status devices_start(const char *folder, const char *backend,
                             const seaheat_run_options *run, device_set *devices,
                             seaheat_error *error);

/* The device of a worker. Moves the calling thread next to it while there are cores to spare. */
device *devices_deal(device_set *devices, int worker);

/* Puts the device's name before a plugin's message. */
seaheat_status device_failure(const device *self, const seaheat_error *cause, seaheat_error *error);

#endif
