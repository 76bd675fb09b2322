/* A device, as one thread works there. Operations are done in turn. */
#ifndef SEAHEAT_BACKEND_DEVICE_WORKSPACE_H
#define SEAHEAT_BACKEND_DEVICE_WORKSPACE_H

#include <pthread.h>

#include "backend/device/devices.h"
#include "base/arena.h"
#include "base/threads.h"

#define MEMORY_KINDS (MEMORY_PINNED + 1)

/* A device is slow to give and take back each block, and serves one thread at a time. So the
 * workspaces of a pass cut their blocks from one of each kind, which lasts while any is open. */
typedef struct {
    pthread_mutex_t lock;
    int shares;
    size_t share_bytes[MEMORY_KINDS];
    void *memory[MEMORY_KINDS];
    int users;
} depot;

/* With these bytes in each share, beside room for small tables. */
depot make_depot(int shares, size_t device_bytes, size_t pinned_bytes);

/* Starts as {card}, or as {card, stock, share}. */
typedef struct {
    const device *card;
    depot *stock;
    int share;
    bool has_joined;
    size_t taken[MEMORY_KINDS]; /* of the share */
    queue *work;
    arena memory;
    struct workspace_block *blocks; /* of the plugin */
} workspace;

/* Close it in any case, with the status of its work. That comes back, and a device's failure gets
 * its name. */
seaheat_status workspace_open(workspace *self, seaheat_error *error);
seaheat_status workspace_close(workspace *self, seaheat_status status, seaheat_error *error);

/* Opens one for `work` on a thread of its own, which leaves the caller's current device as it was.
 */
typedef seaheat_status (*device_work)(workspace *place, void *context, const stage *progress,
                                      seaheat_error *error);
seaheat_status work_on_device(const device *card, const seaheat_run_options *run, const char *name,
                              device_work work, void *context, seaheat_error *error);

/* Until the workspace is closed. From its share, while that lasts. */
seaheat_status workspace_allocate(workspace *self, memory_kind kind, size_t bytes, void **memory,
                                  seaheat_error *error);

/* Gives a copy of a table of the host's. */
seaheat_status workspace_share(workspace *self, const void *table, size_t bytes,
                               const void **shared, seaheat_error *error);

/* `from` must stay as it is until the workspace has been awaited. */
seaheat_status workspace_send(const workspace *self, void *to, const void *from, size_t bytes,
                              seaheat_error *error);

/* Waits for the copy, and so for all before it. */
seaheat_status workspace_fetch(const workspace *self, void *to, const void *from, size_t bytes,
                               seaheat_error *error);

seaheat_status workspace_gather(const workspace *self, const gathering *rows, seaheat_error *error);

/* Waits until all is done. */
seaheat_status workspace_await(const workspace *self, seaheat_error *error);

#endif
