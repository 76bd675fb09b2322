/* seaheat-mpi is the same program as several ranks. */
#include "launch.h"

#include <stdlib.h>

#include "console.h"
#include "mpi/cores.h"
#include "mpi/transport.h"

const char advice_for_strangers[] =
    "start seaheat-mpi with the mpirun of the MPI that it was built with, or pass --mpi=pmix or "
    "--mpi=pmi2 to srun";

static seaheat_transport transport = {
    .size = sizeof transport, .gather = gather_over_mpi, .exchange = exchange_over_mpi};
static seaheat_ranks *ranks;

static void give_up(const char *cause)
{
    complain("%s", cause);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void join_node(void)
{
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Allreduce(&transport.rank, &transport.node, 1, MPI_INT, MPI_MIN, node);
    share_cores(node);
    MPI_Comm_free(&node);
}

void launch_begin(int *count, char ***words)
{
    int threading;
    MPI_Init_thread(count, words, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &transport.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &transport.count);
    if (transport.rank > 0) {
        console_silence();
    }
    if (threading < MPI_THREAD_SERIALIZED) {
        give_up("this MPI lets only one thread call it; use one with MPI_THREAD_SERIALIZED");
    }
    join_node();
    seaheat_error error;
    if (transport.count > 1 && seaheat_ranks_create(&transport, &ranks, &error) != SEAHEAT_OK) {
        give_up(error.message);
    }
}

static int leaders(int own)
{
    int *all = allocated(calloc((size_t)transport.count, sizeof *all));
    gather_over_mpi(NULL, &own, all, sizeof own);
    const int first = all[0];
    free(all);
    return first;
}

int launch_end(int exit_code)
{
    exit_code = leaders(exit_code);
    seaheat_ranks_free(ranks);
    MPI_Finalize();
    return exit_code;
}

seaheat_ranks *launch_ranks(void)
{
    return ranks;
}

bool launch_leads(void)
{
    return transport.rank == 0;
}

bool leader_says(bool answer)
{
    return leaders(answer);
}
