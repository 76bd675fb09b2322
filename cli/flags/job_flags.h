/* The flags that say what a job reads, computes and writes. Readers return false after a message.
 */
#ifndef SEAHEAT_CLI_FLAGS_JOB_FLAGS_H
#define SEAHEAT_CLI_FLAGS_JOB_FLAGS_H

#include "flags/arguments.h"
#include "seaheat.h"

extern const flag_group input_flags;
extern const flag_group climatology_flags;
extern const flag_group storage_flags;

typedef struct {
    seaheat_input_options options;
    char mask_variable[257]; /* netCDF's longest name */
    char ice_variable[257];
} input_settings;

/* The operands are the paths. */
bool read_input_flags(const arguments *given, input_settings *input);

/* Starts from --preset, which also gives a layout. */
bool read_climatology_flags(const arguments *given, seaheat_climatology_options *options,
                            seaheat_layout *layout);

/* Initialises `output`, and reads --float32 and --compress. */
bool read_storage_flags(const arguments *given, seaheat_output_options *output);

#endif
