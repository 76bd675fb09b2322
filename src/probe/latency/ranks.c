/* Rank to rank: rank 0 and each of the others in turn, with host or device memory at either end. */
#include <string.h>
#include <sys/utsname.h>

#include "base/machine.h"
#include "base/options.h"
#include "probe/card_queue.h"
#include "probe/cards.h"
#include "probe/latency/round_trip.h"

/* Added to the time-out while the peer starts its device. */
#define DEVICE_START_SECONDS 30

#define LINK_FAILED(error) FAIL(error, SEAHEAT_ERROR_BACKEND, "the link between the ranks failed")

static const char path_kind[] = "rank to rank";
static const char signature[16] = "seaheat ping 1";

/* One byte, from rank 0 to a rank whose turn is not the first. */
enum {
    KEEP_WAITING = 'w',
    YOUR_TURN = 't'
};

/* These two travel between machines of different kinds, so they hold only bytes. */
typedef struct {
    char signature[sizeof signature];
    char host[128];
    char settings[32];
} greeting;

typedef struct {
    char device[32]; /* empty if it has none to offer */
    char reason[224];
} offer;

typedef struct {
    rally game;
    const seaheat_link *link;
    size_t bytes; /* of a message */
    int peer;
    greeting greetings[2]; /* this rank's, and the peer's */
    offer offers[2];
    card_queue gpu;
    void *on_device[2]; /* the message, and the echo */
    bool uses_device;
    char call;
    double next_reminder;
} conversation;

static seaheat_status start_exchange(const conversation *self, const void *sent, void *received,
                                     size_t bytes, seaheat_error *error)
{
    const seaheat_link *link = self->link;
    const bool has_started =
        (!received || link->start_receive(link->user, self->peer, received, bytes)) &&
        (!sent || link->start_send(link->user, self->peer, sent, bytes));
    return has_started ? SEAHEAT_OK : LINK_FAILED(error);
}

static seaheat_status poll_link(void *path, const rally *game, bool *has_arrived,
                                seaheat_error *error)
{
    (void)game;
    const seaheat_link *link = ((const conversation *)path)->link;
    return link->poll(link->user, has_arrived) ? SEAHEAT_OK : LINK_FAILED(error);
}

/* Either may be NULL. */
static seaheat_status exchange(conversation *self, const rally *limit, uint32_t sequence,
                               const void *sent, void *received, size_t bytes, seaheat_error *error)
{
    TRY(start_exchange(self, sent, received, bytes, error));
    return await_arrival(limit, &(route){.poll = poll_link}, self, sequence, error);
}

static seaheat_status call_peer(conversation *self, char call, seaheat_error *error)
{
    self->call = call;
    return exchange(self, &self->game, 0, &self->call, NULL, sizeof call, error);
}

/* Those that wait cannot know how long the turns before theirs take, so they hear from rank 0 once
 * in each time-out. After a failure, `peer` is the rank that did not listen. */
static seaheat_status remind_waiting(conversation *self, seaheat_error *error)
{
    const int current = self->peer;
    if (seconds_now() < self->next_reminder) {
        return SEAHEAT_OK;
    }
    while (++self->peer < self->link->count) {
        TRY(call_peer(self, KEEP_WAITING, error));
    }
    self->peer = current;
    self->next_reminder = seconds_now() + self->game.timeout_seconds;
    return SEAHEAT_OK;
}

static seaheat_status load_message(void *path, const rally *game, seaheat_error *error)
{
    conversation *self = path;
    TRY(remind_waiting(self, error));
    return self->uses_device ? card_queue_copy(&self->gpu, COPY_TO_DEVICE, self->on_device[0],
                                               game->message, self->bytes, error)
                             : SEAHEAT_OK;
}

static seaheat_status send_message(void *path, const rally *game, seaheat_error *error)
{
    const conversation *self = path;
    return start_exchange(self, self->uses_device ? self->on_device[0] : game->message,
                          self->uses_device ? self->on_device[1] : game->echo, self->bytes, error);
}

