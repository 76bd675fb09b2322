#include "ranks/threads_as_ranks.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct member {
    rank_trial *trial;
    struct member *all;
    pthread_barrier_t *barrier;
    int rank;
    /* What it offers to the call under way. */
    const void *gathered;
    const seaheat_packet *sends;
    size_t send_count;
} member;

static void insist(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "not so: %s\n", what);
        abort();
    }
}

static bool gather(void *user, const void *own, void *all, size_t bytes)
{
    member *self = user;
    self->gathered = own;
    pthread_barrier_wait(self->barrier);
    for (int rank = 0; rank < self->trial->count; rank++) {
        insist(self->all[rank].gathered, "all ranks gather together");
        memcpy((char *)all + (size_t)rank * bytes, self->all[rank].gathered, bytes);
    }
    pthread_barrier_wait(self->barrier);
    return true;
}

static void receive_from(const member *self, const member *sender, const seaheat_packet *receives,
                         size_t count)
{
    size_t next = 0;
    for (size_t i = 0; i <= sender->send_count; i++) {
        while (next < count && receives[next].rank != sender->rank) {
            next++;
        }
        if (i < sender->send_count && sender->sends[i].rank == self->rank) {
            const seaheat_packet *sent = &sender->sends[i];
            insist(sender != self && sent->bytes > 0, "a packet has bytes for another rank");
            insist(next < count && receives[next].bytes == sent->bytes, "it is expected");
            memcpy(receives[next++].data, sent->data, sent->bytes);
        }
    }
    insist(next == count, "every expected packet is sent");
}

static bool exchange(void *user, const seaheat_packet *sends, size_t send_count,
                     const seaheat_packet *receives, size_t receive_count)
{
    member *self = user;
    self->gathered = NULL;
    self->sends = sends;
    self->send_count = send_count;
    pthread_barrier_wait(self->barrier);
    for (int rank = 0; rank < self->trial->count; rank++) {
        receive_from(self, &self->all[rank], receives, receive_count);
    }
    pthread_barrier_wait(self->barrier);
    return true;
}

static void *run_member(void *argument)
{
    member *self = argument;
    rank_trial *trial = self->trial;
    const seaheat_transport transport = {
        sizeof transport, self->rank, trial->count, trial->nodes[self->rank],
        gather,           exchange,   self};
    seaheat_ranks *ranks = NULL;
    insist(seaheat_ranks_create(&transport, &ranks, NULL) == SEAHEAT_OK, "ranks can be made");
    trial->statuses[self->rank] =
        trial->job(trial->context, self->rank, ranks, &trial->errors[self->rank]);
    seaheat_ranks_free(ranks);
    return NULL;
}

void run_as_ranks(rank_trial *trial)
{
    const int count = trial->count;
    member members[MOST_RANKS];
    pthread_t threads[MOST_RANKS];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (int rank = 0; rank < count; rank++) {
        members[rank] = (member){trial, members, &barrier, .rank = rank};
        insist(pthread_create(&threads[rank], NULL, run_member, &members[rank]) == 0,
               "a thread starts");
    }
    for (int rank = 0; rank < count; rank++) {
        pthread_join(threads[rank], NULL);
    }
    pthread_barrier_destroy(&barrier);
}
