/*
 * One job on several processes, called ranks, which see the same files under the same names.
 *
 * The library knows no MPI. You give it two ways to move bytes between the ranks; then every rank
 * calls seaheat_climatology or seaheat_detect with the same options, and its own `ranks` among the
 * run options. All of them return the same status and message. Only rank 0 is given notes
 * and warnings. docs/ranks.md describes how the work is shared.
 */
#ifndef SEAHEAT_RANKS_H
#define SEAHEAT_RANKS_H

#include "seaheat.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SEAHEAT_MAX_RANKS 65536

typedef struct {
    int rank; /* that gets it, or sends it */
    void *data;
    size_t bytes; /* never 0, but perhaps more than an int holds */
} seaheat_packet;

/* Every rank calls the same function in turn, on any of the job's threads but on one at a time.
 * Both return when this rank's part is done; false means that the link has failed for good. */
typedef struct {
    size_t size; /* sizeof(seaheat_transport) */
    int rank;    /* from 0 */
    int count;
    int node; /* any number that only the ranks of this machine have; they share what it has */
    /* Gives every rank the few `bytes` of each, in the order of the ranks. It may have to wait
     * long, and should then leave the processor to others. */
    bool (*gather)(void *user, const void *own, void *all, size_t bytes);
    /* Sends and receives all at once. The packets from one rank to another arrive in their order,
     * and none goes from a rank to itself. */
    bool (*exchange)(void *user, const seaheat_packet *sends, size_t send_count,
                     const seaheat_packet *receives, size_t receive_count);
    void *user;
} seaheat_transport;

/* Calls nothing yet. The ranks serve one job at a time. */
SEAHEAT_API seaheat_status seaheat_ranks_create(const seaheat_transport *transport,
                                                seaheat_ranks **ranks, seaheat_error *error);
SEAHEAT_API void seaheat_ranks_free(seaheat_ranks *ranks);

#ifdef __cplusplus
}
#endif

#endif
