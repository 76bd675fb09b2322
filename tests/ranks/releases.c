#include <string.h>

#include "base/ranks.h"
#include "support/unit.h"

/* The second rank says what the first does, but for the bits in `user`. */
static bool echo(void *user, const void *own, void *all, size_t bytes)
{
    memcpy(all, own, bytes);
    memcpy((char *)all + bytes, own, bytes);
    ((unsigned char *)all)[2 * bytes - 1] ^= *(const unsigned char *)user;
    return true;
}

static bool never_exchange(void *user, const seaheat_packet *sends, size_t send_count,
                           const seaheat_packet *receives, size_t receive_count)
{
    (void)user, (void)sends, (void)send_count, (void)receives, (void)receive_count;
    return false;
}

static seaheat_status begin_with(unsigned char difference, seaheat_error *error)
{
    const seaheat_transport link = {.size = sizeof link,
                                    .count = 2,
                                    .gather = echo,
                                    .exchange = never_exchange,
                                    .user = &difference};
    seaheat_run_options run = {0};
    assert_int_equal(seaheat_ranks_create(&link, &run.ranks, error), SEAHEAT_OK);
    const seaheat_status status = ranks_begin(&run, error);
    seaheat_ranks_free(run.ranks);
    return status;
}

static void ranks_of_another_release_are_refused(void **state)
{
    (void)state;
    seaheat_error error;
    assert_int_equal(begin_with(0, &error), SEAHEAT_OK);
    assert_int_equal(begin_with(1, &error), SEAHEAT_ERROR_USAGE);
    assert_non_null(strstr(error.message, "rank 1 runs another release"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranks_of_another_release_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
