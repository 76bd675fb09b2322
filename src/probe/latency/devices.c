/* From the host to a resident kernel and back, and from one device's kernel to another's. */
#include <string.h>

#include "base/numbers.h"
#include "probe/card_queue.h"
#include "probe/cards.h"
#include "probe/latency/round_trip.h"

static const char host_path[] = "host to GPU";
static const char peer_path[] = "GPU to GPU";

/* Staying on one core keeps runs alike. The last, since the first takes most interrupts. */
static void move_next_to(const device *card, const cpu_set_t *allowed)
{
    const cpu_set_t *near = CPU_COUNT(&card->near_cores) > 0 ? &card->near_cores : allowed;
    for (int cpu = CPU_SETSIZE - 1; cpu >= 0; cpu--) {
        if (CPU_ISSET(cpu, near)) {
            cpu_set_t own;
            CPU_ZERO(&own);
            CPU_SET(cpu, &own);
            sched_setaffinity(0, sizeof own, &own);
            return;
        }
    }
}

/* Loading a kernel may take longer than the time-out, and may wait for one that is running. */
static seaheat_status load_echo(const card_queue *gpu, mailboxes end, seaheat_error *error)
{
    end.rounds = 0;
    TRY(card_queue_select(gpu, error));
    TRY(gpu->calls->probes->echo(gpu->work, &end, error));
    return card_queue_wait(gpu, error);
}

/* Waits for the echo's kernel to end in any case, and keeps the first failure. */
static seaheat_status await_echo(const card_queue *gpu, seaheat_status status, seaheat_error *error)
{
    seaheat_error cause;
    const seaheat_status ended = card_queue_wait(gpu, &cause);
    if (ended != SEAHEAT_OK && status != SEAHEAT_OK) {
        error_append(error, "; then %s", cause.message);
    } else if (ended != SEAHEAT_OK) {
        return FAIL(error, ended, "%s", cause.message);
    }
    return status;
}

static seaheat_status play_with_host(const rally *game, card_queue *gpu, const device *card,
                                     seaheat_error *error)
{
    const size_t bytes = game->words * sizeof(uint64_t);
    void *boxes[2];
    TRY(card_queue_open(gpu, card->calls, card->number, card->number, error));
    for (int i = 0; i < 2; i++) {
        /* Whole pages, so that the two never share a cache line. */
        TRY(card_queue_allocate(gpu, MEMORY_PINNED, AS_MAILBOX, round_up(bytes, 4 * KIB), &boxes[i],
                                error));
        memset(boxes[i], 0, bytes);
    }
    mailboxes ours = end_of(game, boxes[0], boxes[1]);
    const mailboxes theirs = end_of(game, boxes[1], boxes[0]);
    TRY(load_echo(gpu, theirs, error));
    TRY(card->calls->probes->echo(gpu->work, &theirs, error));
    return await_echo(gpu, play_by_mail(game, &ours, error), error);
}

typedef struct {
    card_queue from;
    card_queue to;
    mailboxes pinging;
    mailboxes echoing;
    ping_outcome *outcome; /* these two on the device that pings */
    uint64_t *ticks;
} peer_match;

static seaheat_status ping(const peer_match *self, const mailboxes *end, double *seconds,
                           seaheat_error *error)
{
    TRY(card_queue_select(&self->from, error));
    return self->from.calls->probes->ping(self->from.work, end, self->outcome, self->ticks, seconds,
                                          error);
}

/* Each kernel polls its own device's memory, and writes to the other's. */
static seaheat_status prepare_peers(peer_match *self, const rally *game, seaheat_error *error)
{
    const size_t bytes = game->words * sizeof(uint64_t);
    card_queue *from = &self->from;
    card_queue *to = &self->to;
    void *boxes[2];
    void *record;
    TRY(card_queue_allocate(from, MEMORY_DEVICE, AS_MAILBOX, bytes, &boxes[0], error));
    TRY(card_queue_allocate(to, MEMORY_DEVICE, AS_MAILBOX, bytes, &boxes[1], error));
    TRY(card_queue_allocate(from, MEMORY_DEVICE, AS_DATA,
                            sizeof(ping_outcome) + game->rounds * sizeof(uint64_t), &record,
                            error));
    self->outcome = record;
    self->ticks = (uint64_t *)(self->outcome + 1);
    self->pinging = end_of(game, boxes[0], boxes[1]);
    self->echoing = end_of(game, boxes[1], boxes[0]);

    mailboxes idle = self->pinging;
    double seconds;
    idle.rounds = 0;
    TRY(ping(self, &idle, &seconds, error));
    TRY(load_echo(to, self->echoing, error));
    memset(game->message, 0, bytes);
    TRY(card_queue_copy(from, COPY_TO_DEVICE, boxes[0], game->message, bytes, error));
    return card_queue_copy(to, COPY_TO_DEVICE, boxes[1], game->message, bytes, error);
}

