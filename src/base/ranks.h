/* The processes that share a job. Where `run` has no ranks there is one, and all of this is free.
 *
 * Functions with an `error` are collective: every rank calls them, in the same order. A rank that
 * fails calls no more of them but ranks_conclude. The others then fail in their next one or at
 * their next pulse, and so come there too: nobody waits for a rank that will not come. */
#ifndef SEAHEAT_BASE_RANKS_H
#define SEAHEAT_BASE_RANKS_H

#include "base/serializer.h"
#include "seaheat_ranks.h"

int rank_count(const seaheat_run_options *run);
int own_rank(const seaheat_run_options *run);

/* The leader makes and commits the outputs, and speaks for all. */
static inline bool is_leader(const seaheat_run_options *run)
{
    return own_rank(run) == 0;
}

/* With the ranks lined up node by node, the leader first. */
typedef struct {
    int node_first; /* the position of this node's first rank */
    int node_count;
    int node_rank; /* this one's, from 0 */
} rank_place;

rank_place own_place(const seaheat_run_options *run);

typedef struct {
    size_t first;
    size_t count;
} rank_share;

/* That rank's stretch of so many items. */
rank_share share_of(const seaheat_run_options *run, int rank, size_t items);

/* Begins a job: finds each rank's place. */
seaheat_status ranks_begin(const seaheat_run_options *run, seaheat_error *error);

/* Ends it, once this rank has closed its files. Gives all ranks the first one's failure. */
seaheat_status ranks_conclude(const seaheat_run_options *run, seaheat_status status,
                              seaheat_error *error);

/* For a rank in the middle of long work, now and then. False if another has failed. */
bool ranks_pulse(const seaheat_run_options *run);

seaheat_status ranks_wait(const seaheat_run_options *run, seaheat_error *error);

typedef seaheat_status (*rank_step)(void *context, seaheat_error *error);

/* Every rank takes the step: the leader before all others. */
seaheat_status leader_first(const seaheat_run_options *run, rank_step step, void *context,
                            seaheat_error *error);

/* Makes `value` the least of all ranks' values. */
seaheat_status ranks_least(const seaheat_run_options *run, uint64_t *value, seaheat_error *error);

/* Makes `flag` true if it is on any rank. */
seaheat_status ranks_any(const seaheat_run_options *run, bool *flag, seaheat_error *error);

/* Gives all ranks the leader's bytes. */
seaheat_status ranks_broadcast(const seaheat_run_options *run, void *data, size_t bytes,
                               seaheat_error *error);

/* Every rank packs a message with `carry`, and unpacks those of the others with it, in their order.
 * What it unpacks lies in `memory`. */
seaheat_status ranks_share(const seaheat_run_options *run, carry_function carry, void *context,
                           arena *memory, seaheat_error *error);

/* As in a transport. */
seaheat_status ranks_exchange(const seaheat_run_options *run, const seaheat_packet *sends,
                              size_t send_count, const seaheat_packet *receives,
                              size_t receive_count, seaheat_error *error);

#endif
