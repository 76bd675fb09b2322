#include "base/options.h"

#include <string.h>

#include "base/error.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"

const char *seaheat_version(void)
{
    return SEAHEAT_VERSION;
}

void options_export(void *theirs, size_t size, const void *ours, size_t our_size)
{
    memcpy(theirs, ours, size_min(size, our_size));
    memcpy(theirs, &size, sizeof size);
}

seaheat_status options_check(const void *theirs, size_t our_size, seaheat_error *error)
{
    const size_t size = theirs ? *(const size_t *)theirs : our_size;
    if (size <= sizeof size || size > our_size) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "a struct gives its size as %zu bytes: initialise it as seaheat.h says, and "
                    "use a libseaheat at least as new as that header",
                    size);
    }
    return SEAHEAT_OK;
}

seaheat_status options_import(void *ours, size_t our_size, const void *theirs, seaheat_error *error)
{
    TRY(options_check(theirs, our_size, error));
    if (theirs) {
        options_export(ours, our_size, theirs, *(const size_t *)theirs);
    }
    return SEAHEAT_OK;
}

void seaheat_run_options_init(seaheat_run_options *options, size_t size)
{
    const seaheat_run_options defaults = {0};
    options_export(options, size, &defaults, sizeof defaults);
}

static uint64_t within_grant(uint64_t usable, uint64_t granted)
{
    return granted > 0 && granted < usable ? granted : usable;
}

static seaheat_status settle_run(seaheat_run_options *run, seaheat_error *error)
{
    if (run->threads < 0 || run->threads > SEAHEAT_MAX_THREADS) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--threads is %d, but must be from 1 to %d",
                    run->threads, SEAHEAT_MAX_THREADS);
    }
    if (run->device_count > SEAHEAT_MAX_DEVICES) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--devices lists %zu devices, but the limit is %d",
                    run->device_count, SEAHEAT_MAX_DEVICES);
    }
    if (!run->backend) {
        run->backend = "auto";
    }
    const int sharers = own_place(run).node_count;
    if (run->threads == 0) {
        const uint64_t cores = within_grant((uint64_t)usable_cores(sharers), run->granted_cores);
        run->threads = (int)size_min(cores, SEAHEAT_MAX_THREADS);
    }
    if (run->memory_bytes == 0) {
        const uint64_t bytes = within_grant(usable_memory_bytes(), run->granted_bytes);
        run->memory_bytes = resident_bytes() + bytes / 2 / (uint64_t)sharers;
    }
    return SEAHEAT_OK;
}

seaheat_status run_options_import(seaheat_run_options *ours, const seaheat_run_options *theirs,
                                  seaheat_error *error)
{
    seaheat_run_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    ours->ranks = NULL;
    return settle_run(ours, error);
}

seaheat_status shared_run_options_import(seaheat_run_options *ours,
                                         const seaheat_run_options *theirs, seaheat_error *error)
{
    seaheat_run_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    TRY(ranks_begin(ours, error));
    if (!is_leader(ours)) {
        ours->message = NULL;
        ours->strict = false;
    }
    return settle_run(ours, error);
}