static seaheat_status unload_echo(void *path, const rally *game, seaheat_error *error)
{
    const conversation *self = path;
    return self->uses_device ? card_queue_copy(&self->gpu, COPY_TO_HOST, game->echo,
                                               self->on_device[1], self->bytes, error)
                             : SEAHEAT_OK;
}

static seaheat_status echo_messages(conversation *self, seaheat_error *error)
{
    void *message = self->uses_device ? self->on_device[0] : self->game.message;
    for (uint32_t sequence = 1; sequence <= self->game.rounds; sequence++) {
        TRY(exchange(self, &self->game, sequence, NULL, message, self->bytes, error));
        TRY(exchange(self, &self->game, sequence, message, NULL, self->bytes, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status await_call(conversation *self, const rally *limit, seaheat_error *error)
{
    TRY(start_exchange(self, NULL, &self->call, sizeof self->call, error));
    return await_arrival(limit, &(route){.poll = poll_link, .sleeps = true}, self, 0, error);
}

static seaheat_status await_turn(conversation *self, seaheat_error *error)
{
    /* Between two reminders, rank 0 may wait for an echo, a call, a greeting and an offer, and
     * both ends may start a device. */
    rally patient = self->game;
    patient.timeout_seconds = 5 * patient.timeout_seconds + 2 * DEVICE_START_SECONDS;
    TRY(await_call(self, &self->game, error));
    while (self->call != YOUR_TURN) {
        TRY(await_call(self, &patient, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status begin_turn(conversation *self, seaheat_error *error)
{
    if (self->link->rank > 0) {
        return self->link->rank > 1 ? await_turn(self, error) : SEAHEAT_OK;
    }
    return self->peer > 1 ? call_peer(self, YOUR_TURN, error) : remind_waiting(self, error);
}

static seaheat_status greet(conversation *self, seaheat_error *error)
{
    greeting *ours = &self->greetings[0];
    greeting *theirs = &self->greetings[1];
    struct utsname system = {.nodename = ""};
    uname(&system);
    memcpy(ours->signature, signature, sizeof signature);
    snprintf(ours->host, sizeof ours->host, "%.64s, %.32s", system.nodename, system.machine);
    snprintf(ours->settings, sizeof ours->settings, "%d of %zu bytes",
             self->game.owner->options.iterations, self->bytes);
    TRY(exchange(self, &self->game, 0, ours, theirs, sizeof *ours, error));
    theirs->host[sizeof theirs->host - 1] = '\0';
    if (memcmp(theirs->signature, signature, sizeof signature) != 0 ||
        memcmp(theirs->settings, ours->settings, sizeof ours->settings) != 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "the ranks differ in their version, --bytes or --iterations; make them alike");
    }
    return SEAHEAT_OK;
}

static seaheat_status start_device(conversation *self, seaheat_error *error)
{
    const char *backend = self->link->device_backend;
    const char *asked = self->game.owner->run.backend;
    card_list cards;
    if (!backend) {
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "its MPI is not GPU-aware");
    }
    if (strcmp(asked, "auto") != 0 && strcmp(asked, backend) != 0) {
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "its MPI takes %s memory, but --backend is %s",
                    backend, asked);
    }
    TRY(open_cards(self->game.owner, backend, &cards, error));
    if (cards.set.count == 0) {
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "%s", cards.reason.message);
    }
    const device *card = &cards.set.members[(size_t)self->link->rank % cards.set.count];
    TRY(card_queue_open(&self->gpu, card->calls, card->number, card->number, error));
    for (int i = 0; i < 2; i++) {
        TRY(card_queue_allocate(&self->gpu, MEMORY_DEVICE, AS_DATA, self->bytes,
                                &self->on_device[i], error));
    }
    snprintf(self->offers[0].device, sizeof self->offers[0].device, "%.31s",
             card_label(backend, card->number).text);
    return SEAHEAT_OK;
}

static seaheat_status exchange_offers(conversation *self, seaheat_error *error)
{
    offer *ours = &self->offers[0];
    offer *theirs = &self->offers[1];
    seaheat_error obstacle;
    if (!*ours->device && !*ours->reason && start_device(self, &obstacle) != SEAHEAT_OK) {
        snprintf(ours->reason, sizeof ours->reason, "rank %d: %.200s", self->link->rank,
                 obstacle.message);
    }
    rally patient = self->game;
    patient.timeout_seconds += DEVICE_START_SECONDS;
    TRY(exchange(self, &patient, 0, ours, theirs, sizeof *ours, error));
    theirs->device[sizeof theirs->device - 1] = '\0';
    theirs->reason[sizeof theirs->reason - 1] = '\0';
    return SEAHEAT_OK;
}

/* `side` is 0 for this rank and 1 for its peer. */
static short_text name_end(const conversation *self, int side, bool on_device)
{
    const char *card = *self->offers[side].device ? self->offers[side].device : "GPU";
    return short_print("rank %d %s", side ? self->peer : self->link->rank,
                       on_device ? card : "host");
}

static finding *add_rank_path(const conversation *self, const bool on_device[2])
{
    const bool is_one_host = strcmp(self->greetings[0].host, self->greetings[1].host) == 0;
    return add_path(&self->game, path_kind, name_end(self, 0, on_device[0]).text,
                    name_end(self, 1, on_device[1]).text,
                    is_one_host ? "one host" : self->greetings[1].host);
}

static seaheat_status time_path(conversation *self, const bool on_device[2], seaheat_error *error)
{
    const bool pings = self->link->rank == 0;
    for (int side = 0; side < 2; side++) {
        if (on_device[side] && !*self->offers[side].device) {
            mark_absent(add_rank_path(self, on_device), self->offers[side].reason);
            return SEAHEAT_OK;
        }
    }
    self->uses_device = on_device[0];
    if (!pings) {
        return echo_messages(self, error);
    }
    static const route over_link = {load_message, send_message, poll_link, .unload = unload_echo};
    TRY(play_rally(&self->game, &over_link, self, error));
    return add_timings(add_rank_path(self, on_device), &self->game, SEAHEAT_OK, NULL);
}

static seaheat_status converse(conversation *self, seaheat_error *error)
{
    const bool pings = self->link->rank == 0;
    TRY(begin_turn(self, error));
    TRY(greet(self, error));
    TRY(exchange_offers(self, error));
    for (int pinging = 0; pinging < 2; pinging++) {
        for (int echoing = 0; echoing < 2; echoing++) {
            const bool on_device[2] = {pings ? pinging : echoing, pings ? echoing : pinging};
            TRY(time_path(self, on_device, error));
        }
    }
    return SEAHEAT_OK;
}

/* After a failure the ranks are out of step, so it ends the whole probe. */
seaheat_status time_ranks(const rally *game, seaheat_error *error)
{
    seaheat_link link = {.count = 1};
    TRY(options_import(&link, sizeof link, game->owner->options.link, error));
    if (link.count == 1) {
        mark_absent(add_path(game, path_kind, NULL, NULL, NULL),
                    "there is one rank; try mpirun -n 2 seaheat-mpi probe latency");
        return SEAHEAT_OK;
    }
    if (link.rank < 0 || link.rank >= link.count || !link.start_send || !link.start_receive ||
        !link.poll || !link.abandon) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the link needs all of its calls, and a rank below its count of ranks");
    }
    conversation talk = {.game = *game, .link = &link, game->owner->options.message_bytes};
    talk.game.paths = link.rank == 0 ? game->paths : NULL;
    const int last_peer = link.rank == 0 ? link.count - 1 : 0;
    seaheat_status status = SEAHEAT_OK;
    for (talk.peer = link.rank == 0; talk.peer <= last_peer && status == SEAHEAT_OK; talk.peer++) {
        seaheat_error cause;
        status = converse(&talk, &cause);
        if (status != SEAHEAT_OK) {
            link.abandon(link.user);
            error_set(error, "rank %d to rank %d: %s", link.rank, talk.peer, cause.message);
        }
    }
    card_queue_close(&talk.gpu);
    return status;
}