/* The length of a tick is measured too, since a card's clock follows its load. */
static seaheat_status fetch_timings(const peer_match *self, const rally *game, double seconds,
                                    seaheat_error *error)
{
    const card_queue *gpu = &self->from;
    ping_outcome outcome;
    TRY(card_queue_copy(gpu, COPY_TO_HOST, &outcome, self->outcome, sizeof outcome, error));
    if (outcome.rounds < game->rounds) {
        return outcome.is_corrupt ? corrupt_echo(outcome.rounds + 1, error)
                                  : silent_peer(game, outcome.rounds + 1, error);
    }
    TRY(card_queue_copy(gpu, COPY_TO_HOST, game->seconds, self->ticks,
                        game->rounds * sizeof(uint64_t), error));
    for (uint32_t i = 0; i < game->rounds; i++) {
        uint64_t ticks;
        memcpy(&ticks, &game->seconds[i], sizeof ticks);
        game->seconds[i] = (double)ticks * seconds / (double)outcome.ticks;
    }
    return SEAHEAT_OK;
}

static seaheat_status play_with_peer(peer_match *self, const rally *game, const device *from,
                                     const device *to, seaheat_error *error)
{
    double seconds = 0;
    TRY(card_queue_open(&self->from, from->calls, from->number, to->number, error));
    TRY(card_queue_open(&self->to, from->calls, to->number, from->number, error));
    TRY(prepare_peers(self, game, error));
    TRY(card_queue_select(&self->to, error));
    TRY(to->calls->probes->echo(self->to.work, &self->echoing, error));
    TRY(await_echo(&self->to, ping(self, &self->pinging, &seconds, error), error));
    return fetch_timings(self, game, seconds, error);
}

static seaheat_status time_host(const rally *game, const device *card, seaheat_error *error)
{
    finding *row = add_path(game, host_path, short_print("cpu %d", sched_getcpu()).text,
                            card_label(card->backend, card->number).text, "pinned memory");
    card_queue gpu;
    const seaheat_status status = play_with_host(game, &gpu, card, error);
    card_queue_close(&gpu);
    return add_timings(row, game, status, error);
}

static seaheat_status time_peers(const rally *game, const device *from, const device *to,
                                 seaheat_error *error)
{
    const bool is_linked = are_linked(from, to);
    finding *row = add_path(game, peer_path, card_label(from->backend, from->number).text,
                            card_label(to->backend, to->number).text,
                            is_linked ? name_link_between(from, to) : NULL);
    if (!is_linked) {
        mark_absent(row, "these cards cannot reach each other's memory");
        return SEAHEAT_OK;
    }
    peer_match match = {0};
    const seaheat_status status = play_with_peer(&match, game, from, to, error);
    card_queue_close(&match.from);
    card_queue_close(&match.to);
    return add_timings(row, game, status, error);
}

seaheat_status time_devices(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    const rally *game = context;
    card_list cards;
    TRY(open_cards(game->owner, game->owner->run.backend, &cards, error));
    if (cards.set.count == 0) {
        mark_without_cards(add_path(game, host_path, NULL, NULL, NULL), &cards);
    }
    const device *end = cards.set.members + cards.set.count;
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (const device *card = cards.set.members; card < end; card++) {
        move_next_to(card, &allowed);
        TRY(time_host(game, card, error));
    }
    if (cards.set.count < 2) {
        mark_absent(add_path(game, peer_path, NULL, NULL, NULL),
                    cards.set.count == 1 ? "there is only one GPU" : "there is no pair of GPUs");
    }
    for (const device *from = cards.set.members; from < end; from++) {
        for (const device *to = from + 1; to < end && !game->owner->work.stopping; to++) {
            TRY(time_peers(game, from, to, error));
        }
    }
    return SEAHEAT_OK;
}
