/* The openmp plugin. Its calls are synchronous, so work overlaps only between workers. */
#include "backend/openmp/kernel.h"

#include <omp.h>
#include <stdlib.h>

#include "backend/device/plugin.h"
#include "base/numbers.h"
#include "kernel/baselines/steps.h"
#include "kernel/events/steps.h"

/* The build of the tests sets this, to run the same target regions on the host. */
#ifndef HOST_IS_DEVICE
#define HOST_IS_DEVICE false
#endif

/* OpenMP cannot tell free memory, so it is found by asking for ever less. */
#define MOST_MEMORY_ASKED (8 * GIB)

struct queue {
    int device;
};

static int device_of(int number)
{
    return HOST_IS_DEVICE ? omp_get_initial_device() : number;
}

static seaheat_status count_devices(int *count, seaheat_error *error)
{
    (void)error;
    *count = HOST_IS_DEVICE ? 1 : omp_get_num_devices();
    return SEAHEAT_OK;
}

static size_t allocatable_bytes(int device)
{
    for (size_t bytes = MOST_MEMORY_ASKED; bytes >= MIB; bytes /= 2) {
        void *memory = omp_target_alloc(bytes, device);
        if (memory) {
            omp_target_free(memory, device);
            return bytes;
        }
    }
    return 0;
}

/* A target region that cannot reach its device silently runs on the host. */
static seaheat_status start_device(int number, device_facts *facts, seaheat_error *error)
{
    int ran_on_host = 1;
#pragma omp target device(device_of(number)) map(from : ran_on_host)
    ran_on_host = omp_is_initial_device();
    if (ran_on_host && !HOST_IS_DEVICE) {
        facts->advice = "build again with -DSEAHEAT_OPENMP_FLAGS that offload to this card";
        return PLUGIN_FAIL(error, "the first target region ran on the host");
    }
    snprintf(facts->name, sizeof facts->name, "OpenMP %s", ran_on_host ? "host" : "target");
    facts->free_bytes = allocatable_bytes(device_of(number));
    return SEAHEAT_OK;
}

static seaheat_status open_queue(int number, queue **opened, seaheat_error *error)
{
    *opened = malloc(sizeof **opened);
    if (!*opened) {
        return PLUGIN_FAIL(error, "the host is out of memory");
    }
    (*opened)->device = device_of(number);
    return SEAHEAT_OK;
}

static void close_queue(queue *self)
{
    free(self);
}

/* OpenMP 4.5 cannot pin memory. */
static seaheat_status allocate(queue *self, memory_kind kind, size_t bytes, void **memory,
                               seaheat_error *error)
{
    if (kind == MEMORY_PINNED) {
        *memory = malloc(bytes);
        return *memory ? SEAHEAT_OK : PLUGIN_FAIL(error, "the host is out of memory");
    }
    *memory = omp_target_alloc(bytes, self->device);
    return *memory ? SEAHEAT_OK : out_of_device_memory(bytes, error);
}

static void release(queue *self, memory_kind kind, void *memory)
{
    if (kind == MEMORY_PINNED) {
        free(memory);
    } else {
        omp_target_free(memory, self->device);
    }
}

static seaheat_status copy(queue *self, copy_kind kind, void *to, const void *from, size_t bytes,
                           seaheat_error *error)
{
    const int host = omp_get_initial_device();
    if (omp_target_memcpy(to, (void *)from, bytes, 0, 0, kind == COPY_TO_HOST ? host : self->device,
                          kind == COPY_TO_DEVICE ? host : self->device) != 0) {
        return PLUGIN_FAIL(error, "a copy of %zu bytes failed", bytes);
    }
    return SEAHEAT_OK;
}

static seaheat_status expand(queue *self, const packed_rows *packed, void *to, seaheat_error *error)
{
    (void)error;
    const size_t count = packed->segments * CELL_ALIGNMENT;
#pragma omp target teams distribute parallel for simd device(self->device) is_device_ptr(to)       \
    map(to                                                                                         \
        : packed[:1])
    for (size_t index = 0; index < count; index++) {
        expand_sample(packed, index, to);
    }
    return SEAHEAT_OK;
}

static seaheat_status launch_sweep(queue *self, const sweep *order, const slab *samples,
                                   const curves *result, void *scratch, seaheat_error *error)
{
    (void)error;
    static openmp_kernel *const kernels[] = {sweep_openmp_16, sweep_openmp_32, sweep_openmp_64};
    kernels[order->encoding.type](self->device, order, samples, result, scratch);
    return SEAHEAT_OK;
}

