#include "backend/backend.h"
#include "backend/cpu/isa.h"
#include "base/machine.h"

typedef struct {
    const assignment *task;
    void *scratch;
} cpu_worker;

static size_t worker_bytes(const assignment *task)
{
    return plan_scratch_bytes(task->plan) * (STRIP_BYTES / sample_bytes(task->job->encoding.type));
}

static seaheat_status open_worker(const assignment *task, arena *memory, void **worker,
                                  seaheat_error *error)
{
    cpu_worker *self = arena_array(memory, 1, sizeof *self);
    void *scratch = arena_pages(memory, worker_bytes(task));
    if (!self || !scratch) {
        return OUT_OF_MEMORY(error);
    }
    *self = (cpu_worker){task, scratch};
    *worker = self;
    return SEAHEAT_OK;
}

static seaheat_status reduce(void *worker, const slab *samples, const curves *result,
                             seaheat_error *error)
{
    (void)error;
    const cpu_worker *self = worker;
    const assignment *task = self->task;
    cpu_kernel *kernel = task->isa->kernels[task->job->encoding.type];
    const double start = seconds_now();
    for (int i = 0; i < task->plan->count; i++) {
        kernel(&task->plan->sweeps[i], samples, result, self->scratch);
    }
    task->totals->compute_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

const backend cpu_backend = {
    .band_cells = 2048, .worker_bytes = worker_bytes, .open = open_worker, .reduce = reduce};
