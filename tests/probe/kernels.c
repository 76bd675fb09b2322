/* The hip plugin's probes behind the stand-in: test_probe_kernels PLUGIN_FOLDER.
 *
 * Kernels run there only while they are awaited, so a mailbox gets its message beforehand. */
#include "backend/absence.h"
#include "probe/card_queue.h"
#include "support/unit.h"

#define TIMEOUT_SECONDS 0.02

static device_set devices;
static card_queue gpu;
static seaheat_error error;

static int open_card(void **state)
{
    (void)state;
    return card_queue_open(&gpu, devices.members[0].calls, 0, 0, &error);
}

static int close_card(void **state)
{
    (void)state;
    card_queue_close(&gpu);
    return 0;
}

static void *pinned(size_t bytes)
{
    void *memory = NULL;
    assert_ok(card_queue_allocate(&gpu, MEMORY_PINNED, AS_MAILBOX, bytes, &memory, &error), error);
    memset(memory, 0, bytes);
    return memory;
}

static mailboxes with_first_message(size_t words, uint32_t rounds)
{
    uint64_t *boxes = pinned(2 * words * sizeof *boxes);
    for (size_t i = 0; i < words; i++) {
        boxes[i] = message_word(1, i);
    }
    return (mailboxes){boxes, boxes + words, words, rounds, TIMEOUT_SECONDS};
}

static void messages_around_a_wave_and_a_block_are_echoed(void **state)
{
    (void)state;
    static const size_t sizes[] = {1, 33, 65, 256, 700};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const mailboxes end = with_first_message(sizes[i], 1);
        assert_ok(gpu.calls->probes->echo(gpu.work, &end, &error), error);
        assert_ok(card_queue_wait(&gpu, &error), error);
        assert_memory_equal(end.outbox, end.inbox, sizes[i] * sizeof(uint64_t));
    }
}

static void a_ping_gives_up_on_silence_no_sooner_than_it_should(void **state)
{
    (void)state;
    const mailboxes end = with_first_message(1, 2);
    ping_outcome *outcome = pinned(sizeof *outcome);
    double seconds;
    assert_ok(gpu.calls->probes->ping(gpu.work, &end, outcome, pinned(2 * sizeof(uint64_t)),
                                      &seconds, &error),
              error);
    assert_true(outcome->rounds == 1 && !outcome->is_corrupt && *end.outbox == STOP_WORD);
    assert_true(seconds >= TIMEOUT_SECONDS);
}

static void a_card_without_fine_grained_memory_names_the_remedy(void **state)
{
    (void)state;
    void *box;
    unsetenv("HSA_FORCE_FINE_GRAIN_PCIE");
    assert_int_equal(card_queue_allocate(&gpu, MEMORY_DEVICE, AS_MAILBOX, 8, &box, &error),
                     SEAHEAT_ERROR_BACKEND);
    assert_non_null(strstr(error.message, "HSA_FORCE_FINE_GRAIN_PCIE=1"));
    setenv("HSA_FORCE_FINE_GRAIN_PCIE", "1", 1);
    assert_ok(card_queue_allocate(&gpu, MEMORY_DEVICE, AS_MAILBOX, 8, &box, &error), error);
}

#define ON_CARD(test) cmocka_unit_test_setup_teardown(test, open_card, close_card)

int main(int argument_count, char **arguments)
{
    const int status = argument_count == 2 ? wake_or_skip(arguments[1], "hip", &devices) : 2;
    if (status != EXIT_SUCCESS) {
        return status;
    }
    const struct CMUnitTest tests[] = {
        ON_CARD(messages_around_a_wave_and_a_block_are_echoed),
        ON_CARD(a_ping_gives_up_on_silence_no_sooner_than_it_should),
        ON_CARD(a_card_without_fine_grained_memory_names_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
