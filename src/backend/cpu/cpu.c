#include "backend/backend.h"
#include "backend/cpu/isa.h"

static size_t worker_bytes(const assignment *task)
{
    return plan_scratch_bytes(task->plan) *
           (STRIP_BYTES / sample_bytes(task->order->encoding.type));
}

static void reduce(const assignment *task, const slab *samples, const curves *result, void *scratch)
{
    cpu_kernel *kernel = task->isa->kernels[task->order->encoding.type];
    for (int i = 0; i < task->plan->count; i++) {
        kernel(&task->plan->sweeps[i], samples, result, scratch);
    }
}

const backend cpu_backend = {.band_cells = 2048, .worker_bytes = worker_bytes, .reduce = reduce};
