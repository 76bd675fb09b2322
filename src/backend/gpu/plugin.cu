/* The cuda plugin where nvcc compiles it, and the hip plugin where hipcc does. */
#include <stdlib.h>

#include "backend/gpu/resident.h"
#include "base/numbers.h"
#include "kernel/baselines/year_steps.h"

#define EXPAND_THREADS 256

thread_local gpu_status last_failure = GPU(Success);

static __global__ void __launch_bounds__(EXPAND_THREADS)
    expand_rows(const packed_rows packed, void *to)
{
    const size_t index = (size_t)blockIdx.x * EXPAND_THREADS + threadIdx.x;
    if (index < packed.segments * CELL_ALIGNMENT) {
        expand_sample(&packed, index, to);
    }
}

static seaheat_status count_devices(int *count, seaheat_error *error)
{
    const gpu_status status = GPU(GetDeviceCount)(count);
    if (status != GPU(Success)) {
        return PLUGIN_FAIL(error, "its runtime says \"%s\"", note_failure(status));
    }
    return SEAHEAT_OK;
}

#define BUILT_FOR AS_TEXT(ARCHITECTURES)

static seaheat_status launch_first(device_facts *facts, seaheat_error *error)
{
    LAUNCH(expand_rows, 1, EXPAND_THREADS, 0, 0, packed_rows(), nullptr);
    gpu_status status = GPU(GetLastError)();
    if (status == GPU(Success)) {
        status = GPU(StreamSynchronize)(0);
    }
    if (status != GPU(Success)) {
        facts->advice =
            "either this card is not among the plugin's architectures (" BUILT_FOR
            "), or the toolkit and the driver do not match. Build again with the newest " TOOLKIT
            " that the driver supports, and with the card in -D" ARCHITECTURE_OPTION;
        return PLUGIN_FAIL(error, "the first kernel launch failed: %s", note_failure(status));
    }
    return SEAHEAT_OK;
}

static seaheat_status start_device(int number, device_facts *facts, seaheat_error *error)
{
    gpu_properties properties;
    size_t total_bytes;
    GPU_TRY("asking for its name", GPU(GetDeviceProperties)(&properties, number));
    snprintf(facts->name, sizeof facts->name, "%s", properties.name);
    facts->multiprocessors = properties.multiProcessorCount;
    GPU_TRY("asking for its address",
            GPU(DeviceGetPCIBusId)(facts->pci_address, sizeof facts->pci_address, number));
    GPU_TRY("starting it", GPU(SetDevice)(number));
    GPU_TRY("asking for its memory", GPU(MemGetInfo)(&facts->free_bytes, &total_bytes));
    return launch_first(facts, error);
}

static seaheat_status open_queue(int number, queue **opened, seaheat_error *error)
{
    GPU_TRY("selecting it", GPU(SetDevice)(number));
    queue *self = *opened = (queue *)calloc(1, sizeof *self);
    if (!self) {
        return PLUGIN_FAIL(error, "the host is out of memory");
    }
    GPU_TRY("creating a stream", GPU(StreamCreateWithFlags)(&self->stream, GPU(StreamNonBlocking)));
    for (int i = 0; i < QUEUE_MARKS; i++) {
        GPU_TRY("creating an event",
                GPU(EventCreateWithFlags)(&self->marks[i], GPU(EventDisableTiming)));
    }
    return SEAHEAT_OK;
}

/* Closing and releasing fail only after a failure that has been reported, or when no result is
 * left to spoil. */
static void close_queue(queue *self)
{
    for (int i = 0; i < QUEUE_MARKS; i++) {
        if (self->marks[i]) {
            (void)GPU(EventDestroy)(self->marks[i]);
        }
    }
    if (self->stream) {
        (void)GPU(StreamDestroy)(self->stream);
    }
    free(self);
}

static void release(queue *self, memory_kind kind, void *memory)
{
    if (memory) {
        (void)GPU(StreamSynchronize)(self->stream);
        (void)(kind == MEMORY_PINNED ? gpu_unpin(memory) : GPU(Free)(memory));
    }
}

static seaheat_status allocate(queue *, memory_kind kind, size_t bytes, void **memory,
                               seaheat_error *error)
{
    if (kind == MEMORY_PINNED) {
        return checked("pinning host memory", gpu_pin(memory, bytes), error);
    }
    const gpu_status status = GPU(Malloc)(memory, bytes);
    if (status == GPU_OUT_OF_MEMORY) {
        note_failure(status);
        return out_of_device_memory(bytes, error);
    }
    return checked("allocating memory", status, error);
}

static seaheat_status copy(queue *self, copy_kind kind, void *to, const void *from, size_t bytes,
                           seaheat_error *error)
{
    static const GPU(MemcpyKind) directions[] = {GPU(MemcpyHostToDevice), GPU(MemcpyDeviceToHost),
                                                 GPU(MemcpyDeviceToDevice)};
    return checked("a copy", GPU(MemcpyAsync)(to, from, bytes, directions[kind], self->stream),
                   error);
}

static seaheat_status expand(queue *self, const packed_rows *packed, void *to, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(packed->segments * CELL_ALIGNMENT, EXPAND_THREADS);
    LAUNCH(expand_rows, blocks, EXPAND_THREADS, 0, self->stream, *packed, to);
    return checked("launching the expansion", GPU(GetLastError)(), error);
}

static seaheat_status launch_sweep(queue *self, const sweep *order, const slab *samples,
                                   const curves *result, void *scratch, seaheat_error *error)
{
    static gpu_kernel *const kernels[] = {sweep_gpu_16, sweep_gpu_32, sweep_gpu_64};
    return checked("launching the sweep",
                   kernels[order->encoding.type](self->stream, order, samples, result, scratch),
                   error);
}

static seaheat_status pool_years(queue *self, const yearly_pools *order, seaheat_error *error)
{
    static gpu_yearly_kernel *const kernels[] = {sweep_gpu_16_yearly, sweep_gpu_32_yearly,
                                                 sweep_gpu_64_yearly};
    return checked("launching the pools of the years",
                   kernels[order->record.encoding.type](self->stream, order), error);
}

static seaheat_status set_mark(queue *self, int mark, seaheat_error *error)
{
    return checked("recording an event", GPU(EventRecord)(self->marks[mark], self->stream), error);
}

static seaheat_status await_mark(queue *self, int mark, seaheat_error *error)
{
    return checked("a kernel or a copy", GPU(EventSynchronize)(self->marks[mark]), error);
}

static void name_stage(const char *name)
{
    static thread_local bool is_in_range = false;
    if (is_in_range) {
        pop_range();
    }
    is_in_range = name != NULL;
    if (is_in_range) {
        push_range(name);
    }
}

const plugin *seaheat_plugin(void)
{
    static const plugin calls = {PLUGIN_ABI, count_devices, start_device, open_queue, close_queue,
                                 allocate,   release,       copy,         expand,     launch_sweep,
                                 set_mark,   await_mark,    name_stage,   adopt,      gather,
                                 audit,      thin,          average,      smooth,     detect,
                                 derive,     pool_years,    gpu_inflate,  gpu_place,  gpu_probes()};
    return &calls;
}
