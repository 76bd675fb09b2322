#include "probe/cards.h"

#include <string.h>

#include "base/numbers.h"

static backend_state find_state(const char *folder, const char *name, backend_survey *found)
{
    const plugin *calls;
    if (plugin_is_built(folder, name, &found->reason) != SEAHEAT_OK) {
        return BACKEND_NOT_BUILT;
    }
    if (plugin_load(folder, name, &calls, &found->reason) != SEAHEAT_OK) {
        return BACKEND_NOT_LOADED;
    }
    found->calls = calls;
    seaheat_error cause = {"no device is visible"};
    if (calls->count_devices(&found->device_count, &cause) == SEAHEAT_OK &&
        found->device_count > 0) {
        return BACKEND_READY;
    }
    found->device_count = 0;
    diagnose(name, calls, NULL, take_fault(calls), &cause, &found->reason);
    return BACKEND_WITHOUT_DEVICE;
}

seaheat_status survey_backend(const probe *self, const char *name, backend_survey *found,
                              seaheat_error *error)
{
    *found = (backend_survey){.calls = NULL};
    found->state = find_state(self->plugin_folder, name, found);
    if (found->state != BACKEND_READY && strcmp(name, self->run.backend) == 0) {
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "--backend %s: %s", name, found->reason.message);
    }
    return SEAHEAT_OK;
}

seaheat_status find_gpu_backend(const probe *self, const char *asked, const char **name,
                                seaheat_error *error)
{
    static const char *const probed[] = {"cuda", "hip"};
    *name = NULL;
    for (size_t i = 0; i < COUNT_OF(probed) && !*name; i++) {
        if (strcmp(asked, "auto") == 0 || strcmp(asked, probed[i]) == 0) {
            backend_survey found;
            TRY(survey_backend(self, probed[i], &found, error));
            *name = found.state == BACKEND_READY ? probed[i] : NULL;
        }
    }
    return SEAHEAT_OK;
}

seaheat_status open_cards(const probe *self, const char *asked, card_list *cards,
                          seaheat_error *error)
{
    const char *name;
    cards->set.count = 0;
    cards->has_failed = false;
    TRY(find_gpu_backend(self, asked, &name, error));
    if (name) {
        seaheat_run_options run = self->run;
        run.threads = SEAHEAT_MAX_DEVICES; /* or fewer devices would start */
        cards->has_failed = devices_start(self->plugin_folder, name, &run, &cards->set,
                                          &cards->reason) != SEAHEAT_OK;
        cards->set.count = cards->has_failed ? 0 : cards->set.count;
    } else if (strcmp(asked, "auto") == 0) {
        error_set(&cards->reason, "no GPU is usable; see seaheat probe devices");
    } else {
        error_set(&cards->reason, "the %s back end has no GPU to probe", asked);
    }
    return SEAHEAT_OK;
}

void mark_without_cards(finding *row, const card_list *cards)
{
    if (cards->has_failed) {
        mark_outcome(row, SEAHEAT_ERROR_BACKEND, &cards->reason);
    } else {
        mark_absent(row, cards->reason.message);
    }
}

short_text card_label(const char *backend, int number)
{
    return short_print("%s:%d", backend, number);
}

const char *link_name(peer_link link)
{
    static const char *const names[] = {[PEER_NONE] = "none",
                                        [PEER_UNNAMED] = "unknown",
                                        [PEER_PCIE] = "PCIe",
                                        [PEER_NVLINK] = "NVLink",
                                        [PEER_XGMI] = "xGMI"};
    return names[link];
}

const char *name_link_between(const device *from, const device *to)
{
    return from->number == to->number
               ? "one card"
               : link_name(from->calls->probes->find_link(from->number, to->number));
}

bool are_linked(const device *one, const device *other)
{
    const probe_calls *probes = one->calls->probes;
    return one->number == other->number ||
           (probes->find_link(one->number, other->number) != PEER_NONE &&
            probes->find_link(other->number, one->number) != PEER_NONE);
}
