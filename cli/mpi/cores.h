/* Sharing out a node's cores among its ranks. */
#ifndef SEAHEAT_CLI_MPI_CORES_H
#define SEAHEAT_CLI_MPI_CORES_H

#include <mpi.h>

/* Ranks that the launcher gave the same cores each take a part of them, along the lines of NUMA
 * nodes and caches. A rank with cores of its own keeps them. */
void share_cores(MPI_Comm node);

#endif
