/* The library's two ways to move bytes, over MPI_COMM_WORLD. A failing MPI call ends all ranks. */
#ifndef SEAHEAT_CLI_MPI_TRANSPORT_H
#define SEAHEAT_CLI_MPI_TRANSPORT_H

#include "seaheat_ranks.h"

bool gather_over_mpi(void *user, const void *own, void *all, size_t bytes);
bool exchange_over_mpi(void *user, const seaheat_packet *sends, size_t send_count,
                       const seaheat_packet *receives, size_t receive_count);

#endif
