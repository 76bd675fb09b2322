/* Timing checked round trips over any path that starts on the host. */
#ifndef SEAHEAT_PROBE_LATENCY_ROUND_TRIP_H
#define SEAHEAT_PROBE_LATENCY_ROUND_TRIP_H

#include "backend/device/probes.h"
#include "probe/probe.h"

#define WARM_UP_ROUNDS 1000

seaheat_status check_messages(size_t bytes, int iterations, seaheat_error *error);

/* The rounds that are played on each path in turn, warm-up included. */
typedef struct {
    probe *owner;
    finding *paths;
    size_t words;
    uint32_t rounds;
    double timeout_seconds;
    uint64_t *message;
    uint64_t *echo;
    double *seconds; /* of each round */
} rally;

/* In ranks.c, cores.c and devices.c. The last is a part, of a rally. */
seaheat_status time_ranks(const rally *game, seaheat_error *error);
seaheat_status time_cores(const rally *game, seaheat_error *error);
seaheat_status time_devices(void *context, int thread, seaheat_error *error);

static inline mailboxes end_of(const rally *game, uint64_t *inbox, uint64_t *outbox)
{
    return (mailboxes){inbox, outbox, game->words, game->rounds, game->timeout_seconds};
}

/* Only `send` and `poll` are timed. The other two may be NULL. */
typedef struct {
    seaheat_status (*load)(void *path, const rally *game, seaheat_error *error);
    seaheat_status (*send)(void *path, const rally *game, seaheat_error *error);
    seaheat_status (*poll)(void *path, const rally *game, bool *has_arrived, seaheat_error *error);
    seaheat_status (*unload)(void *path, const rally *game, seaheat_error *error);
    bool sleeps; /* between polls, to leave the cores to those that are being timed */
} route;

seaheat_status play_rally(const rally *self, const route *calls, void *path, seaheat_error *error);

/* Polls until something arrives, and fails after the time-out or a cancellation. */
seaheat_status await_arrival(const rally *self, const route *calls, void *path, uint32_t sequence,
                             seaheat_error *error);

/* Over a `mailboxes` in the host's memory, whose peer is then told to stop, whatever happened. */
seaheat_status play_by_mail(const rally *self, mailboxes *end, seaheat_error *error);

/* The other end of those, as a thread plays it. */
void echo_by_mail(const mailboxes *end, const atomic_bool *stopping);

seaheat_status silent_peer(const rally *self, uint32_t sequence, seaheat_error *error);
seaheat_status corrupt_echo(uint32_t sequence, seaheat_error *error);

/* A row for the path. Any of the last three may be NULL. */
finding *add_path(const rally *self, const char *kind, const char *from, const char *to,
                  const char *link);

/* The statistics of the rounds after the warm-up, or the failure. Returns as mark_outcome does. */
seaheat_status add_timings(finding *row, const rally *self, seaheat_status status,
                           const seaheat_error *cause);

#endif
