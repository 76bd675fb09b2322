/* Each back end's state, and each device's facts and health. */
#include <ctype.h>
#include <string.h>

#include "base/machine.h"
#include "base/numbers.h"
#include "probe/cards.h"
#include "probe/vectors.h"

#define CHECKED_ELEMENTS 65536

static const struct {
    const char *name;
    const char *kernel_modules[4];
    /* A failure in an OpenMP target region would end the process. */
    bool is_launched_unasked;
} device_backends[] = {
    {"cuda", {"nvidia"}, true},
    {"hip", {"hydcu", "hykcl", "amdgpu"}, true},
    {"openmp", {NULL}, false},
};

static void describe_backend(finding *row, const backend_survey *found, const char *const *modules)
{
    static const char *const states[] = {[BACKEND_NOT_BUILT] = "not built",
                                         [BACKEND_NOT_LOADED] = "not loaded",
                                         [BACKEND_WITHOUT_DEVICE] = "no device",
                                         [BACKEND_READY] = "ok"};
    add_text(row, "state", states[found->state]);
    add_number(row, "devices", found->device_count);
    if (found->calls && found->calls->probes) {
        runtime_facts runtime;
        found->calls->probes->describe_runtime(&runtime);
        add_text(row, "built_for", runtime.architectures);
        add_text(row, "toolkit", runtime.toolkit);
        add_text(row, "runtime", runtime.runtime);
        add_text(row, "driver", runtime.driver);
    }
    char version[PATH_MAX] = "";
    for (; *modules && !*version; modules++) {
        if (find_after(short_print("/sys/module/%s/version", *modules).text, "", version)) {
            add_text(row, "kernel_driver", short_print("%s %s", *modules, version).text);
        }
    }
    add_text(row, "reason", found->state == BACKEND_READY ? NULL : found->reason.message);
}

static void describe_pci_place(finding *row, const char *given_address)
{
    short_text address = short_print("%s", given_address);
    for (char *letter = address.text; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    const short_text folder = short_print("/sys/bus/pci/devices/%s", address.text);
    char node[PATH_MAX] = "";
    char speed[PATH_MAX] = "";
    char width[PATH_MAX] = "";
    find_after(short_print("%s/numa_node", folder.text).text, "", node);
    find_after(short_print("%s/current_link_speed", folder.text).text, "", speed);
    find_after(short_print("%s/current_link_width", folder.text).text, "", width);
    add_text(row, "pci_address", address.text);
    if (isdigit((unsigned char)*speed) && *width) {
        add_text(row, "pci_link", short_print("%s x%s", speed, width).text);
    }
    int node_number;
    if (sscanf(node, "%d", &node_number) == 1 && node_number >= 0) {
        add_number(row, "numa_node", node_number);
    }
}

typedef struct {
    const char *backend;
    const backend_survey *found;
    int number;
    device_details details;
    bool has_added; /* so what is left to fail is fetching and checking the sums */
} subject;

static seaheat_status describe_card(finding *row, subject *card, seaheat_error *error)
{
    const probe_calls *probes = card->found->calls->probes;
    TRY(probes->describe_device(card->number, &card->details, error));
    add_text(row, "name", card->details.name);
    add_text(row, "architecture", card->details.architecture);
    add_number(row, "compute_units", card->details.compute_units);
    add_number(row, "wave_width", card->details.wave_width);
    add_number(row, "cache_bytes", (double)card->details.cache_bytes);
    add_number(row, "memory_bytes", (double)card->details.memory_bytes);
    describe_pci_place(row, card->details.pci_address);
    finding *peers = add_list(row, "peers");
    for (int peer = 0; peer < card->found->device_count; peer++) {
        const peer_link link =
            peer == card->number ? PEER_NONE : probes->find_link(card->number, peer);
        if (link != PEER_NONE) {
            finding *entry = add_group(peers, NULL);
            add_text(entry, "device", card_label(card->backend, peer).text);
            add_text(entry, "link", link_name(link));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status examine(finding *row, subject *card, card_queue *gpu, seaheat_error *error)
{
    const plugin *calls = card->found->calls;
    device_facts facts = {.free_bytes = 0};
    if (!calls->probes) {
        TRY(calls->start_device(card->number, &facts, error));
        add_text(row, "name", facts.name);
        return SEAHEAT_OK;
    }
    TRY(describe_card(row, card, error));
    TRY(calls->start_device(card->number, &facts, error));
    add_number(row, "free_bytes", (double)facts.free_bytes);
    vectors terms;
    TRY(card_queue_open(gpu, calls, card->number, card->number, error));
    TRY(vectors_create(&terms, gpu, CHECKED_ELEMENTS, error));
    TRY(queue_add(&terms, error));
    card->has_added = true;
    return check_sums(&terms, THEIR_SUMS, error);
}

static seaheat_status describe_devices(const probe *self, const char *backend,
                                       const backend_survey *found, finding *devices,
                                       seaheat_error *error)
{
    const seaheat_run_options *run = &self->run;
    const size_t count = run->device_count ? run->device_count : (size_t)found->device_count;
    for (size_t i = 0; i < count && !self->work.stopping; i++) {
        subject card = {backend, found, .number = run->device_count ? run->devices[i] : (int)i};
        if (card.number >= found->device_count) {
            return FAIL(error, SEAHEAT_ERROR_BACKEND,
                        "the %s back end found no device %d: --devices may list 0 to %d", backend,
                        card.number, found->device_count - 1);
        }
        finding *row = add_group(devices, NULL);
        add_text(row, "device", card_label(backend, card.number).text);
        seaheat_error complaint;
        seaheat_error verdict;
        card_queue gpu = {0};
        const seaheat_status status = examine(row, &card, &gpu, &complaint);
        card_queue_close(&gpu);
        if (status != SEAHEAT_OK) {
            const device_fault fault = take_fault(found->calls);
            const bool adds_wrongly = card.has_added && fault == FAULT_NONE;
            diagnose(backend, found->calls, &card.details, adds_wrongly ? FAULT_HARDWARE : fault,
                     &complaint, &verdict);
        }
        mark_outcome(row, status, &verdict);
    }
    return SEAHEAT_OK;
}

seaheat_status describe_backends(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    const probe *self = context;
    static const char *const host_backends[] = {"cpu", "reference"};
    const char *asked = self->run.backend;
    finding *backends = add_list(self->root, "backends");
    finding *devices = add_list(self->root, "devices");
    for (size_t i = 0; i < COUNT_OF(host_backends); i++) {
        finding *row = add_group(backends, NULL);
        add_text(row, "backend", host_backends[i]);
        add_text(row, "state", "ok");
    }
    for (size_t i = 0; i < COUNT_OF(device_backends); i++) {
        const char *name = device_backends[i].name;
        const bool is_named = strcmp(asked, name) == 0;
        if (!is_named && strcmp(asked, "auto") != 0) {
            continue;
        }
        backend_survey found;
        TRY(survey_backend(self, name, &found, error));
        finding *row = add_group(backends, NULL);
        add_text(row, "backend", name);
        describe_backend(row, &found, device_backends[i].kernel_modules);
        if (found.state == BACKEND_READY && (is_named || device_backends[i].is_launched_unasked)) {
            TRY(describe_devices(self, name, &found, devices, error));
        }
    }
    return SEAHEAT_OK;
}
