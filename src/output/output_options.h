#ifndef SEAHEAT_OUTPUT_OUTPUT_OPTIONS_H
#define SEAHEAT_OUTPUT_OUTPUT_OPTIONS_H

#include "seaheat.h"

/* Takes a caller's options over the defaults, and checks them. */
seaheat_status output_options_import(seaheat_output_options *ours,
                                     const seaheat_output_options *theirs, seaheat_error *error);

#endif
