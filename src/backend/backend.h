/* What the engine asks of a back end. */
#ifndef SEAHEAT_BACKEND_BACKEND_H
#define SEAHEAT_BACKEND_BACKEND_H

#include "backend/engine.h"
#include "base/arena.h"
#include "kernel/curves/plan.h"

/* What a worker is opened for. All that it points to outlives the worker. */
typedef struct {
    const reduction *job;
    const sweep_plan *plan;
    slab_limits limits;
    const struct instruction_set *isa; /* for the cpu back end */
    struct device *device;             /* for a device back end */
    engine_totals *totals;             /* the worker's own, to add to */
} assignment;

typedef struct {
    size_t band_cells;
    size_t (*worker_bytes)(const assignment *task);
    /* Takes host memory from `memory`. Whatever it leaves in `worker` is closed, even on failure.
     */
    seaheat_status (*open)(const assignment *task, arena *memory, void **worker,
                           seaheat_error *error);
    seaheat_status (*reduce)(void *worker, const slab *samples, const curves *result,
                             seaheat_error *error);
    void (*close)(void *worker); /* NULL where a worker has only host memory */
} backend;

extern const backend reference_backend;
extern const backend cpu_backend;
extern const backend device_backend;

#endif
