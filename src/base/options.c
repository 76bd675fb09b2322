#include "base/options.h"

#include <string.h>

#include "base/error.h"
#include "base/machine.h"
#include "base/numbers.h"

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

seaheat_status run_options_import(seaheat_run_options *ours, const seaheat_run_options *theirs,
                                  seaheat_error *error)
{
    seaheat_run_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    if (ours->threads < 0 || ours->threads > SEAHEAT_MAX_THREADS) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--threads is %d, but must be from 1 to %d",
                    ours->threads, SEAHEAT_MAX_THREADS);
    }
    if (ours->device_count > SEAHEAT_MAX_DEVICES) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--devices lists %zu devices, but the limit is %d",
                    ours->device_count, SEAHEAT_MAX_DEVICES);
    }
    if (!ours->backend) {
        ours->backend = "auto";
    }
    if (ours->threads == 0) {
        ours->threads = (int)size_min((size_t)usable_cores(), SEAHEAT_MAX_THREADS);
    }
    if (ours->memory_bytes == 0) {
        ours->memory_bytes = resident_bytes() + usable_memory_bytes() / 2;
    }
    return SEAHEAT_OK;
}
