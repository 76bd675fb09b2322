/* What a plugin gives the library: its devices, their memory, and queues of copies and kernels. */
#ifndef SEAHEAT_BACKEND_DEVICE_PLUGIN_H
#define SEAHEAT_BACKEND_DEVICE_PLUGIN_H

#include <stdio.h>

#include "backend/device/packed.h"
#include "kernel/curves/plan.h"
#include "kernel/curves/smoothing.h"
#include "kernel/curves/thinning.h"
#include "kernel/inflate/chunks.h"
#include "kernel/values/audit.h"
#include "kernel/values/placing.h"

/* Raise it with every change to the table below or to a type that it passes. */
#define PLUGIN_ABI 11

/* Plugins do not link the library, and are never given a NULL error. */
#define PLUGIN_FAIL(error, ...)                                                                    \
    (snprintf((error)->message, sizeof((error)->message), __VA_ARGS__), SEAHEAT_ERROR_BACKEND)

static inline seaheat_status out_of_device_memory(size_t bytes, seaheat_error *error)
{
    return PLUGIN_FAIL(error,
                       "out of device memory: %zu bytes could not be allocated; see whether "
                       "another process uses the card, or use --backend cpu",
                       bytes);
}

#define QUEUE_MARKS 2

/* Work for one device, done in order. It serves one thread at a time, whose latest queue is on the
 * same device. */
typedef struct queue queue;

struct baseline_step;
struct detection_step;
struct yearly_pools;

typedef struct {
    char name[256];
    char pci_address[32]; /* such as "0000:3b:00.0"; empty where unknown */
    size_t free_bytes;
    int multiprocessors; /* 0 where unknown */
    const char *advice;  /* may be set where it fails to start */
} device_facts;

typedef enum {
    MEMORY_DEVICE,
    MEMORY_PINNED /* on the host */
} memory_kind;

typedef enum {
    COPY_TO_DEVICE,
    COPY_TO_HOST,
    COPY_ON_DEVICE
} copy_kind;

typedef struct {
    int abi;
    seaheat_status (*count_devices)(int *count, seaheat_error *error);
    /* Also launches a first kernel. */
    seaheat_status (*start_device)(int number, device_facts *facts, seaheat_error *error);

    /* Whatever it leaves in `opened` is closed, even on failure. */
    seaheat_status (*open_queue)(int number, queue **opened, seaheat_error *error);
    void (*close_queue)(queue *self);
    seaheat_status (*allocate)(queue *self, memory_kind kind, size_t bytes, void **memory,
                               seaheat_error *error);
    /* Takes NULL. Waits for the queue first. */
    void (*release)(queue *self, memory_kind kind, void *memory);

    /* These may return before their work is done. Kernels take pointers to device memory, in the
     * sweep's networks too. `scratch` has plan_scratch_bytes for each of the cells, rounded up to
     * SCRATCH_ALIGNMENT. */
    seaheat_status (*copy)(queue *self, copy_kind kind, void *to, const void *from, size_t bytes,
                           seaheat_error *error);
    seaheat_status (*expand)(queue *self, const packed_rows *packed, void *to,
                             seaheat_error *error);
    seaheat_status (*sweep)(queue *self, const sweep *order, const slab *samples,
                            const curves *result, void *scratch, seaheat_error *error);

    /* Waiting for a mark waits for all that was queued before it was last set, if it ever was. */
    seaheat_status (*set_mark)(queue *self, int mark, seaheat_error *error);
    seaheat_status (*await_mark)(queue *self, int mark, seaheat_error *error);

    /* Names what this thread does from now on for a profiler; NULL is nothing. */
    void (*name_stage)(const char *name);

    /* For a caller's memory. Fails where it can tell that this is not on the queue's device, and
     * waits for all that the caller has queued there. */
    seaheat_status (*adopt)(queue *self, const void *memory, seaheat_error *error);
    /* More kernels. `average` gives average_of each cell's two values. */
    seaheat_status (*gather)(queue *self, const gathering *order, seaheat_error *error);
    seaheat_status (*audit)(queue *self, const auditing *order, seaheat_error *error);
    seaheat_status (*thin)(queue *self, const thinning *order, seaheat_error *error);
    seaheat_status (*average)(queue *self, const double *before, const double *after, size_t cells,
                              double *result, seaheat_error *error);
    seaheat_status (*smooth)(queue *self, const smoothing *order, seaheat_error *error);
    seaheat_status (*detect)(queue *self, const struct detection_step *order, seaheat_error *error);
    seaheat_status (*derive)(queue *self, const struct baseline_step *order, seaheat_error *error);
    /* Its scratch is for YEARLY_SLOTS_AT_ONCE, and for cells rounded up as for a sweep. */
    seaheat_status (*pool_years)(queue *self, const struct yearly_pools *order,
                                 seaheat_error *error);
    /* Of one chunk or more. A damaged one is no failure, but has its status. Both are NULL in
     * openmp. */
    seaheat_status (*inflate)(queue *self, const inflation *order, seaheat_error *error);
    seaheat_status (*place)(queue *self, const placing *order, seaheat_error *error);

    const struct probe_calls *probes; /* in probes.h; NULL where it has none */
} plugin;

#define SCRATCH_ALIGNMENT 256

#ifdef __cplusplus
extern "C" {
#endif

/* The one symbol that a plugin exports. */
SEAHEAT_API const plugin *seaheat_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
