#include "backend/device/devices.h"

#include <dlfcn.h>
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/ranks.h"

void default_plugin_folder(char folder[PATH_MAX])
{
    static const char in_library = 0;
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(&in_library, &library) || !realpath(library.dli_fname, path)) {
        snprintf(path, sizeof path, "/");
    }
    snprintf(folder, PATH_MAX, "%.*s/seaheat", (int)(strrchr(path, '/') - path), path);
}

typedef struct {
    char text[PATH_MAX + 32];
} plugin_path;

static plugin_path path_of(const char *folder, const char *backend)
{
    plugin_path path;
    snprintf(path.text, sizeof path.text, "%s/%s.so", folder, backend);
    return path;
}

seaheat_status plugin_is_built(const char *folder, const char *backend, seaheat_error *error)
{
    const plugin_path path = path_of(folder, backend);
    if (access(path.text, F_OK) != 0) {
        return FAIL(error, SEAHEAT_ERROR_BACKEND,
                    "the %s back end was not built: there is no %s; build seaheat where its "
                    "compiler is installed, or use --backend cpu",
                    backend, path.text);
    }
    return SEAHEAT_OK;
}

static seaheat_status advise(seaheat_status status, const char *advice, seaheat_error *error)
{
    if (status != SEAHEAT_OK && advice) {
        error_append(error, "; %s", advice);
    }
    return status;
}

/* A plugin is never closed: Hygon's runtime is reported to crash after dlclose. */
static seaheat_status load(const char *folder, const char *backend, const plugin **calls,
                           const char **advice, seaheat_error *error)
{
    TRY(plugin_is_built(folder, backend, error));
    const plugin_path path = path_of(folder, backend);
    void *library = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "seaheat_plugin") : NULL;
    if (!symbol) {
        *advice = "load the toolkit that it was built with, or build it again";
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "the %s back end failed to load: %s", backend,
                    dlerror());
    }
    const plugin *(*entry)(void);
    memcpy(&entry, &symbol, sizeof entry);
    *calls = entry();
    if ((*calls)->abi != PLUGIN_ABI) {
        *advice = "build both from one source";
        return FAIL(
            error, SEAHEAT_ERROR_BACKEND,
            "the %s back end failed to load: %s has interface %d, but this library needs %d",
            backend, path.text, (*calls)->abi, PLUGIN_ABI);
    }
    return SEAHEAT_OK;
}

seaheat_status plugin_load(const char *folder, const char *backend, const plugin **calls,
                           seaheat_error *error)
{
    const char *advice = NULL;
    const seaheat_status status = load(folder, backend, calls, &advice, error);
    return advise(status, advice, error);
}

seaheat_status device_failure(const device *self, const seaheat_error *cause, seaheat_error *error)
{
    error_set(error, "%s device %d", self->backend, self->number);
    if (self->facts.name[0]) {
        error_append(error, " (%s)", self->facts.name);
    }
    error_append(error, ": %s", cause->message);
    return SEAHEAT_ERROR_BACKEND;
}

static seaheat_status list_devices(const plugin *calls, const char *backend,
                                   const seaheat_run_options *run, device_set *devices,
                                   seaheat_error *error)
{
    int visible = 0;
    seaheat_error cause = {"none is visible to this process"};
    if (calls->count_devices(&visible, &cause) != SEAHEAT_OK || visible == 0) {
        devices->advice = "run on a node that has one, or use --backend cpu";
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "the %s back end found no device: %s", backend,
                    cause.message);
    }
    const size_t listed =
        size_min(run->device_count ? run->device_count : (size_t)visible, SEAHEAT_MAX_DEVICES);
    for (size_t i = 0; i < run->device_count; i++) {
        if (run->devices[i] >= visible) {
            return FAIL(error, SEAHEAT_ERROR_BACKEND,
                        "the %s back end found no device %d: --devices may list 0 to %d", backend,
                        run->devices[i], visible - 1);
        }
    }
    /* A node's ranks take its devices in order, as they take its cores. */
    const rank_place place = own_place(run);
    const size_t ranks = (size_t)place.node_count;
    const size_t first = listed * (size_t)place.node_rank / ranks;
    const size_t own = size_max(listed * ((size_t)place.node_rank + 1) / ranks - first, 1);
    devices->ranks_on_each = divide_up(ranks, listed);
    /* Each device needs a thread to feed it. */
    devices->count = size_min(own, (size_t)run->threads);
    for (size_t i = 0; i < devices->count; i++) {
        devices->members[i] =
            (device){.calls = calls,
                     .backend = backend,
                     .number = run->device_count ? run->devices[first + i] : (int)(first + i),
                     .overlaps = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    }
    return SEAHEAT_OK;
}

