#include "source/array/workspace.h"

#include <stdlib.h>
#include <string.h>

#include "backend/engine.h"
#include "backend/odd_samples.h"
#include "base/numbers.h"
#include "base/threads.h"

enum {
    AUDITED_ROWS = 8 /* at a time, which the host's cache can follow side by side */
};

struct workspace_block {
    struct workspace_block *next;
    memory_kind kind;
    void *memory;
};

seaheat_status workspace_open(workspace *self, seaheat_error *error)
{
    const device *card = self->card;
    return card ? card->calls->open_queue(card->number, &self->work, error) : SEAHEAT_OK;
}

seaheat_status workspace_close(workspace *self, seaheat_status status, seaheat_error *error)
{
    for (const struct workspace_block *block = self->blocks; block; block = block->next) {
        self->card->calls->release(self->work, block->kind, block->memory);
    }
    if (self->work) {
        self->card->calls->close_queue(self->work);
    }
    arena_free(&self->memory);
    if (self->card && status == SEAHEAT_ERROR_BACKEND) {
        const seaheat_error cause = *error;
        return device_failure(self->card, &cause, error);
    }
    return status;
}

seaheat_status workspace_allocate(workspace *self, memory_kind kind, size_t bytes, void **memory,
                                  seaheat_error *error)
{
    if (!self->card) {
        *memory = arena_pages(&self->memory, bytes);
        return *memory ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    }
    struct workspace_block *block = arena_array(&self->memory, 1, sizeof *block);
    if (!block) {
        return OUT_OF_MEMORY(error);
    }
    TRY(self->card->calls->allocate(self->work, kind, bytes, memory, error));
    *block = (struct workspace_block){self->blocks, kind, *memory};
    self->blocks = block;
    return SEAHEAT_OK;
}

seaheat_status workspace_share(workspace *self, const void *table, size_t bytes,
                               const void **shared, seaheat_error *error)
{
    *shared = table;
    if (!self->card) {
        return SEAHEAT_OK;
    }
    void *copy;
    TRY(workspace_allocate(self, MEMORY_DEVICE, bytes, &copy, error));
    *shared = copy;
    return workspace_send(self, copy, table, bytes, error);
}

seaheat_status workspace_send(const workspace *self, void *to, const void *from, size_t bytes,
                              seaheat_error *error)
{
    if (self->card) {
        return self->card->calls->copy(self->work, COPY_TO_DEVICE, to, from, bytes, error);
    }
    memcpy(to, from, bytes);
    return SEAHEAT_OK;
}

seaheat_status workspace_fetch(const workspace *self, void *to, const void *from, size_t bytes,
                               seaheat_error *error)
{
    if (!self->card) {
        memcpy(to, from, bytes);
        return SEAHEAT_OK;
    }
    TRY(self->card->calls->copy(self->work, COPY_TO_HOST, to, from, bytes, error));
    return workspace_await(self, error);
}

INLINE void copy_row(const gathering *job, size_t width, size_t row)
{
    const int32_t pick = job->picks[row];
    if (pick >= 0 && job->cell_stride == 1) {
        memcpy((char *)job->to + row * job->to_stride * width, place_of(job, width, pick, 0),
               job->cells * width);
        return;
    }
    for (size_t cell = 0; cell < job->cells; cell++) {
        put_value(job, width, row, cell, pick_value(job, width, pick, cell));
    }
}

/* Each row is checked while it is in the cache. */
INLINE void gather_on_host(const instruction_set *isa, const gathering job, size_t width)
{
    for (size_t row = 0; row < job.rows; row++) {
        copy_row(&job, width, row);
        for (size_t cell = 0; job.is_land && cell < job.cells; cell++) {
            if (job.is_land[cell]) {
                put_value(&job, width, row, cell, job.filler);
            }
        }
        const char *copied = (const char *)job.to + row * job.to_stride * width;
        if (job.alarm && !*job.alarm) {
            const sample_limits limits = job.limits;
            *job.alarm = has_odd_sample(isa, &limits, copied, job.cells);
        }
    }
}

