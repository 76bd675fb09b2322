/* What SLURM has given this process, as its environment says. */
#ifndef SEAHEAT_CLI_PROBE_ALLOCATION_H
#define SEAHEAT_CLI_PROBE_ALLOCATION_H

#include "seaheat_probe.h"

/* A group, which lasts until the next call. */
const seaheat_finding *describe_allocation(void);

#endif