static bool load_topology(hwloc_topology_t topology)
{
#if HWLOC_API_VERSION >= 0x20100
    /* This plugin adds only vendors' names to what Linux tells, and leaks 2 MB of them. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "pci");
#endif
#if HWLOC_API_VERSION >= 0x20000
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
#else
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_WHOLE_IO);
#endif
    return hwloc_topology_load(topology) == 0;
}

/* Placement only gains speed, so a machine that hides its layout is no error. */
static void find_near_cores(device_set *devices)
{
    cpu_set_t allowed;
    hwloc_topology_t topology;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        hwloc_topology_init(&topology) != 0) {
        return;
    }
    const bool is_loaded = load_topology(topology);
    for (size_t i = 0; is_loaded && i < devices->count; i++) {
        device *member = &devices->members[i];
        hwloc_obj_t card = hwloc_get_pcidev_by_busidstring(topology, member->facts.pci_address);
        if (card) {
            cpu_set_t near;
            hwloc_cpuset_to_glibc_sched_affinity(
                topology, hwloc_get_non_io_ancestor_obj(topology, card)->cpuset, &near,
                sizeof near);
            CPU_AND(&member->near_cores, &near, &allowed);
        }
    }
    hwloc_topology_destroy(topology);
}

/* A tenth stays free for the runtime, and a card that is listed twice, or that ranks share, is not
 * spent twice. */
static void share_memory(device_set *devices, int threads)
{
    for (size_t i = 0; i < devices->count; i++) {
        device *member = &devices->members[i];
        size_t listings = 1;
        for (size_t other = 0; other < devices->count; other++) {
            listings += other != i && devices->members[other].number == member->number;
        }
        member->budget_bytes =
            member->facts.free_bytes / 10 * 9 / listings / devices->ranks_on_each;
        member->workers = (int)divide_up((size_t)threads, devices->count);
    }
}

static seaheat_status wake(const char *folder, const char *backend, const seaheat_run_options *run,
                           device_set *devices, seaheat_error *error)
{
    const plugin *calls;
    devices->advice = NULL;
    TRY(load(folder, backend, &calls, &devices->advice, error));
    TRY(list_devices(calls, backend, run, devices, error));
    for (size_t i = 0; i < devices->count; i++) {
        device *member = &devices->members[i];
        seaheat_error cause;
        if (calls->start_device(member->number, &member->facts, &cause) != SEAHEAT_OK) {
            devices->advice = member->facts.advice;
            return device_failure(member, &cause, error);
        }
        if (run->device_memory_bytes > 0) {
            member->facts.free_bytes = size_min(member->facts.free_bytes, run->device_memory_bytes);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status devices_wake(const char *folder, const char *backend, const seaheat_run_options *run,
                            device_set *devices, seaheat_error *error)
{
    const seaheat_status status = wake(folder, backend, run, devices, &devices->obstacle);
    return status == SEAHEAT_OK ? status
                                : advise(FAIL(error, status, "%s", devices->obstacle.message),
                                         devices->advice, error);
}

seaheat_status devices_start(const char *folder, const char *backend,
                             const seaheat_run_options *run, device_set *devices,
                             seaheat_error *error)
{
    TRY(devices_wake(folder, backend, run, devices, error));
    share_memory(devices, run->threads);
    find_near_cores(devices);
    return SEAHEAT_OK;
}

device *devices_deal(device_set *devices, int worker)
{
    device *dealt = &devices->members[(size_t)worker % devices->count];
    int earlier_on_node = 0;
    for (size_t earlier = 0; earlier < (size_t)worker; earlier++) {
        const device *theirs = &devices->members[earlier % devices->count];
        earlier_on_node += CPU_EQUAL(&theirs->near_cores, &dealt->near_cores);
    }
    if (earlier_on_node < CPU_COUNT(&dealt->near_cores)) {
        sched_setaffinity(0, sizeof dealt->near_cores, &dealt->near_cores);
    }
    return dealt;
}