static seaheat_status pass_mark(queue *self, int mark, seaheat_error *error)
{
    (void)self;
    (void)mark;
    (void)error;
    return SEAHEAT_OK;
}

static void name_stage(const char *name)
{
    (void)name;
}

/* OpenMP 4.5 can neither place an address nor wait for another's target tasks. */
static seaheat_status adopt(queue *self, const void *memory, seaheat_error *error)
{
    (void)self;
    (void)memory;
    (void)error;
    return SEAHEAT_OK;
}

static seaheat_status gather(queue *self, const gathering *order, seaheat_error *error)
{
    (void)error;
    const gathering own = *order;
    const size_t count = own.rows * own.cells;
#pragma omp target teams distribute parallel for simd device(self->device) map(to : own)
    for (size_t index = 0; index < count; index++) {
        gather_value(&own, own.width, index / own.cells, index % own.cells);
    }
    return SEAHEAT_OK;
}

static seaheat_status audit(queue *self, const auditing *order, seaheat_error *error)
{
    (void)error;
    const auditing own = *order;
#pragma omp target teams distribute parallel for device(self->device) map(to : own)
    for (size_t cell = 0; cell < own.samples.cells; cell++) {
        audit_rows(&own, 0, own.samples.rows, cell);
    }
    return SEAHEAT_OK;
}

static seaheat_status thin(queue *self, const thinning *order, seaheat_error *error)
{
    (void)error;
    const thinning own = *order;
    const size_t count = (size_t)own.pools * own.cells;
#pragma omp target teams distribute parallel for simd device(self->device) map(to : own)
    for (size_t index = 0; index < count; index++) {
        thin_cell(&own, (int)(index / own.cells), index % own.cells);
    }
    return SEAHEAT_OK;
}

static seaheat_status average(queue *self, const double *before, const double *after, size_t cells,
                              double *result, seaheat_error *error)
{
    (void)error;
#pragma omp target teams distribute parallel for simd device(self->device)                         \
    is_device_ptr(before, after, result)
    for (size_t cell = 0; cell < cells; cell++) {
        result[cell] = average_of(before[cell], after[cell]);
    }
    return SEAHEAT_OK;
}

static seaheat_status smooth(queue *self, const smoothing *order, seaheat_error *error)
{
    (void)error;
    const smoothing own = *order;
    const size_t count = (size_t)own.count * own.cells;
#pragma omp target teams distribute parallel for simd device(self->device) map(to : own)
    for (size_t index = 0; index < count; index++) {
        smooth_value(&own, (int)(index / own.cells), index % own.cells);
    }
    return SEAHEAT_OK;
}

static seaheat_status detect(queue *self, const detection_step *order, seaheat_error *error)
{
    (void)error;
    const detection_step own = *order;
    const size_t count = own.rows * own.items;
#pragma omp target teams distribute parallel for device(self->device) map(to : own)
    for (size_t index = 0; index < count; index++) {
        do_item(&own, own.kind, index / own.items, index % own.items);
    }
    return SEAHEAT_OK;
}

static seaheat_status derive(queue *self, const baseline_step *order, seaheat_error *error)
{
    (void)error;
    const baseline_step own = *order;
    const size_t cells = own.record.cells;
#pragma omp target teams distribute parallel for device(self->device) map(to : own)
    for (size_t index = 0; index < own.rows * cells; index++) {
        do_baseline_item(&own, own.kind, index / cells, index % cells);
    }
    return SEAHEAT_OK;
}

static seaheat_status pool_years(queue *self, const yearly_pools *order, seaheat_error *error)
{
    (void)error;
    static openmp_yearly_kernel *const kernels[] = {sweep_openmp_16_yearly, sweep_openmp_32_yearly,
                                                    sweep_openmp_64_yearly};
    kernels[order->record.encoding.type](self->device, order);
    return SEAHEAT_OK;
}

const plugin *seaheat_plugin(void)
{
    static const plugin calls = {.abi = PLUGIN_ABI,
                                 .count_devices = count_devices,
                                 .start_device = start_device,
                                 .open_queue = open_queue,
                                 .close_queue = close_queue,
                                 .allocate = allocate,
                                 .release = release,
                                 .copy = copy,
                                 .expand = expand,
                                 .sweep = launch_sweep,
                                 .set_mark = pass_mark,
                                 .await_mark = pass_mark,
                                 .name_stage = name_stage,
                                 .adopt = adopt,
                                 .gather = gather,
                                 .audit = audit,
                                 .thin = thin,
                                 .average = average,
                                 .smooth = smooth,
                                 .detect = detect,
                                 .derive = derive,
                                 .pool_years = pool_years};
    return &calls;
}
