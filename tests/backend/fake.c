#include "backend/fake.h"

#include <stdlib.h>
#include <string.h>

#include "backend/fake_queue.h"
#include "backend/one_lane.h"
#include "kernel/baselines/steps.h"
#include "kernel/baselines/year_steps.h"
#include "kernel/events/steps.h"

#define ALIGNMENT 64

typedef void fake_kernel(int device, const sweep *side, const slab *samples, const curves *result,
                         void *scratch);
fake_kernel sweep_fake_16, sweep_fake_32, sweep_fake_64;
typedef void fake_yearly_kernel(int device, const yearly_pools *order);
fake_yearly_kernel sweep_fake_16_yearly, sweep_fake_32_yearly, sweep_fake_64_yearly;

SEAHEAT_API fake_state fake_machine;

static long setting(const char *name, long usual)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : usual;
}

/* For the tests of the command, which cannot reach the machine itself. */
__attribute__((constructor)) static void heed_environment(void)
{
    fake_machine.device_count = (int)setting("FAKE_DEVICE_COUNT", 1);
    for (int i = 0; i < fake_machine.device_count; i++) {
        fake_machine.devices[i].memory_bytes = (size_t)setting("FAKE_DEVICE_BYTES", 1 << 30);
        fake_machine.devices[i].failing_call = (int)setting("FAKE_FAILING_CALL", 0);
    }
}

static seaheat_status fail(device_fault fault, const char *complaint, seaheat_error *error)
{
    last_fault = fault;
    return PLUGIN_FAIL(error, "%s", complaint);
}

static seaheat_status count_call(fake_device *device, seaheat_error *error)
{
    return ++device->calls == device->failing_call
               ? fail(FAULT_UNKNOWN, "it fell off the bus", error)
               : SEAHEAT_OK;
}

static void work_until(queue *self, size_t end)
{
    if (self->is_echoing) {
        pthread_join(self->echo, NULL);
        self->is_echoing = false;
    }
    for (; self->done < end; self->done++) {
        const order *next = &self->orders[self->done % MOST_QUEUED];
        if (next->bytes > 0) {
            memcpy(next->to, next->from, next->bytes);
        }
        for (size_t i = 0; i < next->packed.segments * CELL_ALIGNMENT; i++) {
            expand_sample(&next->packed, i, next->to);
        }
    }
}

static seaheat_status enqueue(queue *self, order next, seaheat_error *error)
{
    TRY(count_call(self->device, error));
    if (self->queued - self->done == MOST_QUEUED) {
        work_until(self, self->done + 1);
    }
    self->orders[self->queued++ % MOST_QUEUED] = next;
    return SEAHEAT_OK;
}

static seaheat_status count_devices(int *count, seaheat_error *error)
{
    *count = fake_machine.device_count;
    return fake_machine.complaint ? fail(fake_machine.fault, fake_machine.complaint, error)
                                  : SEAHEAT_OK;
}

static seaheat_status start_device(int number, device_facts *facts, seaheat_error *error)
{
    fake_device *device = &fake_machine.devices[number];
    snprintf(facts->name, sizeof facts->name, "Fake %d", number);
    snprintf(facts->pci_address, sizeof facts->pci_address, "0000:%02d:00.0", number);
    facts->free_bytes = device->memory_bytes + device->boasted_bytes;
    facts->multiprocessors = 100;
    facts->advice = device->complaint ? "try another" : NULL;
    return device->complaint ? fail(device->fault, device->complaint, error)
                             : count_call(device, error);
}

static seaheat_status open_queue(int number, queue **opened, seaheat_error *error)
{
    *opened = calloc(1, sizeof **opened);
    if (!*opened) {
        return PLUGIN_FAIL(error, "the host is out of memory");
    }
    (*opened)->device = &fake_machine.devices[number];
    (*opened)->device->queues++;
    return count_call((*opened)->device, error);
}

static void close_queue(queue *self)
{
    self->device->queues--;
    free(self);
}

/* The size lies before the memory, which starts as rubbish. */
static seaheat_status allocate(queue *self, memory_kind kind, size_t bytes, void **memory,
                               seaheat_error *error)
{
    TRY(count_call(self->device, error));
    const size_t counted = kind == MEMORY_DEVICE ? bytes : 0;
    void *block;
    if (atomic_fetch_add(&self->device->allocated_bytes, counted) + counted >
            self->device->memory_bytes ||
        posix_memalign(&block, ALIGNMENT, ALIGNMENT + bytes) != 0) {
        self->device->allocated_bytes -= counted;
        last_fault = FAULT_MEMORY;
        return out_of_device_memory(bytes, error);
    }
    *(size_t *)block = counted;
    *memory = memset((char *)block + ALIGNMENT, 0x41, bytes);
    return SEAHEAT_OK;
}

static void release(queue *self, memory_kind kind, void *memory)
{
    (void)kind;
    work_until(self, self->queued);
    if (memory) {
        size_t *block = (size_t *)((char *)memory - ALIGNMENT);
        self->device->allocated_bytes -= *block;
        free(block);
    }
}

static seaheat_status copy(queue *self, copy_kind kind, void *to, const void *from, size_t bytes,
                           seaheat_error *error)
{
    self->device->crossed_bytes += kind == COPY_ON_DEVICE ? 0 : bytes;
    return enqueue(self, (order){.to = to, .from = from, .bytes = bytes}, error);
}

