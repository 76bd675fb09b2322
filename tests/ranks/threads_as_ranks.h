/* Ranks without MPI, so that tests can choose their nodes and sanitizers can see them all. */
#ifndef SEAHEAT_TESTS_THREADS_AS_RANKS_H
#define SEAHEAT_TESTS_THREADS_AS_RANKS_H

#include "seaheat_ranks.h"

enum {
    MOST_RANKS = 9
};

typedef struct {
    int count;
    int nodes[MOST_RANKS];
    seaheat_status (*job)(void *context, int rank, seaheat_ranks *ranks, seaheat_error *error);
    void *context;

    seaheat_status statuses[MOST_RANKS];
    seaheat_error errors[MOST_RANKS];
} rank_trial;

/* Runs the job on a thread for each rank. Aborts if the library breaks a transport's terms. */
void run_as_ranks(rank_trial *trial);

#endif
