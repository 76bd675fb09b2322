#include "backend/engine.h"

#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"
#include "base/machine.h"
#include "base/numbers.h"

/* "auto" passes over a card on which a thread would get less than this. */
#define LEAST_DEVICE_BYTES (32 * MIB)

/* A GPU's runtime stays in the process once it is loaded, even if the job then takes the CPU. */
#define RUNTIME_ROOM GIB

#define SLABS_BETWEEN_TRIALS 16

typedef struct {
    const char *name;
    const backend *calls;
    bool is_tried_by_auto; /* as a faster way than cpu */
} named_backend;

static const named_backend backends[] = {
    {"cpu", &cpu_backend, false},       {"reference", &reference_backend, false},
    {"cuda", &device_backend, true},    {"hip", &device_backend, true},
    {"openmp", &device_backend, false},
};

struct engine {
    const seaheat_run_options *run;
    char plugin_folder[PATH_MAX];
    const named_backend *chosen; /* NULL until "auto" is settled */
    const instruction_set *isa;
    char reason[2 * sizeof(seaheat_error)];
    device_set devices;

    /* What "auto" has found. */
    bool has_searched;
    const named_backend *found;
    seaheat_error obstacles;

    pthread_t starter;
    bool is_starting;
    seaheat_status start_status;
    seaheat_error start_error;

    arena memory;
    reduction order;
    sweep_plan plan;
    ladder_plan ladders;

    pthread_mutex_t totals_lock;
    engine_totals totals;
};

struct engine_worker {
    engine *owner;
    assignment task;
    engine_totals totals;
    arena memory;
    void *scratch; /* on the host */
    device_worker *on_device;

    /* Where it has both: the latest seconds for a cell and pool, on the host and on the device. */
    double paces[2];
    unsigned slabs;
};

static seaheat_status find_backend(const char *name, const named_backend **found,
                                   seaheat_error *error)
{
    if (!name || strcmp(name, "auto") == 0) {
        return SEAHEAT_OK;
    }
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        if (strcmp(name, backends[i].name) == 0) {
            *found = &backends[i];
            return SEAHEAT_OK;
        }
    }
    return FAIL(error, SEAHEAT_ERROR_USAGE,
                "--backend is \"%s\", but must be auto, cpu, reference, cuda, hip or openmp", name);
}

bool is_device_backend(const char *name)
{
    const named_backend *named = NULL;
    return find_backend(name, &named, NULL) == SEAHEAT_OK && named &&
           named->calls == &device_backend;
}

static seaheat_status check_devices(const seaheat_run_options *run, seaheat_error *error)
{
    for (size_t i = 0; i < run->device_count; i++) {
        if (!run->devices || run->devices[i] < 0) {
            return FAIL(error, SEAHEAT_ERROR_USAGE, "--devices must list numbers from 0 up");
        }
    }
    return SEAHEAT_OK;
}

bool engine_uses_devices(const engine *self)
{
    return self->chosen && self->chosen->calls == &device_backend;
}

static bool is_built_for_auto(const engine *self, const named_backend *candidate)
{
    return candidate->is_tried_by_auto &&
           plugin_is_built(self->plugin_folder, candidate->name, NULL) == SEAHEAT_OK;
}

static seaheat_status try_devices(engine *self, const named_backend *candidate)
{
    seaheat_error unused;
    TRY(devices_start(self->plugin_folder, candidate->name, self->run, &self->devices, &unused));
    for (size_t i = 0; i < self->devices.count; i++) {
        const device *card = &self->devices.members[i];
        if (card->budget_bytes / card->workers < LEAST_DEVICE_BYTES) {
            return device_failure(card, &(seaheat_error){"its memory is nearly full"},
                                  &self->devices.obstacle);
        }
    }
    return SEAHEAT_OK;
}

/* Obstacles lack their advice, which is for those who asked for the back end by name. */
static void search_devices(engine *self)
{
    const uint64_t limit = self->run->memory_bytes;
    if (limit > 0 && limit < resident_bytes() + RUNTIME_ROOM) {
        error_set(&self->obstacles, ", but --memory leaves too little for a GPU's runtime");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(backends) && !self->found; i++) {
        if (!is_built_for_auto(self, &backends[i])) {
            continue;
        }
        if (try_devices(self, &backends[i]) == SEAHEAT_OK) {
            self->found = &backends[i];
        } else {
            error_append(&self->obstacles, "%s%s", self->obstacles.message[0] ? ", and " : ", but ",
                         self->devices.obstacle.message);
        }
    }
}

static void *start_devices(void *argument)
{
    engine *self = argument;
    if (self->has_searched) {
        search_devices(self);
        return NULL;
    }
    self->start_status = devices_start(self->plugin_folder, self->chosen->name, self->run,
                                       &self->devices, &self->start_error);
    return NULL;
}

/* On a thread of its own, which also leaves the caller's current device as it was. */
static void begin_start(engine *self)
{
    self->is_starting = pthread_create(&self->starter, NULL, start_devices, self) == 0;
    if (!self->is_starting) {
        start_devices(self);
    }
}

