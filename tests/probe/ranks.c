/* Rank to rank, with threads as the ranks, and the fake plugin's memory as the devices'. */
#include <pthread.h>
#include <string.h>

#include "base/machine.h"
#include "probe/rig.h"

#define MOST_RANKS 3
#define SLOTS 4 /* for letters that a sleeping rank has yet to take */

typedef struct {
    atomic_bool is_full;
    char bytes[256];
} letter_box;

typedef struct {
    seaheat_link link;
    seaheat_probe_options options;
    int peer;
    void *awaited;
    size_t awaited_bytes;
    int sent;
    int spoilt_send;   /* counted from 1: a greeting, an offer, and then the messages */
    bool falls_silent; /* there, rather than flip a bit */
    bool has_abandoned;
    seaheat_status status;
    seaheat_error error;
    seaheat_finding *findings;
} rank_state;

static letter_box boxes[MOST_RANKS][MOST_RANKS][SLOTS]; /* by sender and receiver */
static int received[MOST_RANKS][MOST_RANKS];
static int posted[MOST_RANKS][MOST_RANKS];
static rank_state ranks[MOST_RANKS];

static bool start_send(void *user, int peer, const void *data, size_t bytes)
{
    rank_state *self = user;
    const bool is_spoilt = ++self->sent == self->spoilt_send;
    if (!is_spoilt || !self->falls_silent) {
        letter_box *box = &boxes[self->link.rank][peer][posted[self->link.rank][peer]++ % SLOTS];
        memcpy(box->bytes, data, bytes);
        box->bytes[bytes - 1] = (char)(box->bytes[bytes - 1] ^ is_spoilt);
        box->is_full = true;
    }
    return true;
}

static bool start_receive(void *user, int peer, void *data, size_t bytes)
{
    rank_state *self = user;
    self->peer = peer;
    self->awaited = data;
    self->awaited_bytes = bytes;
    return true;
}

static bool poll_box(void *user, bool *are_done)
{
    rank_state *self = user;
    int *count = &received[self->peer][self->link.rank];
    letter_box *box = &boxes[self->peer][self->link.rank][*count % SLOTS];
    if (self->awaited && box->is_full) {
        memcpy(self->awaited, box->bytes, self->awaited_bytes);
        box->is_full = false;
        self->awaited = NULL;
        ++*count;
    }
    *are_done = !self->awaited;
    return true;
}

static void abandon(void *user)
{
    ((rank_state *)user)->has_abandoned = true;
}

static void make_ranks(int count, double timeout_seconds)
{
    memset(boxes, 0, sizeof boxes);
    memset(received, 0, sizeof received);
    memset(posted, 0, sizeof posted);
    machine->device_count = 1;
    for (int i = 0; i < count; i++) {
        ranks[i] = (rank_state){.link = {sizeof(seaheat_link), i, count, NULL, start_send,
                                         start_receive, poll_box, abandon, &ranks[i]},
                                .options = options};
        ranks[i].options.link = &ranks[i].link;
        ranks[i].options.timeout_seconds = timeout_seconds;
    }
}

static void *run_rank(void *argument)
{
    rank_state *self = argument;
    self->status = probe_in(FAKE_PLUGINS, SEAHEAT_PROBE_LATENCY, &self->options, &run,
                            &self->findings, &self->error);
    return NULL;
}

static void run_ranks(void)
{
    const int count = ranks[0].link.count;
    pthread_t threads[MOST_RANKS];
    if (usable_cores(1) < 2) {
        skip();
    }
    for (int i = 0; i < count; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, run_rank, &ranks[i]), 0);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}

static const seaheat_finding *path(const char *from, const char *to)
{
    return ROW(ranks[0].findings, "round_trips", "rank to rank", from, to);
}

static void device_memory_is_used_where_the_link_takes_it(void **state)
{
    (void)state;
    make_ranks(3, 60);
    ranks[0].link.device_backend = ranks[2].link.device_backend = "cuda";
    run_ranks();
    for (int i = 0; i < 3; i++) {
        assert_ok(ranks[i].status, ranks[i].error);
    }
    assert_state(path("rank 0 host", "rank 1 host"), "ok", "");
    assert_state(path("rank 0 cuda:0", "rank 1 host"), "ok", "");
    assert_state(path("rank 0 host", "rank 1 GPU"), "absent", "rank 1: its MPI is not GPU-aware");
    assert_state(path("rank 0 host", "rank 2 cuda:0"), "ok", "");
    assert_state(path("rank 0 cuda:0", "rank 2 cuda:0"), "ok", "");
    /* Three paths start on the card, and each of their messages goes there and comes back. */
    assert_int_equal(machine->devices[0].crossed_bytes, 3 * 1101 * 2 * 64);
    assert_null(find_first_item(ranks[2].findings, "round_trips"));
    for (int i = 0; i < 3; i++) {
        seaheat_findings_free(ranks[i].findings);
    }
}

static void assert_rank_fails(int rank, const char *part)
{
    assert_int_not_equal(ranks[rank].status, SEAHEAT_OK);
    assert_holds(ranks[rank].error.message, part);
    assert_true(ranks[rank].has_abandoned);
}

static void a_corrupt_echo_ends_the_probe(void **state)
{
    (void)state;
    make_ranks(2, 0.5);
    ranks[0].options.timeout_seconds = 60;
    ranks[1].spoilt_send = 2 + 5;
    run_ranks();
    assert_rank_fails(0, "rank 0 to rank 1: the echo of message 5 is corrupt");
}

static void a_silent_rank_times_out(void **state)
{
    (void)state;
    make_ranks(2, 0.5);
    ranks[1].spoilt_send = 2 + 5;
    ranks[1].falls_silent = true;
    run_ranks();
    assert_rank_fails(0, "timed out: the peer was silent for 0.5 s at message 5");
    assert_rank_fails(1, "rank 1 to rank 0: timed out");
}

static void a_rank_that_awaits_its_turn_times_out(void **state)
{
    (void)state;
    make_ranks(3, 0.05);
    run_rank(&ranks[2]);
    assert_rank_fails(2, "rank 2 to rank 0: timed out: the peer was silent for 0.05 s");
}

static void ranks_must_agree_on_their_messages(void **state)
{
    (void)state;
    make_ranks(2, 60);
    ranks[1].options.message_bytes = 128;
    run_ranks();
    assert_rank_fails(0, "the ranks differ");
    assert_rank_fails(1, "the ranks differ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(device_memory_is_used_where_the_link_takes_it),
        rig_test(a_corrupt_echo_ends_the_probe),
        rig_test(a_silent_rank_times_out),
        rig_test(a_rank_that_awaits_its_turn_times_out),
        rig_test(ranks_must_agree_on_their_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
