/* The devices probe: states, facts and diagnoses. */
#include "backend/device/devices.h"
#include "base/numbers.h"
#include "probe/cards.h"
#include "probe/rig.h"

static void every_back_end_has_a_state(void **state)
{
    (void)state;
    const seaheat_finding *found = probed(SEAHEAT_PROBE_DEVICES);
    assert_state(ROW(found, "backends", "cpu"), "ok", "");
    assert_state(ROW(found, "backends", "hip"), "not built", "hip.so");
    assert_state(ROW(found, "backends", "openmp"), "not loaded", "failed to load");
    const seaheat_finding *cuda = ROW(found, "backends", "cuda", "ok");
    assert_true(find_number(cuda, "devices") == 3);
    assert_string_equal(find_text(cuda, "toolkit"), "12.4");
    assert_string_equal(find_text(cuda, "driver"), "12.6");
}

static void cards_have_their_facts_and_peers(void **state)
{
    (void)state;
    machine->devices[0].links[2] = PEER_UNNAMED;
    const seaheat_finding *found = probed(SEAHEAT_PROBE_DEVICES);
    const seaheat_finding *card = ROW(found, "devices", "cuda:0", "Fake 0", "sm_90");
    assert_state(card, "ok", "");
    assert_true(find_number(card, "wave_width") == 64);
    assert_true(find_number(card, "memory_bytes") == 2 * MIB);
    assert_string_equal(find_text(ROW(card, "peers", "cuda:1"), "link"), "NVLink");
    assert_string_equal(find_text(ROW(card, "peers", "cuda:2"), "link"), "unknown");
    assert_null(find_first_item(ROW(found, "devices", "cuda:2"), "peers"));
}

static void a_failure_gets_its_cause_and_spares_the_other_cards(void **state)
{
    (void)state;
    static const struct {
        device_fault fault;
        const char *architecture;
        const char *verdict;
    } cases[] = {
        {FAULT_NO_CODE, "sm_70",
         "it failed; likely cause: the card is sm_70, but the plugin was built for sm_80+sm_90; "
         "remedy: build again with -DSEAHEAT_CUDA_ARCHITECTURES=70"},
        {FAULT_NO_CODE, "sm_9", "the card is sm_9,"},
        {FAULT_NO_CODE, "sm_90", "toolkit 12.4 is too old for the kernel driver"},
        {FAULT_NO_CODE, "sm_80", "too old for the kernel driver"},
        {FAULT_MEMORY, NULL, "another process holds"},
        {FAULT_BUSY, NULL, "one process at a time"},
        {FAULT_HARDWARE, NULL, "the card is faulty"},
        {FAULT_UNKNOWN, NULL, "it failed; likely cause: the driver or the card"},
    };
    machine->devices[1].complaint = "it failed";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        machine->devices[1].fault = cases[i].fault;
        machine->devices[1].architecture = cases[i].architecture;
        const seaheat_finding *found = probed(SEAHEAT_PROBE_DEVICES);
        assert_state(ROW(found, "devices", "cuda:1", "Fake 1"), "failed", cases[i].verdict);
        assert_state(ROW(found, "devices", "cuda:2"), "ok", "");
    }
}

static void a_dcu_gets_its_own_remedies(void **state)
{
    (void)state;
    const plugin *calls;
    seaheat_error verdict;
    const seaheat_error complaint = {"invalid device function"};
    assert_ok(plugin_load(FAKE_PLUGINS, "cuda", &calls, &verdict), verdict);
    diagnose("hip", calls, &(device_details){.architecture = "gfx928"}, FAULT_NO_CODE, &complaint,
             &verdict);
    assert_holds(verdict.message, "-DSEAHEAT_HIP_ARCHITECTURES=gfx928");
    diagnose("hip", calls, &(device_details){.architecture = "sm_90"}, FAULT_NO_CODE, &complaint,
             &verdict);
    assert_holds(verdict.message, "the newest DTK");
}

static void the_kernel_is_checked_to_its_last_element(void **state)
{
    (void)state;
    machine->devices[0].adds_wrongly = true;
    machine->devices[2].memory_bytes = KIB;
    const seaheat_finding *found = probed(SEAHEAT_PROBE_DEVICES);
    assert_state(ROW(found, "devices", "cuda:0"), "failed", "element 65535 is -1");
    assert_state(ROW(found, "devices", "cuda:0"), "failed", "the card is faulty");
    assert_state(ROW(found, "devices", "cuda:2"), "failed", "another process holds");
}

static void assert_no_device(const char *part)
{
    const seaheat_finding *found = probed(SEAHEAT_PROBE_DEVICES);
    assert_state(ROW(found, "backends", "cuda"), "no device", part);
    assert_null(find_first_item(found, "devices"));
}

static void finding_no_device_is_explained(void **state)
{
    (void)state;
    machine->device_count = 0;
    assert_no_device("--gres");
    machine->complaint = "CUDA driver version is insufficient for CUDA runtime version";
    machine->fault = FAULT_DRIVER;
    machine->driver = "11.8";
    assert_no_device("a toolkit no newer than 11.8");
    machine->driver = NULL;
    assert_no_device("no driver is installed");
}

static void what_is_named_must_be_there(void **state)
{
    (void)state;
    run.devices = (const int[]){3};
    run.device_count = 1;
    assert_probe_fails(SEAHEAT_PROBE_DEVICES, SEAHEAT_ERROR_BACKEND, "may list 0 to 2");
    machine->device_count = 0;
    run.backend = "cuda";
    assert_probe_fails(SEAHEAT_PROBE_DEVICES, SEAHEAT_ERROR_BACKEND, "--gres");
    run.backend = "hip";
    assert_probe_fails(SEAHEAT_PROBE_DEVICES, SEAHEAT_ERROR_BACKEND, "not built");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(every_back_end_has_a_state),
        rig_test(cards_have_their_facts_and_peers),
        rig_test(a_failure_gets_its_cause_and_spares_the_other_cards),
        rig_test(a_dcu_gets_its_own_remedies),
        rig_test(the_kernel_is_checked_to_its_last_element),
        rig_test(finding_no_device_is_explained),
        rig_test(what_is_named_must_be_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
