/* The part of plugin.cu that works on a caller's arrays. */
#ifndef SEAHEAT_BACKEND_GPU_RESIDENT_H
#define SEAHEAT_BACKEND_GPU_RESIDENT_H

#include "backend/gpu/vendor.h"
#include "base/numbers.h"
#include "kernel/baselines/steps.h"
#include "kernel/events/steps.h"

#define ROW_THREADS 256
#define MOST_GRID_ROWS 65535

/* A thread asks for this many values before it stores any, or memory would stand idle. */
#define GATHERED_AT_ONCE 8

/* A block takes few cells and many neighbouring slots, whose rows it then finds in its cache. */
#define SMOOTHED_CELLS 32
#define SMOOTHED_SLOTS 16

template <size_t WIDTH, bool HAS_LAND>
static __global__ void __launch_bounds__(ROW_THREADS) gather_rows(const gathering order)
{
    const size_t first = (size_t)blockIdx.x * ROW_THREADS * GATHERED_AT_ONCE + threadIdx.x;
    bool has_odd = false;
    for (size_t row = blockIdx.y; row < order.rows; row += gridDim.y) {
        const int32_t pick = order.picks[row];
        uint64_t values[GATHERED_AT_ONCE];
#pragma unroll
        for (int i = 0; i < GATHERED_AT_ONCE; i++) {
            const size_t cell = first + i * ROW_THREADS;
            const bool is_read = cell < order.cells && !(HAS_LAND && order.is_land[cell]);
            values[i] = is_read ? pick_value(&order, WIDTH, pick, cell) : order.filler;
        }
#pragma unroll
        for (int i = 0; i < GATHERED_AT_ONCE; i++) {
            const size_t cell = first + i * ROW_THREADS;
            has_odd |= is_odd_sample(&order.limits, WIDTH, values[i]);
            if (cell < order.cells) {
                put_value(&order, WIDTH, row, cell, values[i]);
            }
        }
    }
    raise_alarm_if(&order, has_odd);
}

template <size_t WIDTH> static auto gathering_kernel(const gathering *order)
{
    return order->is_land ? gather_rows<WIDTH, true> : gather_rows<WIDTH, false>;
}

static __global__ void __launch_bounds__(ROW_THREADS) audit_cells(const auditing order)
{
    const size_t cell = (size_t)blockIdx.x * ROW_THREADS + threadIdx.x;
    if (cell < order.samples.cells) {
        audit_rows(&order, 0, order.samples.rows, cell);
    }
}

