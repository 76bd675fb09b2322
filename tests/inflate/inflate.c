/* Holds a plugin's inflating to the host's, or exits with 77 where it has no device:
 *
 *     test_inflate PLUGIN_FOLDER cuda|hip DAMAGED_CHUNKS
 *
 * A quarter as many sound chunks come first. Each buffer is an allocation of its own, so that a
 * sanitizer sees any step outside it. */
#include <stdlib.h>
#include <string.h>

#include "backend/absence.h"
#include "backend/device/workspace.h"
#include "base/numbers.h"
#include "inflate/cases.h"
#include "inflate/verdict.h"
#include "support/unit.h"

enum {
    BATCH_CHUNKS = 250,
    ALLOCATION_ALIGNMENT = 256,
    GUARD_BYTES = 320, /* more than a match */
    GUARD = 0xa5
};

static device_set devices;
static size_t damaged_chunks;

static uint8_t *upload(workspace *place, const void *bytes, size_t count)
{
    const void *copy;
    seaheat_error error;
    assert_ok(workspace_share(place, bytes, count, &copy, &error), error);
    return (uint8_t *)copy;
}

static uint8_t *guarded_bytes(workspace *place, size_t count)
{
    uint8_t *bytes = arena_array(&place->memory, count, 1);
    assert_non_null(bytes);
    return memset(bytes, GUARD, count);
}

/* The stored bytes end with their allocation, and so start anywhere. */
static deflated_chunk upload_chunk(workspace *place, deflated_chunk chunk)
{
    const size_t padding = ALLOCATION_ALIGNMENT - chunk.stored_bytes % ALLOCATION_ALIGNMENT;
    uint8_t *stored = guarded_bytes(place, padding + chunk.stored_bytes);
    memcpy(stored + padding, chunk.stored, chunk.stored_bytes);
    chunk.stored = upload(place, stored, padding + chunk.stored_bytes) + padding;
    const size_t room = chunk.plain_bytes + GUARD_BYTES;
    const uint8_t *blank = guarded_bytes(place, room);
    chunk.values = upload(place, blank, room);
    chunk.shuffled = chunk.shuffle_width > 1 ? upload(place, blank, room) : NULL;
    return chunk;
}

/* Fails if the buffer's guard has changed. */
static const uint8_t *fetch_guarded(workspace *place, const uint8_t *buffer, size_t count)
{
    seaheat_error error;
    uint8_t *bytes = guarded_bytes(place, count + GUARD_BYTES);
    assert_ok(workspace_fetch(place, bytes, buffer, count + GUARD_BYTES, &error), error);
    assert_memory_equal(bytes + count, guarded_bytes(place, GUARD_BYTES), GUARD_BYTES);
    return bytes;
}

static void check_chunk(workspace *place, uint64_t seed, const deflated_chunk *on_host,
                        const deflated_chunk *on_device, chunk_status status)
{
    const unsigned verdict = judge_chunk(on_host);
    if (status > CHUNK_BAD_FLETCHER || !(verdict & ONLY(status))) {
        fail_msg("chunk %d has status %d, but the host's are %#x", (int)seed, status, verdict);
    }
    const uint8_t *values = fetch_guarded(place, on_device->values, on_host->plain_bytes);
    if (on_device->shuffled) {
        fetch_guarded(place, on_device->shuffled, on_host->plain_bytes);
    }
    if (verdict == ONLY(CHUNK_OK) && memcmp(values, on_host->values, on_host->plain_bytes) != 0) {
        fail_msg("chunk %d has other values than on the host", (int)seed);
    }
}

typedef deflated_chunk chunk_maker(uint64_t seed, arena *memory);

static void check_batch(chunk_maker *make, uint64_t first, size_t count, size_t *tallies)
{
    deflated_chunk on_host[BATCH_CHUNKS];
    deflated_chunk on_device[BATCH_CHUNKS];
    chunk_status statuses[BATCH_CHUNKS];
    workspace place = {.card = &devices.members[0]};
    seaheat_error error;
    assert_ok(workspace_open(&place, &error), error);
    for (size_t i = 0; i < count; i++) {
        on_host[i] = make(first + i, &place.memory);
        on_device[i] = upload_chunk(&place, on_host[i]);
    }
    const inflation order = {
        (deflated_chunk *)upload(&place, on_device, count * sizeof *on_device),
        (chunk_status *)upload(&place, guarded_bytes(&place, sizeof statuses), sizeof statuses),
        count};
    assert_ok(place.card->calls->inflate(place.work, &order, &error), error);
    assert_ok(workspace_fetch(&place, statuses, order.statuses, sizeof statuses, &error), error);
    for (size_t i = 0; i < count; i++) {
        check_chunk(&place, first + i, &on_host[i], &on_device[i], statuses[i]);
        tallies[statuses[i]]++;
    }
    workspace_close(&place, SEAHEAT_OK, &error);
}

static void check_chunks(chunk_maker *make, size_t count, size_t *tallies)
{
    for (size_t first = 0; first < count; first += BATCH_CHUNKS) {
        check_batch(make, first, size_min(count - first, BATCH_CHUNKS), tallies);
    }
}

static void sound_chunks_give_the_hosts_values(void **state)
{
    (void)state;
    size_t tallies[CHUNK_BAD_FLETCHER + 1] = {0};
    check_chunks(draw_sound_chunk, damaged_chunks / 4, tallies);
    assert_int_equal(tallies[CHUNK_OK], damaged_chunks / 4);
}

static void damaged_chunks_fail_as_on_the_host_within_their_buffers(void **state)
{
    (void)state;
    size_t tallies[CHUNK_BAD_FLETCHER + 1] = {0};
    check_chunks(draw_damaged_chunk, damaged_chunks, tallies);
    for (size_t status = 0; status < COUNT_OF(tallies); status++) {
        assert_true(tallies[status] > 0);
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        fputs("usage: test_inflate PLUGIN_FOLDER BACKEND DAMAGED_CHUNKS\n", stderr);
        return 2;
    }
    damaged_chunks = strtoull(arguments[3], NULL, 10);
    const int status = wake_or_skip(arguments[1], arguments[2], &devices);
    if (status != EXIT_SUCCESS) {
        return status;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_chunks_give_the_hosts_values),
        cmocka_unit_test(damaged_chunks_fail_as_on_the_host_within_their_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
