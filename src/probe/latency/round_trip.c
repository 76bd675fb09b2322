#include "probe/latency/round_trip.h"

#include "base/machine.h"
#include "probe/probe.h"

/* Reading the clock takes as long as a trip between two cores. */
#define POLLS_PER_CLOCK_READ 1024

seaheat_status check_messages(size_t bytes, int iterations, seaheat_error *error)
{
    if (bytes == 0 || bytes % sizeof(uint64_t) != 0 || bytes > SEAHEAT_MAX_LATENCY_BYTES) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--bytes is %zu, but must be a multiple of 8 from 8 to %d", bytes,
                    SEAHEAT_MAX_LATENCY_BYTES);
    }
    if (iterations < 1 || iterations > SEAHEAT_MAX_LATENCY_ITERATIONS) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--iterations is %d, but must be from 1 to %d",
                    iterations, SEAHEAT_MAX_LATENCY_ITERATIONS);
    }
    return SEAHEAT_OK;
}

seaheat_status probe_latency(probe *self, seaheat_error *error)
{
    const seaheat_probe_options *options = &self->options;
    add_number(self->root, "message_bytes", (double)options->message_bytes);
    add_number(self->root, "iterations", options->iterations);
    rally game = {.owner = self,
                  .paths = add_list(self->root, "round_trips"),
                  .words = options->message_bytes / sizeof(uint64_t),
                  .rounds = WARM_UP_ROUNDS + (uint32_t)options->iterations,
                  .timeout_seconds = options->timeout_seconds,
                  .message = arena_pages(&self->memory, options->message_bytes),
                  .echo = arena_pages(&self->memory, options->message_bytes)};
    TRY(ALLOCATED(game.message && game.echo, error));
    TRY(ALLOCATE(&self->memory, game.seconds, game.rounds, error));
    TRY(time_ranks(&game, error));
    if (options->link && options->link->rank > 0) {
        return SEAHEAT_OK;
    }
    TRY(time_cores(&game, error));
    return run_part(self, "timing devices", 1, time_devices, &game, error);
}

seaheat_status silent_peer(const rally *self, uint32_t sequence, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_BACKEND,
                "timed out: the peer was silent for %g s %s; if it is only slow, raise --timeout",
                self->timeout_seconds,
                sequence > 0 ? short_print("at message %u", sequence).text
                             : "before the first message");
}

seaheat_status corrupt_echo(uint32_t sequence, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_BACKEND,
                "the echo of message %u is corrupt; do not trust this path with a job", sequence);
}

seaheat_status await_arrival(const rally *self, const route *calls, void *path, uint32_t sequence,
                             seaheat_error *error)
{
    double deadline = 0;
    for (bool is_late = false;;) {
        for (int i = 0; i < (calls->sleeps ? 1 : POLLS_PER_CLOCK_READ); i++) {
            bool has_arrived = false;
            TRY(calls->poll(path, self, &has_arrived, error));
            if (has_arrived) {
                return SEAHEAT_OK;
            }
        }
        if (calls->sleeps) {
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        }
        TRY(check_stopping(self->owner, error));
        /* Only after more polls, in case it was this process that stood still. */
        if (is_late) {
            return silent_peer(self, sequence, error);
        }
        const double now = seconds_now();
        deadline = deadline > 0 ? deadline : now + self->timeout_seconds;
        is_late = now > deadline;
    }
}

static seaheat_status play_round(const rally *self, const route *calls, void *path,
                                 uint32_t sequence, seaheat_error *error)
{
    for (size_t i = 0; i < self->words; i++) {
        self->message[i] = message_word(sequence, i);
    }
    TRY(calls->load ? calls->load(path, self, error) : SEAHEAT_OK);
    const double start = seconds_now();
    TRY(calls->send(path, self, error));
    TRY(await_arrival(self, calls, path, sequence, error));
    self->seconds[sequence - 1] = seconds_now() - start;
    TRY(calls->unload ? calls->unload(path, self, error) : SEAHEAT_OK);
    for (size_t i = 0; i < self->words; i++) {
        if (self->echo[i] != message_word(sequence, i)) {
            return corrupt_echo(sequence, error);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status play_rally(const rally *self, const route *calls, void *path, seaheat_error *error)
{
    for (uint32_t sequence = 1; sequence <= self->rounds; sequence++) {
        TRY(play_round(self, calls, path, sequence, error));
        TRY(check_stopping(self->owner, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status post_message(void *path, const rally *game, seaheat_error *error)
{
    (void)error;
    uint64_t *outbox = ((const mailboxes *)path)->outbox;
    for (size_t i = 0; i < game->words; i++) {
        __atomic_store_n(&outbox[i], game->message[i], __ATOMIC_RELAXED);
    }
    return SEAHEAT_OK;
}

/* Copies the inbox to `words`, unless part of it is still the message before. */
static bool collect(const mailboxes *end, uint32_t sequence, uint64_t *words)
{
    for (size_t i = 0; i < end->words; i++) {
        words[i] = __atomic_load_n(&end->inbox[i], __ATOMIC_RELAXED);
        if (word_sequence(words[i]) == sequence - 1) {
            return false;
        }
    }
    return true;
}

static seaheat_status poll_inbox(void *path, const rally *game, bool *has_arrived,
                                 seaheat_error *error)
{
    (void)error;
    *has_arrived = collect(path, word_sequence(game->message[0]), game->echo);
    return SEAHEAT_OK;
}

seaheat_status play_by_mail(const rally *self, mailboxes *end, seaheat_error *error)
{
    static const route by_mail = {.send = post_message, .poll = poll_inbox};
    const seaheat_status status = play_rally(self, &by_mail, end, error);
    for (size_t i = 0; i < end->words; i++) {
        __atomic_store_n(&end->outbox[i], STOP_WORD, __ATOMIC_RELAXED);
    }
    return status;
}

void echo_by_mail(const mailboxes *end, const atomic_bool *stopping)
{
    uint64_t words[SEAHEAT_MAX_LATENCY_BYTES / sizeof(uint64_t)] = {0};
    for (uint32_t sequence = 1; sequence <= end->rounds; sequence++) {
        while (!collect(end, sequence, words)) {
            if (*stopping) {
                return;
            }
        }
        if (words[0] == STOP_WORD) {
            return;
        }
        for (size_t i = 0; i < end->words; i++) {
            __atomic_store_n(&end->outbox[i], words[i], __ATOMIC_RELAXED);
        }
    }
}

finding *add_path(const rally *self, const char *kind, const char *from, const char *to,
                  const char *link)
{
    finding *row = add_group(self->paths, NULL);
    add_text(row, "path", kind);
    add_text(row, "from", from);
    add_text(row, "to", to);
    add_text(row, "link", link);
    return row;
}

seaheat_status add_timings(finding *row, const rally *self, seaheat_status status,
                           const seaheat_error *cause)
{
    if (status == SEAHEAT_OK) {
        const statistics figures =
            summarise(self->seconds + WARM_UP_ROUNDS, self->rounds - WARM_UP_ROUNDS);
        add_number(row, "minimum_seconds", figures.minimum);
        add_number(row, "mean_seconds", figures.mean);
        add_number(row, "median_seconds", figures.median);
        add_number(row, "p99_seconds", figures.p99);
        add_number(row, "maximum_seconds", figures.maximum);
    }
    return mark_outcome(row, status, cause);
}