static __global__ void __launch_bounds__(ROW_THREADS) thin_cells(const thinning order)
{
    const size_t cell = (size_t)blockIdx.x * ROW_THREADS + threadIdx.x;
    if (cell < order.cells) {
        thin_cell(&order, (int)blockIdx.y, cell);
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
    smooth_cells(const smoothing order)
{
    const size_t cell = (size_t)blockIdx.x * SMOOTHED_CELLS + threadIdx.x;
    for (int row = threadIdx.y; cell < order.cells && row < order.count; row += SMOOTHED_SLOTS) {
        smooth_value(&order, row, cell);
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

static seaheat_status gather(queue *self, const gathering *order, seaheat_error *error)
{
    const auto kernel = order->width == 2   ? gathering_kernel<2>(order)
                        : order->width == 4 ? gathering_kernel<4>(order)
                                            : gathering_kernel<8>(order);
    const dim3 blocks((unsigned)divide_up(order->cells, ROW_THREADS * GATHERED_AT_ONCE),
                      (unsigned)size_min(order->rows, MOST_GRID_ROWS));
    LAUNCH(kernel, blocks, ROW_THREADS, 0, self->stream, *order);
    return checked("launching the gathering", GPU(GetLastError)(), error);
}

static seaheat_status audit(queue *self, const auditing *order, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(order->samples.cells, ROW_THREADS);
    LAUNCH(audit_cells, blocks, ROW_THREADS, 0, self->stream, *order);
    return checked("launching the audit", GPU(GetLastError)(), error);
}

static seaheat_status thin(queue *self, const thinning *order, seaheat_error *error)
{
    const dim3 blocks((unsigned)divide_up(order->cells, ROW_THREADS), (unsigned)order->pools);
    LAUNCH(thin_cells, blocks, ROW_THREADS, 0, self->stream, *order);
    return checked("launching the thinning", GPU(GetLastError)(), error);
}

static seaheat_status average(queue *self, const double *before, const double *after, size_t cells,
                              double *result, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(cells, ROW_THREADS);
    LAUNCH(average_cells, blocks, ROW_THREADS, 0, self->stream, before, after, cells, result);
    return checked("launching the leap day", GPU(GetLastError)(), error);
}

static seaheat_status smooth(queue *self, const smoothing *order, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(order->cells, SMOOTHED_CELLS);
    LAUNCH(smooth_cells, blocks, dim3(SMOOTHED_CELLS, SMOOTHED_SLOTS), 0, self->stream, *order);
    return checked("launching the smoothing", GPU(GetLastError)(), error);
}

/* Few, so that the steps with one row spread over many multiprocessors. */
#define STEP_THREADS 64

/* A kernel for curves with slopes or without has no registers to keep for the others. */
template <step_kind KIND, bool HAS_SLOPES>
static __global__ void __launch_bounds__(STEP_THREADS) detect_items(const detection_step order)
{
    if (HAS_SLOPES != (order.view.slopes != NULL)) {
        return;
    }
    const size_t item = (size_t)blockIdx.x * STEP_THREADS + threadIdx.x;
    for (size_t row = blockIdx.y; item < order.items && row < order.rows; row += gridDim.y) {
        do_item(&order, KIND, row, item);
    }
}

template <step_kind KIND> static auto detecting_kernel(const detection_step *order)
{
    return order->view.slopes ? detect_items<KIND, true> : detect_items<KIND, false>;
}

static seaheat_status detect(queue *self, const detection_step *order, seaheat_error *error)
{
    static decltype(&detecting_kernel<STEP_CURVES>)
        const choosers[] = {detecting_kernel<STEP_CURVES>,     detecting_kernel<STEP_COMPARISON>,
                            detecting_kernel<STEP_RUNS>,       detecting_kernel<STEP_JOINS>,
                            detecting_kernel<STEP_CENSUS>,     detecting_kernel<STEP_VALID_DAYS>,
                            detecting_kernel<STEP_EVENTS>,     detecting_kernel<STEP_ONGOING>,
                            detecting_kernel<STEP_ANNUAL>,     detecting_kernel<STEP_TRENDS>,
                            detecting_kernel<STEP_SEN_TRENDS>, detecting_kernel<STEP_DAILY>,
                            detecting_kernel<STEP_SIGHTING>,   detecting_kernel<STEP_LATEST>};
    const auto kernel = choosers[order->kind](order);
    const dim3 blocks((unsigned)divide_up(order->items, STEP_THREADS),
                      (unsigned)size_min(order->rows, MOST_GRID_ROWS));
    LAUNCH(kernel, blocks, STEP_THREADS, 0, self->stream, *order);
    return checked("launching a step of detection", GPU(GetLastError)(), error);
}

template <baseline_step_kind KIND>
static __global__ void __launch_bounds__(ROW_THREADS) derive_items(const baseline_step order)
{
    const size_t cell = (size_t)blockIdx.x * ROW_THREADS + threadIdx.x;
    for (size_t row = blockIdx.y; cell < order.record.cells && row < order.rows; row += gridDim.y) {
        do_baseline_item(&order, KIND, row, cell);
    }
}

static seaheat_status derive(queue *self, const baseline_step *order, seaheat_error *error)
{
#define KERNEL_FOR(kind) derive_items<kind>,
    static void (*const kernels[])(baseline_step) = {EACH_BASELINE_STEP(KERNEL_FOR)};
    const auto kernel = kernels[order->kind];
    const dim3 blocks((unsigned)divide_up(order->record.cells, ROW_THREADS),
                      (unsigned)size_min(order->rows, MOST_GRID_ROWS));
    LAUNCH(kernel, blocks, ROW_THREADS, 0, self->stream, *order);
    return checked("launching a step of the baseline", GPU(GetLastError)(), error);
}

#endif
