/* The options of a climatology, checked and completed. */
#ifndef SEAHEAT_CLIMATOLOGY_SETTINGS_H
#define SEAHEAT_CLIMATOLOGY_SETTINGS_H

#include "archive/archive.h"

/* Takes a caller's options over the defaults, and checks what needs no input. */
seaheat_status settings_import(seaheat_climatology_options *ours,
                               const seaheat_climatology_options *theirs, seaheat_layout layout,
                               seaheat_error *error);

/* Takes the baseline from a surveyed archive, or checks the given one against it. */
seaheat_status settle_baseline(seaheat_climatology_options *settings, const archive *source,
                               const seaheat_run_options *run, seaheat_error *error);

#endif
