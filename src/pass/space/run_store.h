/* Detection finds runs by cell, and tracking takes them by date. In between they wait in pieces,
 * each of which is sorted by day. */
#ifndef SEAHEAT_PASS_SPACE_RUN_STORE_H
#define SEAHEAT_PASS_SPACE_RUN_STORE_H

#include "output/scratch/shelf.h"
#include "pass/space/runs.h"

enum {
    PIECE_RUNS = 100000 /* with which a thread's list is full */
};

/* Starts as {0}, and must not move once it is open. */
typedef struct {
    size_t days;
    shelf store;
    atomic_uint_least64_t *day_runs; /* how many each has */
    arena memory;
} run_store;

/* What a thread takes for its list, and to store that. */
size_t run_storing_bytes(size_t days);

/* `scratch` may be NULL. Close it in any case. */
seaheat_status run_store_open(run_store *self, size_t days, staging *scratch,
                              const seaheat_run_options *run, seaheat_error *error);
void run_store_close(run_store *self);

/* On any thread. Empties the list. */
seaheat_status store_runs(run_store *self, int thread, run_list *runs, seaheat_error *error);

/* Collective, after all storing. The source is then the leader's to use. */
seaheat_status gather_runs(run_store *self, const seaheat_run_options *run, seaheat_error *error);
run_source stored_runs(const run_store *self);

#endif