static seaheat_status expand(queue *self, const packed_rows *packed, void *to, seaheat_error *error)
{
    return enqueue(self, (order){.to = to, .packed = *packed}, error);
}

seaheat_status begin_kernel(queue *self, seaheat_error *error)
{
    TRY(count_call(self->device, error));
    work_until(self, self->queued);
    return SEAHEAT_OK;
}

static seaheat_status gather(queue *self, const gathering *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (size_t row = 0; row < job->rows; row++) {
        for (size_t cell = 0; cell < job->cells; cell++) {
            gather_value(job, job->width, row, cell);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status audit(queue *self, const auditing *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (size_t cell = 0; cell < job->samples.cells; cell++) {
        audit_rows(job, 0, job->samples.rows, cell);
    }
    return SEAHEAT_OK;
}

static seaheat_status thin(queue *self, const thinning *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (int pool = 0; pool < job->pools; pool++) {
        for (size_t cell = 0; cell < job->cells; cell++) {
            thin_cell(job, pool, cell);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status average(queue *self, const double *before, const double *after, size_t cells,
                              double *result, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (size_t cell = 0; cell < cells; cell++) {
        result[cell] = average_of(before[cell], after[cell]);
    }
    return SEAHEAT_OK;
}

static seaheat_status smooth(queue *self, const smoothing *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (int row = 0; row < job->count; row++) {
        for (size_t cell = 0; cell < job->cells; cell++) {
            smooth_value(job, row, cell);
        }
    }
    return SEAHEAT_OK;
}

/* Backwards, so that an item which counts on an earlier one shows. */
static seaheat_status detect(queue *self, const detection_step *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (size_t row = job->rows; row-- > 0;) {
        for (size_t item = job->items; item-- > 0;) {
            do_item(job, job->kind, row, item);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status derive(queue *self, const baseline_step *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (size_t row = job->rows; row-- > 0;) {
        for (size_t cell = job->record.cells; cell-- > 0;) {
            do_baseline_item(job, job->kind, row, cell);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status pool_years(queue *self, const yearly_pools *job, seaheat_error *error)
{
    static fake_yearly_kernel *const kernels[] = {sweep_fake_16_yearly, sweep_fake_32_yearly,
                                                  sweep_fake_64_yearly};
    TRY(begin_kernel(self, error));
    kernels[job->record.encoding.type](0, job);
    return SEAHEAT_OK;
}

static seaheat_status inflate(queue *self, const inflation *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (size_t i = 0; i < job->count; i++) {
        const deflated_chunk *chunk = &job->chunks[i];
        inflater_memory shared;
        job->statuses[i] = inflate_chunk(chunk, &shared);
        if (self->device->inflates_wrongly) {
            chunk->values[chunk->plain_bytes - 1]++;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status place(queue *self, const placing *job, seaheat_error *error)
{
    TRY(begin_kernel(self, error));
    for (size_t piece = 0; piece < job->count; piece++) {
        for (uint32_t cell = 0; cell < job->most_cells; cell += PLACED_AT_ONCE) {
            place_values(job, job->width, piece, cell, 1);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status launch_sweep(queue *self, const sweep *job, const slab *samples,
                                   const curves *result, void *scratch, seaheat_error *error)
{
    static fake_kernel *const kernels[] = {sweep_fake_16, sweep_fake_32, sweep_fake_64};
    TRY(begin_kernel(self, error));
    kernels[job->encoding.type](0, job, samples, result, scratch);
    self->device->sweeps++;
    return SEAHEAT_OK;
}

static seaheat_status set_mark(queue *self, int mark, seaheat_error *error)
{
    self->marks[mark] = self->queued;
    return count_call(self->device, error);
}

static seaheat_status await_mark(queue *self, int mark, seaheat_error *error)
{
    work_until(self, self->marks[mark]);
    return count_call(self->device, error);
}

static void name_stage(const char *name)
{
    (void)name;
}

static seaheat_status adopt(queue *self, const void *memory, seaheat_error *error)
{
    (void)memory;
    return count_call(self->device, error);
}

const plugin *seaheat_plugin(void)
{
    static plugin calls = {.abi = PLUGIN_ABI,
                           .count_devices = count_devices,
                           .start_device = start_device,
                           .open_queue = open_queue,
                           .close_queue = close_queue,
                           .allocate = allocate,
                           .release = release,
                           .copy = copy,
                           .expand = expand,
                           .sweep = launch_sweep,
                           .set_mark = set_mark,
                           .await_mark = await_mark,
                           .name_stage = name_stage,
                           .adopt = adopt,
                           .gather = gather,
                           .audit = audit,
                           .thin = thin,
                           .average = average,
                           .smooth = smooth,
                           .detect = detect,
                           .derive = derive,
                           .pool_years = pool_years,
                           .inflate = inflate,
                           .place = place,
                           .probes = &fake_probes};
    if (calls.abi != PLUGIN_ABI + fake_machine.abi_offset) { /* several threads may load it */
        calls.abi = PLUGIN_ABI + fake_machine.abi_offset;
    }
    fake_machine.times_loaded++;
    return &calls;
}
