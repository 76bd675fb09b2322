/* The bandwidth probe on devices. The command's tests cover the host and the prediction. */
#include <math.h>

#include "base/machine.h"
#include "base/numbers.h"
#include "probe/rig.h"

static const seaheat_finding *probed_in_little_memory(void)
{
    run.threads = 1;
    run.memory_bytes = resident_bytes() + 64 * MIB;
    return probed(SEAHEAT_PROBE_BANDWIDTH);
}

static void assert_has_rate(const seaheat_finding *row)
{
    assert_state(row, "ok", "");
    assert_true(find_number(row, "bytes_per_second") > 0);
}

static void every_link_is_timed_in_each_direction(void **state)
{
    (void)state;
    machine->devices[1].links[2] = machine->devices[2].links[1] = PEER_PCIE;
    const seaheat_finding *found = probed_in_little_memory();
    assert_has_rate(ROW(found, "transfers", "host", "cuda:2", "pageable"));
    assert_has_rate(ROW(found, "transfers", "cuda:2", "host", "pinned"));
    assert_has_rate(ROW(found, "transfers", "host", "cuda:0 and back", "one stream"));
    assert_has_rate(ROW(found, "transfers", "host", "cuda:0 and back", "two streams"));
    assert_has_rate(ROW(found, "transfers", "cuda:0", "cuda:1", "NVLink"));
    assert_has_rate(ROW(found, "transfers", "cuda:1", "cuda:0", "NVLink"));
    assert_has_rate(ROW(found, "transfers", "cuda:2", "cuda:1", "PCIe"));
    assert_has_rate(ROW(found, "transfers", "cuda:0", "cuda:2", "through the host"));
    assert_true(machine->devices[0].reaches[1] && machine->devices[1].reaches[0]);

    const seaheat_finding *copy = ROW(found, "device_memory", "cuda:1", "copy");
    const seaheat_finding *add = copy->next;
    const double traffic =
        find_number(add, "read_bytes_per_second") + find_number(add, "written_bytes_per_second");
    const double share = traffic / (2 * find_number(copy, "read_bytes_per_second"));
    assert_true(fabs(find_number(add, "copy_rate_share") / share - 1) < 1e-9);
    assert_true(find_number(add->next, "elements") > find_number(add, "elements"));
}

static void inflating_is_timed_on_as_many_chunks_as_fit(void **state)
{
    (void)state;
    machine->device_count = 1;
    machine->devices[0].memory_bytes = 8 * MIB;
    const seaheat_finding *row = ROW(probed_in_little_memory(), "inflating", "cuda:0");
    assert_state(row, "ok", "");
    assert_in_range(find_number(row, "chunks"), 5, 8);
    /* OISST's own fields shrink to a third. */
    const double ratio =
        find_number(row, "inflated_bytes_per_second") / find_number(row, "stored_bytes_per_second");
    assert_true(ratio > 2 && ratio < 4);
}

static void wrong_data_gets_no_figure(void **state)
{
    (void)state;
    machine->devices[0].drops_peer_copies = true;
    machine->devices[1].inflates_wrongly = true;
    machine->devices[2].adds_wrongly = true;
    const seaheat_finding *found = probed_in_little_memory();
    const seaheat_finding *dropped = ROW(found, "transfers", "cuda:0", "cuda:1");
    assert_state(dropped, "failed", "wrong result");
    assert_null(find_member(dropped, "bytes_per_second"));
    assert_has_rate(ROW(found, "transfers", "cuda:1", "cuda:0"));
    assert_state(ROW(found, "transfers", "host", "cuda:2", "failed"), "failed", "wrong result");
    assert_state(ROW(found, "device_memory", "cuda:2", "vector add"), "failed", "wrong result");
    const seaheat_finding *spoilt = ROW(found, "inflating", "cuda:1");
    assert_state(spoilt, "failed", "wrong result");
    assert_null(find_member(spoilt, "inflated_bytes_per_second"));
}

static void one_card_has_no_peer_and_a_broken_one_is_named(void **state)
{
    (void)state;
    machine->device_count = 1;
    assert_state(ROW(probed_in_little_memory(), "transfers", "GPU", "GPU"), "absent", "only one");
    machine->devices[0].complaint = "it is on fire";
    assert_state(find_first_item(probed_in_little_memory(), "transfers"), "failed", "on fire");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(every_link_is_timed_in_each_direction),
        rig_test(inflating_is_timed_on_as_many_chunks_as_fit),
        rig_test(wrong_data_gets_no_figure),
        rig_test(one_card_has_no_peer_and_a_broken_one_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
