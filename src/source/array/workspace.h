/* Where an array lies, as one thread works there: host memory, or a device. Each operation is done
 * on the host at once, and on a device in turn. */
#ifndef SEAHEAT_SOURCE_ARRAY_WORKSPACE_H
#define SEAHEAT_SOURCE_ARRAY_WORKSPACE_H

#include "backend/cpu/isa.h"
#include "backend/device/devices.h"
#include "seaheat_array.h"

/* For array_reach_device. */
seaheat_status reach_device(const char *plugin_folder, const seaheat_array *array,
                            const seaheat_curves *result, const seaheat_run_options *run,
                            device *card, seaheat_error *error);

/* The memory that a job may use. The rest is left to the caller's other threads. */
size_t device_room(const device *card);

void report_device(const device *card, seaheat_report *report);

/* Starts as {card, isa}, with a NULL card for the host. */
typedef struct {
    const device *card;
    const instruction_set *isa;
    queue *work;
    arena memory;
    struct workspace_block *blocks; /* of the plugin */
} workspace;

/* Close it in any case, with the status of its work. That comes back, and a device's failure gets
 * its name. */
seaheat_status workspace_open(workspace *self, seaheat_error *error);
seaheat_status workspace_close(workspace *self, seaheat_status status, seaheat_error *error);

/* Until the workspace is closed. On the host, both kinds are plain memory. */
seaheat_status workspace_allocate(workspace *self, memory_kind kind, size_t bytes, void **memory,
                                  seaheat_error *error);

/* Gives a table of the host's as the workspace can read it: itself, or a copy. */
seaheat_status workspace_share(workspace *self, const void *table, size_t bytes,
                               const void **shared, seaheat_error *error);

/* `from` must stay as it is until the workspace has been awaited. */
seaheat_status workspace_send(const workspace *self, void *to, const void *from, size_t bytes,
                              seaheat_error *error);

/* Waits for the copy, and so for all before it. */
seaheat_status workspace_fetch(const workspace *self, void *to, const void *from, size_t bytes,
                               seaheat_error *error);

seaheat_status workspace_gather(const workspace *self, const gathering *job, seaheat_error *error);
seaheat_status workspace_audit(const workspace *self, const auditing *job, seaheat_error *error);

/* Waits until all is done. */
seaheat_status workspace_await(const workspace *self, seaheat_error *error);

#endif
