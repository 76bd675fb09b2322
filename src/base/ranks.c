#include "base/ranks.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/machine.h"
#include "base/options.h"
#include "base/random.h"

static const double pulse_seconds = 0.09;

/* Ranks keep in touch through meetings, at which each says where it is. */
typedef enum {
    BUSY,  /* at its own work */
    READY, /* for the next collective step */
    ENDED
} rank_state;

typedef struct {
    uint64_t state;
    uint64_t value;
} word;

struct seaheat_ranks {
    seaheat_transport transport;
    rank_place place;
    pthread_mutex_t lock; /* over the transport and what follows */
    word *words;          /* of the last meeting */
    double last_meeting;
    bool is_stopped; /* by another rank's failure */
    bool is_cut_off;
    seaheat_packet packets[]; /* two for each rank, and then the words */
};

seaheat_status seaheat_ranks_create(const seaheat_transport *transport, seaheat_ranks **ranks,
                                    seaheat_error *error)
{
    seaheat_transport given = {0};
    TRY(options_import(&given, sizeof given, transport, error));
    if (given.rank < 0 || given.rank >= given.count || given.count > SEAHEAT_MAX_RANKS ||
        !given.gather || !given.exchange) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "a transport needs both functions, up to %d ranks, and its own among them",
                    SEAHEAT_MAX_RANKS);
    }
    const size_t count = (size_t)given.count;
    seaheat_ranks *self =
        calloc(1, sizeof *self + count * (2 * sizeof(seaheat_packet) + sizeof(word)));
    TRY(ALLOCATED(self, error));
    *self = (seaheat_ranks){.transport = given,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .words = (word *)&self->packets[2 * count]};
    *ranks = self;
    return SEAHEAT_OK;
}

void seaheat_ranks_free(seaheat_ranks *ranks)
{
    free(ranks);
}

int rank_count(const seaheat_run_options *run)
{
    return run->ranks ? run->ranks->transport.count : 1;
}

int own_rank(const seaheat_run_options *run)
{
    return run->ranks ? run->ranks->transport.rank : 0;
}

rank_place own_place(const seaheat_run_options *run)
{
    return run->ranks ? run->ranks->place : (rank_place){.node_count = 1};
}

rank_share share_of(const seaheat_run_options *run, int rank, size_t items)
{
    const size_t ranks = (size_t)rank_count(run);
    const size_t first = items * (size_t)rank / ranks;
    return (rank_share){first, items * ((size_t)rank + 1) / ranks - first};
}

/* ---- Meetings ------------------------------------------------------------------------------ */

/* True if all ranks are in that state. */
static bool meet(seaheat_ranks *self, rank_state state, uint64_t value)
{
    const seaheat_transport *link = &self->transport;
    self->is_cut_off |= !link->gather(link->user, &(word){state, value}, self->words, sizeof(word));
    self->last_meeting = seconds_now();
    bool all_agree = !self->is_cut_off;
    for (int rank = 0; rank < link->count; rank++) {
        all_agree = all_agree && self->words[rank].state == state;
        self->is_stopped |= state != ENDED && self->words[rank].state == ENDED;
    }
    return all_agree;
}

static seaheat_status check_touch(const seaheat_ranks *self, seaheat_error *error)
{
    if (self->is_cut_off) {
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "rank %d has lost touch with the other ranks",
                    self->transport.rank);
    }
    return self->is_stopped ? FAIL(error, SEAHEAT_CANCELLED, "another rank has ended the job")
                            : SEAHEAT_OK;
}

/* Leaves each rank's value in the words. */
static seaheat_status meet_ready(seaheat_ranks *self, uint64_t value, seaheat_error *error)
{
    do {
        TRY(check_touch(self, error));
    } while (!meet(self, READY, value));
    return SEAHEAT_OK;
}

