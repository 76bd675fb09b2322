/* From a runtime's complaint to its likely cause and remedy. */
#include "probe/cards.h"

#include <string.h>

#include "base/text.h"

static void explain_driver(const runtime_facts *runtime, seaheat_error *verdict)
{
    if (*runtime->driver) {
        error_append(verdict,
                     "the driver, which serves version %s, does not suit toolkit %s; remedy: build "
                     "with a toolkit no newer than %s, or have the driver updated",
                     runtime->driver, runtime->toolkit, runtime->driver);
    } else {
        error_append(verdict, "no driver is installed, as on a login node; remedy: run on a node "
                              "with a card, and give a container the host's driver");
    }
}

static bool is_built_for(const runtime_facts *runtime, const char *architecture)
{
    char all[sizeof runtime->architectures + 2];
    snprintf(all, sizeof all, "+%s+", runtime->architectures);
    return strstr(all, short_print("+%s+", architecture).text);
}

static void explain_missing_code(bool is_hip, const runtime_facts *runtime,
                                 const char *architecture, seaheat_error *verdict)
{
    if (is_built_for(runtime, architecture)) {
        error_append(verdict,
                     "the plugin has code for %s, so toolkit %s is too old for the kernel driver; "
                     "remedy: build again with the newest %s",
                     architecture, runtime->toolkit,
                     is_hip ? "DTK or ROCm, named in -DSEAHEAT_HIP_ROOT" : "CUDA toolkit");
        return;
    }
    const char *digits = architecture + strcspn(architecture, "0123456789");
    error_append(verdict,
                 "the card is %s, but the plugin was built for %s; remedy: build again with "
                 "-DSEAHEAT_%s_ARCHITECTURES=%s",
                 architecture, runtime->architectures, is_hip ? "HIP" : "CUDA",
                 is_hip ? architecture : digits);
}

static const char *plain_explanation(device_fault meaning)
{
    switch (meaning) {
    case FAULT_NO_DEVICE:
        return "this node has no such card, or none is given to this process; remedy: ask SLURM "
               "for one with --gres, and check CUDA_VISIBLE_DEVICES, HIP_VISIBLE_DEVICES and "
               "ROCR_VISIBLE_DEVICES";
    case FAULT_MEMORY:
        return "another process holds the card's memory; remedy: end it, pick another card with "
               "--devices, or ask SLURM for --exclusive";
    case FAULT_BUSY:
        return "the card serves one process at a time, and has one; remedy: wait for it, or pick "
               "another card with --devices";
    case FAULT_HARDWARE:
        return "the card is faulty; remedy: leave it out with --devices, and tell the site's "
               "administrators";
    default:
        return "the driver or the card is in a bad state; remedy: see what nvidia-smi, rocm-smi "
               "or hy-smi says, or try another node";
    }
}

device_fault take_fault(const plugin *calls)
{
    return calls->probes ? calls->probes->take_fault() : FAULT_UNKNOWN;
}

void diagnose(const char *backend, const plugin *calls, const device_details *card,
              device_fault meaning, const seaheat_error *complaint, seaheat_error *verdict)
{
    runtime_facts runtime = {.driver = ""};
    if (calls->probes) {
        calls->probes->describe_runtime(&runtime);
    }
    error_set(verdict, "%s; likely cause: ", complaint->message);
    if (meaning == FAULT_DRIVER) {
        explain_driver(&runtime, verdict);
    } else if (meaning == FAULT_NO_CODE && card && *card->architecture) {
        explain_missing_code(strcmp(backend, "hip") == 0, &runtime, card->architecture, verdict);
    } else {
        const bool finds_none = (meaning == FAULT_NONE || meaning == FAULT_UNKNOWN) && !card;
        error_append(verdict, "%s", plain_explanation(finds_none ? FAULT_NO_DEVICE : meaning));
    }
}