static seaheat_status await_start(engine *self, seaheat_error *error)
{
    if (self->is_starting) {
        pthread_join(self->starter, NULL);
        self->is_starting = false;
    }
    if (self->start_status != SEAHEAT_OK) {
        return FAIL(error, self->start_status, "%s", self->start_error.message);
    }
    return SEAHEAT_OK;
}

seaheat_status engine_open_in(const char *plugin_folder, const seaheat_run_options *run,
                              engine **opened, seaheat_error *error)
{
    const named_backend *named = NULL;
    const instruction_set *isa;
    *opened = NULL;
    TRY(find_backend(run->backend, &named, error));
    TRY(isa_find(run->isa, &isa, error));
    TRY(check_devices(run, error));
    if (named && named->calls == &device_backend) {
        TRY(plugin_is_built(plugin_folder, named->name, error));
    }
    engine *self = malloc(sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    *self =
        (engine){.run = run, .chosen = named, .isa = isa, .totals_lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(self->plugin_folder, sizeof self->plugin_folder, "%s", plugin_folder);
    if (engine_uses_devices(self)) {
        begin_start(self);
    }
    *opened = self;
    return SEAHEAT_OK;
}

seaheat_status engine_open(const seaheat_run_options *run, engine **opened, seaheat_error *error)
{
    char folder[PATH_MAX];
    default_plugin_folder(folder);
    return engine_open_in(folder, run, opened, error);
}

bool engine_is_auto(const engine *self)
{
    return !self->chosen;
}

void engine_wake(engine *self)
{
    if (engine_is_auto(self) && !self->has_searched) {
        self->has_searched = true;
        begin_start(self);
    }
}

seaheat_status engine_devices(engine *self, device_set **devices, seaheat_error *error)
{
    engine_wake(self);
    TRY(await_start(self, error));
    const bool has_any = engine_is_auto(self) ? self->found != NULL : engine_uses_devices(self);
    *devices = has_any ? &self->devices : NULL;
    return SEAHEAT_OK;
}

void engine_settle(engine *self, bool takes_devices, const job_cost *cost)
{
    if (!engine_is_auto(self)) {
        return;
    }
    await_start(self, NULL); /* so that the job's plan counts the runtime's memory */
    self->chosen = takes_devices ? self->found : &backends[0];
    bool is_any_built = false;
    for (size_t i = 0; cost && i < COUNT_OF(backends); i++) {
        is_any_built |= is_built_for_auto(self, &backends[i]);
    }
    if (is_any_built) {
        snprintf(self->reason, sizeof self->reason,
                 "about %.2g s of computing on the CPU against %.2g s with a GPU%s",
                 cost->cpu_seconds, cost->gpu_seconds,
                 cost->gpu_seconds < cost->cpu_seconds ? self->obstacles.message : "");
    } else if (cost) {
        snprintf(self->reason, sizeof self->reason, "no GPU back end was built");
    }
}

/* A GPU's runtime is loaded only where the GPU is expected to win. */
static seaheat_status settle_auto(engine *self, size_t cells, int pools, seaheat_error *error)
{
    const job_cost cost =
        estimate_cost(&self->ladders, &self->plan, self->isa, self->run->threads, cells, pools);
    device_set *devices = NULL;
    if (cost.gpu_seconds < cost.cpu_seconds) {
        TRY(engine_devices(self, &devices, error));
    }
    engine_settle(self, devices, &cost);
    return SEAHEAT_OK;
}

engine_choice engine_chosen(const engine *self)
{
    engine_choice choice = {.backend = self->chosen->name,
                            .reason = self->reason[0] ? self->reason : NULL,
                            .isa = self->chosen->calls == &cpu_backend ? self->isa->name : NULL,
                            .device_count = engine_uses_devices(self) ? self->devices.count : 0};
    for (size_t i = 0; i < choice.device_count; i++) {
        choice.device_names[i] = self->devices.members[i].facts.name;
    }
    return choice;
}

/* A job can only stop between bands, so a band of a heavy job is narrower. */
static size_t band_cells(const engine *self, int pools)
{
    const double longest_seconds = 0.65;
    const size_t liked = self->chosen->calls->band_cells;
    const double seconds =
        estimate_cost(&self->ladders, &self->plan, self->isa, 1, liked, pools).cpu_seconds;
    if (engine_uses_devices(self) || seconds <= longest_seconds) {
        return liked;
    }
    return size_max((size_t)((double)liked * longest_seconds / seconds), CELL_ALIGNMENT);
}

seaheat_status engine_choose(engine *self, const reduction *order, size_t cells, int pools,
                             engine_choice *choice, seaheat_error *error)
{
    self->order = *order;
    TRY(plan_sweeps(order, &self->memory, &self->plan, error));
    TRY(plan_ladders(order, &self->memory, &self->ladders, error));
    TRY(engine_is_auto(self) ? settle_auto(self, cells, pools, error) : await_start(self, error));
    *choice = engine_chosen(self);
    choice->band_cells = band_cells(self, pools);
    return SEAHEAT_OK;
}

void report_choice(const engine_choice *choice, seaheat_report *report)
{
    snprintf(report->backend, sizeof report->backend, "%s", choice->backend);
    snprintf(report->isa, sizeof report->isa, "%s", choice->isa ? choice->isa : "");
    report->device_count = choice->device_count;
    for (size_t i = 0; i < choice->device_count; i++) {
        snprintf(report->devices[i], sizeof report->devices[i], "%s", choice->device_names[i]);
    }
}

void announce_choice(const engine_choice *choice, const seaheat_run_options *run,
                     seaheat_report *report)
{
    if (choice->reason) {
        tell(run, SEAHEAT_NOTE, "using the %s back end: %s", choice->backend, choice->reason);
    }
    report_choice(choice, report);
}

static assignment assignment_for(const engine *self, const slab_limits *limits)
{
    return (assignment){.order = &self->order,
                        .plan = &self->plan,
                        .ladders = &self->ladders,
                        .limits = *limits,
                        .isa = self->isa};
}

/* Under "auto" the cores work beside the devices. NULL where they do not. */
static const backend *host_backend(const engine *self)
{
    return !engine_uses_devices(self) ? self->chosen->calls
           : self->has_searched       ? &cpu_backend
                                      : NULL;
}

size_t engine_worker_bytes(const engine *self, const slab_limits *limits)
{
    const assignment task = assignment_for(self, limits);
    const backend *on_host = host_backend(self);
    return (on_host ? on_host->worker_bytes(&task) : 0) +
           (engine_uses_devices(self) ? device_backend.worker_bytes(&task) : 0);
}

seaheat_status engine_worker_open(engine *self, int number, const slab_limits *limits,
                                  engine_worker **opened, seaheat_error *error)
{
    *opened = NULL;
    engine_worker *worker = malloc(sizeof *worker);
    if (!worker) {
        return OUT_OF_MEMORY(error);
    }
    *worker = (engine_worker){.owner = self, .task = assignment_for(self, limits)};
    worker->task.totals = &worker->totals;
    seaheat_status status = SEAHEAT_OK;
    if (engine_uses_devices(self)) {
        worker->task.device = devices_deal(&self->devices, number);
        status = device_worker_open(&worker->task, &worker->memory, &worker->on_device, error);
    }
    if (status == SEAHEAT_OK && host_backend(self)) {
        worker->scratch =
            arena_pages(&worker->memory, host_backend(self)->worker_bytes(&worker->task));
        status = worker->scratch ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    }
    if (status != SEAHEAT_OK) {
        engine_worker_close(worker);
        return status;
    }
    *opened = worker;
    return SEAHEAT_OK;
}

/* A worker that has both takes the one that it last found faster, and now and then the other. A
 * card or a link that is overloaded thus loses workers until it is as fast as a core. */
static bool takes_device(engine_worker *worker)
{
    if (!worker->on_device || !worker->scratch) {
        return worker->on_device;
    }
    const bool tries_other = ++worker->slabs % SLABS_BETWEEN_TRIALS == 0;
    return (worker->paces[true] <= worker->paces[false]) != tries_other;
}

seaheat_status engine_reduce(engine_worker *worker, const slab *samples, const curves *result,
                             seaheat_error *error)
{
    const bool is_on_device = takes_device(worker);
    const double start = seconds_now();
    if (is_on_device) {
        TRY(device_worker_reduce(worker->on_device, samples, result, error));
    } else {
        host_backend(worker->owner)->reduce(&worker->task, samples, result, worker->scratch);
    }
    const double seconds = seconds_now() - start;
    worker->totals.compute_seconds += is_on_device ? 0 : seconds;
    if (samples->cells > 0) {
        const int columns = samples->pools + worker->owner->order.window - 1;
        worker->paces[is_on_device] = seconds / (double)samples->cells / columns;
    }
    return SEAHEAT_OK;
}

void engine_name_stage(const engine_worker *worker, const char *name)
{
    if (worker->task.device) {
        worker->task.device->calls->name_stage(name);
    }
}

void engine_worker_close(engine_worker *worker)
{
    if (!worker) {
        return;
    }
    engine *owner = worker->owner;
    if (worker->on_device) {
        device_worker_close(worker->on_device);
    }
    pthread_mutex_lock(&owner->totals_lock);
    owner->totals.transfer_seconds += worker->totals.transfer_seconds;
    owner->totals.compute_seconds += worker->totals.compute_seconds;
    owner->totals.bytes_sent += worker->totals.bytes_sent;
    pthread_mutex_unlock(&owner->totals_lock);
    arena_free(&worker->memory);
    free(worker);
}

engine_totals engine_total(const engine *self)
{
    return self->totals;
}

void engine_close(engine *self)
{
    if (self) {
        await_start(self, NULL);
        arena_free(&self->memory);
        free(self);
    }
}