bool ranks_pulse(const seaheat_run_options *run)
{
    seaheat_ranks *self = run->ranks;
    if (!self || pthread_mutex_trylock(&self->lock) != 0) {
        return true; /* or one of the job's threads is at a meeting itself */
    }
    if (check_touch(self, NULL) == SEAHEAT_OK &&
        seconds_now() - self->last_meeting >= pulse_seconds) {
        meet(self, BUSY, 0);
    }
    const bool goes_on = check_touch(self, NULL) == SEAHEAT_OK;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

/* ---- Collective steps ---------------------------------------------------------------------- */

static void find_place(seaheat_ranks *self)
{
    const seaheat_transport *link = &self->transport;
    const word *nodes = self->words;
    int first = 0;
    while (nodes[first].value != nodes[link->rank].value) {
        first++;
    }
    self->place = (rank_place){0};
    for (int rank = 0; rank < link->count; rank++) {
        int earliest = 0; /* of its node's ranks */
        while (earliest < first && nodes[earliest].value != nodes[rank].value) {
            earliest++;
        }
        const bool is_here = nodes[rank].value == nodes[link->rank].value;
        self->place.node_first += earliest < first;
        self->place.node_count += is_here;
        self->place.node_rank += is_here && rank < link->rank;
    }
}

static uint32_t release_mark(void)
{
    return (uint32_t)hash_text(0, seaheat_version());
}

/* Ranks send each other structs as they lie in memory. */
static seaheat_status check_releases(const seaheat_ranks *self, seaheat_error *error)
{
    for (int rank = 1; rank < self->transport.count; rank++) {
        if (self->words[rank].value >> 32 != self->words[0].value >> 32) {
            return FAIL(error, SEAHEAT_ERROR_USAGE,
                        "rank %d runs another release of seaheat than rank 0; start all from one "
                        "installation, by its full path",
                        rank);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status ranks_begin(const seaheat_run_options *run, seaheat_error *error)
{
    seaheat_ranks *self = run->ranks;
    if (self) {
        self->is_stopped = false;
        TRY(meet_ready(self, (uint64_t)release_mark() << 32 | (uint32_t)self->transport.node,
                       error));
        TRY(check_releases(self, error));
        find_place(self);
    }
    return SEAHEAT_OK;
}

/* To every other rank, or from one. */
static bool spread(seaheat_ranks *self, int from, void *data, size_t bytes)
{
    const seaheat_transport *link = &self->transport;
    if (link->rank != from) {
        return link->exchange(link->user, NULL, 0, &(seaheat_packet){from, data, bytes}, 1);
    }
    for (int i = 1; i < link->count; i++) {
        self->packets[i - 1] = (seaheat_packet){(from + i) % link->count, data, bytes};
    }
    return link->exchange(link->user, self->packets, (size_t)link->count - 1, NULL, 0);
}

seaheat_status ranks_conclude(const seaheat_run_options *run, seaheat_status status,
                              seaheat_error *error)
{
    seaheat_ranks *self = run->ranks;
    if (!self) {
        return status;
    }
    const seaheat_status own_failure = self->is_stopped ? SEAHEAT_OK : status;
    while (!self->is_cut_off && !meet(self, ENDED, own_failure)) {
    }
    for (int rank = 0; rank < self->transport.count && !self->is_cut_off; rank++) {
        if (self->words[rank].value != SEAHEAT_OK) {
            seaheat_error message = *error;
            self->is_cut_off = !spread(self, rank, &message, sizeof message);
            return FAIL(error, (seaheat_status)self->words[rank].value, "%s", message.message);
        }
    }
    return self->is_cut_off ? check_touch(self, error) : status;
}

seaheat_status ranks_least(const seaheat_run_options *run, uint64_t *value, seaheat_error *error)
{
    seaheat_ranks *self = run->ranks;
    if (!self) {
        return SEAHEAT_OK;
    }
    pthread_mutex_lock(&self->lock);
    const seaheat_status status = meet_ready(self, *value, error);
    for (int rank = 0; rank < self->transport.count && status == SEAHEAT_OK; rank++) {
        *value = self->words[rank].value < *value ? self->words[rank].value : *value;
    }
    pthread_mutex_unlock(&self->lock);
    return status;
}

seaheat_status ranks_wait(const seaheat_run_options *run, seaheat_error *error)
{
    return ranks_least(run, &(uint64_t){0}, error);
}

seaheat_status leader_first(const seaheat_run_options *run, rank_step step, void *context,
                            seaheat_error *error)
{
    TRY(is_leader(run) ? step(context, error) : SEAHEAT_OK);
    TRY(ranks_wait(run, error));
    return is_leader(run) ? SEAHEAT_OK : step(context, error);
}

seaheat_status ranks_any(const seaheat_run_options *run, bool *flag, seaheat_error *error)
{
    uint64_t is_absent = !*flag;
    TRY(ranks_least(run, &is_absent, error));
    *flag = !is_absent;
    return SEAHEAT_OK;
}

seaheat_status ranks_broadcast(const seaheat_run_options *run, void *data, size_t bytes,
                               seaheat_error *error)
{
    seaheat_ranks *self = run->ranks;
    if (!self) {
        return SEAHEAT_OK;
    }
    TRY(meet_ready(self, 0, error));
    self->is_cut_off = !spread(self, 0, data, bytes);
    return check_touch(self, error);
}

seaheat_status ranks_exchange(const seaheat_run_options *run, const seaheat_packet *sends,
                              size_t send_count, const seaheat_packet *receives,
                              size_t receive_count, seaheat_error *error)
{
    seaheat_ranks *self = run->ranks;
    const seaheat_transport *link = &self->transport;
    pthread_mutex_lock(&self->lock);
    if (meet_ready(self, 0, NULL) == SEAHEAT_OK) {
        self->is_cut_off = !link->exchange(link->user, sends, send_count, receives, receive_count);
    }
    const seaheat_status status = check_touch(self, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static seaheat_status swap_serialized(const seaheat_run_options *run, serialized own,
                                      arena *scratch, seaheat_error *error)
{
    seaheat_ranks *self = run->ranks;
    const int others = self->transport.count - 1;
    seaheat_packet *sends = self->packets + others;
    TRY(meet_ready(self, own.count, error));
    for (int i = 0; i < others; i++) {
        const int rank = i + (i >= self->transport.rank);
        const size_t bytes = self->words[rank].value;
        sends[i] = (seaheat_packet){rank, own.bytes, own.count};
        self->packets[i] = (seaheat_packet){rank, arena_array(scratch, bytes, 1), bytes};
        if (!self->packets[i].data) {
            return OUT_OF_MEMORY(error);
        }
    }
    return ranks_exchange(run, sends, (size_t)others, self->packets, (size_t)others, error);
}

seaheat_status ranks_share(const seaheat_run_options *run, carry_function carry, void *context,
                           arena *memory, seaheat_error *error)
{
    if (rank_count(run) == 1) {
        return SEAHEAT_OK;
    }
    serialized own;
    TRY(serialize(carry, context, own_rank(run), &own, error));
    arena scratch = {0};
    seaheat_status status = swap_serialized(run, own, &scratch, error);
    for (int i = 0; i < rank_count(run) - 1 && status == SEAHEAT_OK; i++) {
        const seaheat_packet *next = &run->ranks->packets[i];
        status = deserialize(carry, context, (serialized){next->data, next->bytes}, memory, error);
    }
    arena_free(&scratch);
    free(own.bytes);
    return status;
}
