#ifndef SEAHEAT_SOURCE_INPUT_OPTIONS_H
#define SEAHEAT_SOURCE_INPUT_OPTIONS_H

#include "seaheat.h"

/* Takes a caller's options over the defaults, and checks them. */
seaheat_status input_options_import(seaheat_input_options *ours,
                                    const seaheat_input_options *theirs, seaheat_error *error);

#endif
