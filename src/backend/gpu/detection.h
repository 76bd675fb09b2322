/* The part of plugin.cu that takes the steps of detection. */
#ifndef SEAHEAT_BACKEND_GPU_DETECTION_H
#define SEAHEAT_BACKEND_GPU_DETECTION_H

#include "backend/gpu/resident.h"
#include "kernel/events/steps.h"

/* Few, so that the steps with one row spread over many multiprocessors. */
#define STEP_THREADS 64

template <step_kind KIND>
static __global__ void __launch_bounds__(STEP_THREADS) detect_items(const detection_step job)
{
    const size_t item = (size_t)blockIdx.x * STEP_THREADS + threadIdx.x;
    for (size_t row = blockIdx.y; item < job.items && row < job.rows; row += gridDim.y) {
        do_item(&job, KIND, row, item);
    }
}

static seaheat_status detect(queue *self, const detection_step *job, seaheat_error *error)
{
    static void (*const kernels[])(detection_step) = {
        detect_items<STEP_CURVES>, detect_items<STEP_COMPARISON>, detect_items<STEP_RUNS>,
        detect_items<STEP_CENSUS>, detect_items<STEP_VALID_DAYS>, detect_items<STEP_EVENTS>,
        detect_items<STEP_ANNUAL>, detect_items<STEP_DAILY>};
    const auto kernel = kernels[job->kind];
    const dim3 blocks((unsigned)divide_up(job->items, STEP_THREADS),
                      (unsigned)size_min(job->rows, MOST_GRID_ROWS));
    kernel<<<blocks, STEP_THREADS, 0, self->stream>>>(*job);
    GPU_TRY("launching a step of detection", GPU(GetLastError)());
    return SEAHEAT_OK;
}

#endif
