/* The options of a climatology, checked and completed. */
#ifndef SEAHEAT_PASS_CURVES_SETTINGS_H
#define SEAHEAT_PASS_CURVES_SETTINGS_H

#include "kernel/slab.h"
#include "source/coverage.h"

/* Takes a caller's options over the defaults, and checks what needs no input. */
seaheat_status settings_import(seaheat_climatology_options *ours,
                               const seaheat_climatology_options *theirs, seaheat_layout layout,
                               seaheat_error *error);

seaheat_status check_percentile(double percentile, seaheat_error *error);

/* Takes the baseline from the input, or checks the given one against it. */
seaheat_status settle_baseline(seaheat_climatology_options *settings, const day_source *source,
                               const seaheat_run_options *run, seaheat_error *error);

/* Once the baseline is settled. Derived samples have an encoding of their own. */
reduction reduction_for(const seaheat_climatology_options *settings, sample_encoding encoding);

#endif
