/* What the engine asks of a back end. */
#ifndef SEAHEAT_BACKEND_BACKEND_H
#define SEAHEAT_BACKEND_BACKEND_H

#include "backend/cpu/ladder.h"
#include "backend/engine.h"
#include "base/arena.h"
#include "kernel/curves/plan.h"

/* What a worker is opened for. All that it points to outlives the worker. */
typedef struct {
    const reduction *order;
    slab_limits limits;
    const struct instruction_set *isa; /* for the cpu back end */
    const ladder_plan *ladders;        /* likewise */
    struct device *device;             /* for a device back end */
    const sweep_plan *plan;            /* likewise */
    engine_totals *totals;             /* the worker's own, to add to */
} assignment;

typedef struct {
    size_t band_cells;
    size_t (*worker_bytes)(const assignment *task);
    /* On the host, with scratch of worker_bytes. NULL for devices, whose workers are below. */
    void (*reduce)(const assignment *task, const slab *samples, const curves *result,
                   void *scratch);
} backend;

extern const backend reference_backend;
extern const backend cpu_backend;
extern const backend device_backend;

typedef struct device_worker device_worker;

/* Takes host memory from `memory`. What it leaves in `opened` must be closed, even on failure. */
seaheat_status device_worker_open(const assignment *task, arena *memory, device_worker **opened,
                                  seaheat_error *error);
seaheat_status device_worker_reduce(device_worker *self, const slab *samples, const curves *result,
                                    seaheat_error *error);
void device_worker_close(device_worker *self);

#endif
