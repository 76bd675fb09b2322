/* Each command is defined in the file of its name. */
#ifndef SEAHEAT_CLI_COMMANDS_COMMANDS_H
#define SEAHEAT_CLI_COMMANDS_COMMANDS_H

#include "flags/arguments.h"

extern const command climatology_command;
extern const command compare_command;
extern const command coral_command;
extern const command demo_command;
extern const command detect_command;
extern const command inspect_command;
extern const command job_command;
extern const command plot_command;
extern const command probe_command;
extern const command synth_command;
extern const command track_command;

/* NULL where there is none. */
const command *find_command(const char *name);

#endif
