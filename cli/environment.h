/* What SLURM and MPI launchers say in the environment. */
#ifndef SEAHEAT_CLI_ENVIRONMENT_H
#define SEAHEAT_CLI_ENVIRONMENT_H

#include "seaheat.h"

/* The cores and the memory of the allocation, which not every cluster enforces with a cgroup. */
void read_grant(seaheat_run_options *run);

/* For a process that has no ranks. True, after a message, if it was started as one of several. */
bool is_among_strangers(void);

#endif
