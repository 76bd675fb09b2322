#include "output/output_options.h"

#include "base/error.h"
#include "base/options.h"

void seaheat_output_options_init(seaheat_output_options *options, size_t size)
{
    const seaheat_output_options defaults = {.layout = SEAHEAT_LAYOUT_CF};
    options_export(options, size, &defaults, sizeof defaults);
}

seaheat_status output_options_import(seaheat_output_options *ours,
                                     const seaheat_output_options *theirs, seaheat_error *error)
{
    seaheat_output_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    if ((unsigned)ours->layout > SEAHEAT_LAYOUT_MCC2026) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--layout must be cf or mcc2026");
    }
    if (ours->compress < 0 || ours->compress > 9) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--compress is %d, but must be from 0 to 9",
                    ours->compress);
    }
    return SEAHEAT_OK;
}
