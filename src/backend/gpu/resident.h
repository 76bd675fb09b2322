/* The part of plugin.cu that works on a caller's arrays. */
#ifndef SEAHEAT_BACKEND_GPU_RESIDENT_H
#define SEAHEAT_BACKEND_GPU_RESIDENT_H

#include "backend/gpu/vendor.h"
#include "base/numbers.h"
#include "kernel/events/steps.h"

#define ROW_THREADS 256
#define MOST_GRID_ROWS 65535

/* A thread asks for this many values before it stores any, or memory would stand idle. */
#define GATHERED_AT_ONCE 8

/* A block takes few cells and many neighbouring slots, whose rows it then finds in its cache. */
#define SMOOTHED_CELLS 32
#define SMOOTHED_SLOTS 16

template <size_t WIDTH, bool HAS_LAND>
static __global__ void __launch_bounds__(ROW_THREADS) gather_rows(const gathering job)
{
    const size_t first = (size_t)blockIdx.x * ROW_THREADS * GATHERED_AT_ONCE + threadIdx.x;
    bool has_odd = false;
    for (size_t row = blockIdx.y; row < job.rows; row += gridDim.y) {
        const int32_t pick = job.picks[row];
        uint64_t values[GATHERED_AT_ONCE];
#pragma unroll
        for (int i = 0; i < GATHERED_AT_ONCE; i++) {
            const size_t cell = first + i * ROW_THREADS;
            const bool is_read = cell < job.cells && !(HAS_LAND && job.is_land[cell]);
            values[i] = is_read ? pick_value(&job, WIDTH, pick, cell) : job.filler;
        }
#pragma unroll
        for (int i = 0; i < GATHERED_AT_ONCE; i++) {
            const size_t cell = first + i * ROW_THREADS;
            has_odd |= is_odd_sample(&job.limits, WIDTH, values[i]);
            if (cell < job.cells) {
                put_value(&job, WIDTH, row, cell, values[i]);
            }
        }
    }
    raise_alarm_if(&job, has_odd);
}

template <size_t WIDTH> static auto gathering_kernel(const gathering *job)
{
    return job->is_land ? gather_rows<WIDTH, true> : gather_rows<WIDTH, false>;
}

static __global__ void __launch_bounds__(ROW_THREADS) audit_cells(const auditing job)
{
    const size_t cell = (size_t)blockIdx.x * ROW_THREADS + threadIdx.x;
    if (cell < job.samples.cells) {
        audit_rows(&job, 0, job.samples.rows, cell);
    }
}

static __global__ void __launch_bounds__(ROW_THREADS) thin_cells(const thinning job)
{
    const size_t cell = (size_t)blockIdx.x * ROW_THREADS + threadIdx.x;
    if (cell < job.cells) {
        thin_cell(&job, (int)blockIdx.y, cell);
    }
}

static __global__ void __launch_bounds__(ROW_THREADS)
    average_cells(const double *before, const double *after, size_t cells, double *result)
{
    const size_t cell = (size_t)blockIdx.x * ROW_THREADS + threadIdx.x;
    if (cell < cells) {
        result[cell] = average_of(before[cell], after[cell]);
    }
}

static __global__ void __launch_bounds__(SMOOTHED_CELLS *SMOOTHED_SLOTS)
    smooth_cells(const smoothing job)
{
    const size_t cell = (size_t)blockIdx.x * SMOOTHED_CELLS + threadIdx.x;
    for (int row = threadIdx.y; cell < job.cells && row < job.count; row += SMOOTHED_SLOTS) {
        smooth_value(&job, row, cell);
    }
}

static seaheat_status adopt(queue *, const void *memory, seaheat_error *error)
{
    int own = 0;
    gpu_pointer_facts facts;
    GPU_TRY("asking for its number", GPU(GetDevice)(&own));
    if (GPU(PointerGetAttributes)(&facts, memory) != GPU(Success) || !facts.devicePointer ||
        facts.device != own) {
        (void)GPU(GetLastError)();
        return PLUGIN_FAIL(error, "the address %p is not in its memory", memory);
    }
    return checked("the caller's earlier work", GPU(DeviceSynchronize)(), error);
}

static seaheat_status gather(queue *self, const gathering *job, seaheat_error *error)
{
    const auto kernel = job->width == 2   ? gathering_kernel<2>(job)
                        : job->width == 4 ? gathering_kernel<4>(job)
                                          : gathering_kernel<8>(job);
    const dim3 blocks((unsigned)divide_up(job->cells, ROW_THREADS * GATHERED_AT_ONCE),
                      (unsigned)size_min(job->rows, MOST_GRID_ROWS));
    kernel<<<blocks, ROW_THREADS, 0, self->stream>>>(*job);
    return checked("launching the gathering", GPU(GetLastError)(), error);
}

static seaheat_status audit(queue *self, const auditing *job, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(job->samples.cells, ROW_THREADS);
    audit_cells<<<blocks, ROW_THREADS, 0, self->stream>>>(*job);
    return checked("launching the audit", GPU(GetLastError)(), error);
}

static seaheat_status thin(queue *self, const thinning *job, seaheat_error *error)
{
    const dim3 blocks((unsigned)divide_up(job->cells, ROW_THREADS), (unsigned)job->pools);
    thin_cells<<<blocks, ROW_THREADS, 0, self->stream>>>(*job);
    return checked("launching the thinning", GPU(GetLastError)(), error);
}

static seaheat_status average(queue *self, const double *before, const double *after, size_t cells,
                              double *result, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(cells, ROW_THREADS);
    average_cells<<<blocks, ROW_THREADS, 0, self->stream>>>(before, after, cells, result);
    return checked("launching the leap day", GPU(GetLastError)(), error);
}

static seaheat_status smooth(queue *self, const smoothing *job, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(job->cells, SMOOTHED_CELLS);
    smooth_cells<<<blocks, dim3(SMOOTHED_CELLS, SMOOTHED_SLOTS), 0, self->stream>>>(*job);
    return checked("launching the smoothing", GPU(GetLastError)(), error);
}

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
    return checked("launching a step of detection", GPU(GetLastError)(), error);
}

#endif
