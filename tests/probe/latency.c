/* The latency probe: its statistics, and its paths over cores and the fake plugin. */
#include <math.h>

#include "base/machine.h"
#include "probe/latency/round_trip.h"
#include "probe/probe.h"
#include "probe/rig.h"

static void assert_near(double value, double expected)
{
    if (!(fabs(value - expected) <= 1e-9 * fabs(expected))) {
        fail_msg("%.17g is not %.17g", value, expected);
    }
}

static void assert_statistics(statistics found, statistics expected)
{
    assert_near(found.minimum, expected.minimum);
    assert_near(found.mean, expected.mean);
    assert_near(found.median, expected.median);
    assert_near(found.p99, expected.p99);
    assert_near(found.maximum, expected.maximum);
}

static void statistics_of_known_samples(void **state)
{
    (void)state;
    double shuffled[1000];
    for (int i = 0; i < 1000; i++) {
        shuffled[i] = i * 377 % 1000 + 1;
    }
    assert_statistics(summarise(shuffled, 1000), (statistics){1, 500.5, 500.5, 990.01, 1000});
    assert_statistics(summarise((double[]){2, 102, 1}, 3), (statistics){1, 35, 2, 100, 102});
    assert_statistics(summarise((double[]){7}, 1), (statistics){7, 7, 7, 7, 7});
}

static statistics statistics_of(const seaheat_finding *row)
{
    assert_state(row, "ok", "");
    return (statistics){find_number(row, "minimum_seconds"), find_number(row, "mean_seconds"),
                        find_number(row, "median_seconds"), find_number(row, "p99_seconds"),
                        find_number(row, "maximum_seconds")};
}

static void assert_timed(const seaheat_finding *row)
{
    const statistics found = statistics_of(row);
    assert_true(found.minimum > 0 && found.minimum <= found.median && found.median <= found.p99 &&
                found.p99 <= found.maximum);
}

static const seaheat_finding *probed_on_two_cores(void)
{
    if (usable_cores(1) < 2) {
        skip();
    }
    return probed(SEAHEAT_PROBE_LATENCY);
}

static void every_path_is_timed_or_absent(void **state)
{
    (void)state;
    options.message_bytes = 200;
    const seaheat_finding *found = probed_on_two_cores();
    assert_timed(ROW(found, "round_trips", "core to core"));
    assert_timed(ROW(found, "round_trips", "host to GPU"));
    assert_state(ROW(found, "round_trips", "rank to rank"), "absent", "one rank");
    assert_state(ROW(found, "round_trips", "GPU to GPU", "cuda:0", "cuda:2"), "absent", "reach");
    assert_true(machine->devices[0].reaches[1] && machine->devices[1].reaches[0]);

    /* The fake's round n takes n microseconds, and the warm-up does not count. */
    const double first = (WARM_UP_ROUNDS + 1) * 1e-6;
    assert_statistics(
        statistics_of(ROW(found, "round_trips", "GPU to GPU", "cuda:0", "cuda:1", "NVLink")),
        (statistics){first, first + 50e-6, first + 50e-6, first + 99e-6, first + 100e-6});
}

static void assert_both_paths_to_card_1_fail(const char *part)
{
    machine->device_count = 2;
    const seaheat_finding *found = probed_on_two_cores();
    const seaheat_finding *from_host = ROW(found, "round_trips", "host to GPU")->next;
    assert_string_equal(find_text(from_host, "to"), "cuda:1");
    assert_state(from_host, "failed", part);
    assert_null(find_member(from_host, "median_seconds"));
    assert_state(ROW(found, "round_trips", "GPU to GPU"), "failed", part);
}

static void a_silent_peer_times_out_and_its_kernel_is_stopped(void **state)
{
    (void)state;
    options.timeout_seconds = 0.5;
    machine->devices[1].silent_from = 3;
    assert_both_paths_to_card_1_fail("timed out: the peer was silent for 0.5 s at message 3");
}

static void one_wrong_bit_is_a_corrupt_echo(void **state)
{
    (void)state;
    machine->devices[1].corrupt_message = WARM_UP_ROUNDS + 101;
    assert_both_paths_to_card_1_fail("the echo of message 1101 is corrupt");
}

static bool cancel_once_a_kernel_runs(void *user, const char *name, double fraction)
{
    (void)user;
    (void)name;
    (void)fraction;
    return machine->devices[0].resident_kernels == 0;
}

static void cancelling_stops_the_kernel(void **state)
{
    (void)state;
    options.timeout_seconds = 3600;
    machine->devices[0].silent_from = 1;
    run.progress = cancel_once_a_kernel_runs;
    assert_probe_fails(SEAHEAT_PROBE_LATENCY, SEAHEAT_CANCELLED, "interrupted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_of_known_samples),
        rig_test(every_path_is_timed_or_absent),
        rig_test(a_silent_peer_times_out_and_its_kernel_is_stopped),
        rig_test(one_wrong_bit_is_a_corrupt_echo),
        rig_test(cancelling_stops_the_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