seaheat_status workspace_gather(const workspace *self, const gathering *job, seaheat_error *error)
{
    if (self->card) {
        return self->card->calls->gather(self->work, job, error);
    }
    if (job->width == sizeof(uint16_t)) {
        gather_on_host(self->isa, *job, sizeof(uint16_t));
    } else if (job->width == sizeof(uint32_t)) {
        gather_on_host(self->isa, *job, sizeof(uint32_t));
    } else {
        gather_on_host(self->isa, *job, sizeof(uint64_t));
    }
    return SEAHEAT_OK;
}

seaheat_status workspace_audit(const workspace *self, const auditing *job, seaheat_error *error)
{
    if (self->card) {
        return self->card->calls->audit(self->work, job, error);
    }
    const size_t rows = job->samples.rows;
    for (size_t row = 0; row < rows; row += AUDITED_ROWS) {
        for (size_t cell = 0; cell < job->samples.cells; cell++) {
            audit_rows(job, row, size_min(row + AUDITED_ROWS, rows), cell);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status workspace_await(const workspace *self, seaheat_error *error)
{
    if (!self->card) {
        return SEAHEAT_OK;
    }
    TRY(self->card->calls->set_mark(self->work, 0, error));
    return self->card->calls->await_mark(self->work, 0, error);
}

/* ---- Reaching a device --------------------------------------------------------------------- */

typedef struct {
    const char *plugin_folder;
    const seaheat_array *array;
    const seaheat_curves *result;
    device *card;
    device_set devices;
} approach;

static seaheat_status adopt_arrays(workspace *place, const approach *self, seaheat_error *error)
{
    const void *arrays[3 + SEAHEAT_MAX_PERCENTILES] = {self->array->values, self->result->mean,
                                                       self->result->samples};
    for (size_t i = 0; i < self->result->percentile_count; i++) {
        arrays[3 + i] = self->result->thresholds[i];
    }
    TRY(workspace_open(place, error));
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        if (arrays[i]) {
            TRY(place->card->calls->adopt(place->work, arrays[i], error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status wake_device(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    approach *self = context;
    const seaheat_run_options one = {
        .threads = 1, .devices = &self->array->device, .device_count = 1};
    TRY(devices_wake(self->plugin_folder, self->array->device_backend, &one, &self->devices,
                     error));
    *self->card = self->devices.members[0];
    workspace place = {.card = self->card};
    return workspace_close(&place, adopt_arrays(&place, self, error), error);
}

/* On a thread of its own, which leaves the caller's current device as it was. */
seaheat_status reach_device(const char *plugin_folder, const seaheat_array *array,
                            const seaheat_curves *result, const seaheat_run_options *run,
                            device *card, seaheat_error *error)
{
    if (!is_device_backend(array->device_backend) || array->device < 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the array is said to be on \"%s\" device %d, but that must be cuda, hip or "
                    "openmp, and a number from 0 up",
                    array->device_backend, array->device);
    }
    if ((strcmp(run->backend, "auto") != 0 && strcmp(run->backend, array->device_backend) != 0) ||
        (run->device_count > 0 &&
         (run->device_count > 1 || !run->devices || run->devices[0] != array->device))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the array is on %s device %d, and is worked on there; name no other back end "
                    "or device",
                    array->device_backend, array->device);
    }
    approach self = {
        .plugin_folder = plugin_folder, .array = array, .result = result, .card = card};
    stage work = {.name = "waiting for the device"};
    return run_threads(run, &work, 1, wake_device, &self, error);
}

size_t device_room(const device *card)
{
    return card->facts.free_bytes / 2;
}

void report_device(const device *card, seaheat_report *report)
{
    const engine_choice choice = {
        .backend = card->backend, .device_count = 1, .device_names = {card->facts.name}};
    report_choice(&choice, report);
}
