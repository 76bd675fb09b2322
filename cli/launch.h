/* How the program was started: as one process (alone.c), or as MPI ranks (mpi/launch.c). */
#ifndef SEAHEAT_CLI_LAUNCH_H
#define SEAHEAT_CLI_LAUNCH_H

#include "seaheat_probe.h"

/* Around all else. The second returns the exit code that all ranks share. */
void launch_begin(int *count, char ***words);
int launch_end(int exit_code);

/* NULL for one process. */
seaheat_ranks *launch_ranks(void);

/* The leader alone prints, and runs the commands that ranks do not share. */
bool launch_leads(void);

/* Every rank calls it, and gets the leader's answer. */
bool leader_says(bool answer);

/* For the latency probe; NULL for one process. */
const seaheat_link *launch_link(void);

/* For a failure that other ranks may never hear of: if there are any, prints it and ends them all.
 */
void abort_ranks(const seaheat_error *error);

/* What to do about a launcher whose tasks know nothing of each other. */
extern const char advice_for_strangers[];

#endif
