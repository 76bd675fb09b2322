#include "source/array/device.h"

#include <string.h>

#include "backend/engine.h"
#include "base/numbers.h"
#include "source/archive/state.h"

typedef struct {
    const seaheat_array *array;
    const seaheat_curves *result;
    uint64_t limit;
    device_set devices;
} approach;

static seaheat_status adopt_arrays(const approach *self, const workspace *place,
                                   seaheat_error *error)
{
    const void *arrays[4 + SEAHEAT_MAX_PERCENTILES] = {self->array->values, self->result->mean,
                                                       self->result->samples, self->result->slope};
    for (size_t i = 0; i < self->result->percentile_count; i++) {
        arrays[4 + i] = self->result->thresholds[i];
    }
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
    const seaheat_run_options one = {.threads = 1,
                                     .devices = &self->array->device,
                                     .device_count = 1,
                                     .device_memory_bytes = self->limit};
    char folder[PATH_MAX];
    default_plugin_folder(folder);
    TRY(devices_wake(folder, self->array->device_backend, &one, &self->devices, error));
    workspace place = {.card = self->devices.members};
    const seaheat_status status = workspace_open(&place, error);
    return workspace_close(
        &place, status == SEAHEAT_OK ? adopt_arrays(self, &place, error) : status, error);
}

seaheat_status array_reach_device(day_source *source, const seaheat_curves *climatology,
                                  seaheat_error *error)
{
    archive *self = (archive *)source;
    const seaheat_array *array = self->catalog.array;
    const seaheat_run_options *run = source->run;
    if (!array->device_backend) {
        return SEAHEAT_OK;
    }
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
    approach way = {array, climatology, .limit = run->device_memory_bytes};
    device *card;
    TRY(ALLOCATE(&self->memory, card, 1, error));
    TRY(run_threads(run, &(stage){.name = "waiting for the device"}, 1, wake_device, &way, error));
    *card = way.devices.members[0];
    source->card = card;
    return SEAHEAT_OK;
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
