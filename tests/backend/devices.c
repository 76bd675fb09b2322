/* Choosing, feeding and losing devices. In FAKE_PLUGINS, cuda.so is the fake plugin, openmp.so is
 * no library at all, and hip.so is absent. */
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/device/devices.h"
#include "backend/fake.h"
#include "backend/trial.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "ranks/threads_as_ranks.h"
#include "support/unit.h"

static fake_state *machine;
static arena memory;
static const seaheat_run_options one_thread = {.backend = "cuda", .threads = 1};

static int reset_machine(void **state)
{
    (void)state;
    machine = dlsym(dlopen(FAKE_PLUGINS "/cuda.so", RTLD_NOW), "fake_machine");
    *machine = (fake_state){.device_count = FAKE_DEVICES};
    for (int i = 0; i < FAKE_DEVICES; i++) {
        machine->devices[i].memory_bytes = GIB;
    }
    return 0;
}

static int check_all_is_freed(void **state)
{
    (void)state;
    arena_free(&memory);
    for (int i = 0; i < FAKE_DEVICES; i++) {
        assert_int_equal(machine->devices[i].allocated_bytes, 0);
        assert_int_equal(machine->devices[i].queues, 0);
    }
    return 0;
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("\"%s\" lacks \"%s\"", text, part);
    }
}

static trial filled(trial subject)
{
    trial_fill(&subject, &memory);
    return subject;
}

static void assert_refused(seaheat_run_options run, seaheat_status expected, const char *part)
{
    const trial subject = filled(trial_usual(32, 2));
    trial_outcome outcome;
    seaheat_error error;
    run.threads = 1;
    assert_int_equal(trial_run(&subject, FAKE_PLUGINS, &run, &memory, &outcome, &error), expected);
    assert_holds(error.message, part);
}

static void wrong_names_are_wrong_usage(void **state)
{
    (void)state;
    static const int negative = -1;
    assert_refused((seaheat_run_options){.backend = "../cuda"}, SEAHEAT_ERROR_USAGE, "--backend");
    assert_refused((seaheat_run_options){.isa = "mmx"}, SEAHEAT_ERROR_USAGE, "--isa");
    assert_refused((seaheat_run_options){.devices = &negative, .device_count = 1},
                   SEAHEAT_ERROR_USAGE, "--devices");
}

static void each_obstacle_has_its_own_message(void **state)
{
    (void)state;
    static const int beyond = FAKE_DEVICES;
    const seaheat_status refused = SEAHEAT_ERROR_BACKEND;
    assert_refused((seaheat_run_options){.backend = "hip"}, refused, "hip back end was not built");
    assert_refused((seaheat_run_options){.backend = "openmp"}, refused,
                   "failed to load: " FAKE_PLUGINS "/openmp.so: file too short");
    assert_refused((seaheat_run_options){.backend = "cuda", .devices = &beyond, .device_count = 1},
                   refused, "found no device 4: --devices may list 0 to 3");
    machine->devices[0].memory_bytes = MIB;
    assert_refused(one_thread, refused, "(Fake 0): out of device memory: 1M is free");
    machine->devices[0].boasted_bytes = GIB;
    assert_refused(one_thread, refused, "bytes could not be allocated");
    machine->devices[0].complaint = "it failed";
    assert_refused(one_thread, refused, "(Fake 0): it failed; try another");
    machine->device_count = 0;
    assert_refused(one_thread, refused, "found no device: none is visible");
    machine->abi_offset = 1;
    assert_refused(one_thread, refused, "build both from one source");
}

static trial returning_bands(void)
{
    trial subject = trial_usual(128, 30);
    subject.band_cells = 32;
    subject.batch_pools = 7;
    return filled(subject);
}

static void all_visible_devices_share_the_work(void **state)
{
    (void)state;
    const trial subject = returning_bands();
    const seaheat_run_options run = {.backend = "cuda", .threads = FAKE_DEVICES + 1};
    assert_matches_reference(&subject, FAKE_PLUGINS, &run);
    for (int i = 0; i < FAKE_DEVICES; i++) {
        assert_int_equal(machine->devices[i].sweeps, i == 0 ? 8 : 4);
    }
}

static void only_listed_devices_are_touched(void **state)
{
    (void)state;
    static const int listed[] = {3, 1};
    const trial subject = returning_bands();
    const seaheat_run_options run = {
        .backend = "cuda", .threads = 3, .devices = listed, .device_count = COUNT_OF(listed)};
    assert_matches_reference(&subject, FAKE_PLUGINS, &run);
    assert_int_equal(machine->devices[0].calls + machine->devices[2].calls, 0);
    assert_true(machine->devices[1].sweeps > 0 && machine->devices[3].sweeps > 0);
}

static seaheat_status start_own_devices(void *sets, int rank, seaheat_ranks *ranks,
                                        seaheat_error *error)
{
    const seaheat_run_options run = {.threads = FAKE_DEVICES, .ranks = ranks};
    TRY(ranks_begin(&run, error));
    return devices_start(FAKE_PLUGINS, "cuda", &run, (device_set *)sets + rank, error);
}

static void a_nodes_ranks_share_out_its_devices(void **state)
{
    (void)state;
    /* Node 1 has two ranks, node 2 six, and node 3 one. */
    static device_set sets[MOST_RANKS];
    static rank_trial nodes = {9, {1, 2, 1, 2, 2, 2, 2, 2, 3}, start_own_devices, .context = sets};
    const int firsts[] = {0, 0, 2, 0, 1, 2, 2, 3, 0};
    run_as_ranks(&nodes);
    for (int rank = 0; rank < nodes.count; rank++) {
        const int node = nodes.nodes[rank];
        assert_ok(nodes.statuses[rank], nodes.errors[rank]);
        assert_int_equal(sets[rank].count, node == 1 ? 2 : node == 2 ? 1 : 4);
        assert_int_equal(sets[rank].members[0].number, firsts[rank]);
        assert_int_equal(sets[rank].members[0].budget_bytes, GIB / 10 * 9 / (node == 2 ? 2 : 1));
    }
}

/* Only the room for overlaps may be refused without an error, and then the result must be right. */
static void a_failure_of_any_call_is_reported(void **state)
{
    (void)state;
    trial subject = trial_usual(64, 2);
    subject.band_cells = 32;
    subject.batch_pools = 1;
    subject.job.percentiles[0] = 50;
    subject = filled(subject);
    const seaheat_run_options run = {.backend = "cuda", .threads = 2};
    fake_device *victim = &machine->devices[1];
    assert_matches_reference(&subject, FAKE_PLUGINS, &run);
    const int calls = victim->calls;
    int survived = 0;
    for (victim->failing_call = 1; victim->failing_call <= calls; victim->failing_call++) {
        trial_outcome outcome;
        seaheat_error error;
        victim->calls = 0;
        if (trial_run(&subject, FAKE_PLUGINS, &run, &memory, &outcome, &error) == SEAHEAT_OK) {
            victim->calls = 0;
            assert_matches_reference(&subject, FAKE_PLUGINS, &run);
            survived++;
        } else {
            assert_string_equal(error.message, "cuda device 1 (Fake 1): it fell off the bus");
        }
    }
    assert_int_equal(survived, 1);
}

static void a_slab_larger_than_the_card_is_cut(void **state)
{
    (void)state;
    trial subject = trial_usual(700, 12);
    subject.batch_pools = 6;
    subject = filled(subject);
    machine->devices[0].memory_bytes = 4 * MIB;
    assert_matches_reference(&subject, FAKE_PLUGINS, &one_thread);
    assert_true(machine->devices[0].sweeps >= 6);
    subject.is_in_strips = true;
    assert_matches_reference(&subject, FAKE_PLUGINS, &one_thread);
}

/* Cells from `sea_cells` on are land. Returns what was sent, as a share of all samples. */
static double share_sent(trial subject, size_t sea_cells, int threads)
{
    const int columns = subject.pools + subject.job.window - 1;
    for (int row = 0; row < columns * subject.job.years; row++) {
        for (size_t cell = 0; cell < subject.cells; cell++) {
            const double sea = (double)((cell * 7 + (size_t)row * 13) % 101);
            trial_set(&subject, row / subject.job.years, row % subject.job.years, cell,
                      cell < sea_cells ? sea : subject.job.encoding.marker);
        }
    }
    const seaheat_run_options run = {.backend = "cuda", .threads = threads};
    const engine_totals totals = assert_matches_reference(&subject, FAKE_PLUGINS, &run);
    assert_true(totals.transfer_seconds > 0 && totals.compute_seconds > 0);
    return (double)totals.bytes_sent /
           (double)(subject.cells * columns * subject.job.years * sizeof(double));
}

static void each_sample_is_sent_once_and_land_hardly(void **state)
{
    (void)state;
    const trial subject = returning_bands();
    machine->device_count = 1;
    assert_in_range(100 * share_sent(subject, subject.cells, 3), 100, 102);
    assert_in_range(100 * share_sent(subject, subject.cells / 2, 3), 50, 54);
}

static void bands_without_room_are_sent_again(void **state)
{
    (void)state;
    const trial subject = returning_bands();
    machine->devices[0].memory_bytes = 3500 * KIB;
    assert_in_range(100 * share_sent(subject, subject.cells, 1), 110, 190);
}

static void assert_auto_takes(const char *backend, size_t cells, const char *reason)
{
    const seaheat_run_options run = {.isa = "portable", .threads = 1};
    const reduction job = trial_usual(1, 1).job;
    engine *chooser;
    engine_choice choice;
    seaheat_error error;
    assert_ok(engine_open_in(FAKE_PLUGINS, &run, &chooser, &error), error);
    assert_ok(engine_choose(chooser, &job, cells, 366, &choice, &error), error);
    assert_string_equal(choice.backend, backend);
    assert_int_equal(choice.device_count, choice.isa ? 0 : 1);
    assert_holds(choice.reason, reason);
    engine_close(chooser);
}

static void auto_takes_a_gpu_only_where_it_wins_and_works(void **state)
{
    (void)state;
    const size_t globe = 1000000;
    assert_auto_takes("cpu", 100, "on the CPU against");
    assert_int_equal(machine->times_loaded, 0);
    assert_auto_takes("cuda", globe, "on the CPU against");
    machine->devices[0].memory_bytes = MIB;
    assert_auto_takes("cpu", globe, "but cuda device 0 (Fake 0): its memory is nearly full");
    machine->device_count = 0;
    assert_auto_takes("cpu", globe, "but the cuda back end found no device");
}

static void under_auto_the_cores_work_beside_the_card(void **state)
{
    (void)state;
    const int slabs = 40;
    trial subject = trial_usual(32, slabs);
    subject.batch_pools = 1;
    subject.claimed_cells = 10000000;
    subject = filled(subject);
    machine->device_count = 1;
    assert_matches_reference(&subject, FAKE_PLUGINS,
                             &(seaheat_run_options){.isa = "portable", .threads = 1});
    assert_in_range(machine->devices[0].sweeps, 2, slabs - 2);
}

static size_t band_cells_for(const reduction *job)
{
    const seaheat_run_options run = {.backend = "cpu", .isa = "portable", .threads = 1};
    engine *chooser;
    engine_choice choice;
    seaheat_error error;
    assert_ok(engine_open(&run, &chooser, &error), error);
    assert_ok(engine_choose(chooser, job, 1000000, 366, &choice, &error), error);
    engine_close(chooser);
    return choice.band_cells;
}

static void a_heavy_job_has_narrow_bands_so_that_it_can_stop(void **state)
{
    (void)state;
    reduction job = trial_usual(1, 1).job;
    assert_int_equal(band_cells_for(&job), 4096);
    job.years = 150;
    job.window = 731;
    job.percentiles[0] = 50;
    assert_int_equal(band_cells_for(&job), CELL_ALIGNMENT);
}

typedef struct {
    engine *backend;
    cpu_set_t cores[4];
} placement;

static seaheat_status note_cores(void *context, int thread, seaheat_error *error)
{
    placement *self = context;
    const slab_limits limits = {32, 1, 0};
    engine_worker *worker;
    TRY(engine_worker_open(self->backend, thread, &limits, &worker, error));
    sched_getaffinity(0, sizeof self->cores[thread], &self->cores[thread]);
    engine_worker_close(worker);
    return SEAHEAT_OK;
}

/* In the recorded machine, device 0 is next to core 1 and device 1 next to core 0. */
static void threads_move_to_their_devices_while_cores_last(void **state)
{
    (void)state;
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    if (!CPU_ISSET(0, &allowed) || !CPU_ISSET(1, &allowed)) {
        skip();
    }
    placement found;
    const seaheat_run_options run = {.backend = "cuda", .threads = COUNT_OF(found.cores)};
    const reduction job = trial_usual(1, 1).job;
    engine_choice choice;
    seaheat_error error;
    machine->device_count = 2;
    setenv("HWLOC_XMLFILE", TWO_NODES, 1);
    assert_ok(engine_open_in(FAKE_PLUGINS, &run, &found.backend, &error), error);
    assert_ok(engine_choose(found.backend, &job, 1, 1, &choice, &error), error);
    unsetenv("HWLOC_XMLFILE");
    assert_ok(run_threads(&run, &(stage){0}, run.threads, note_cores, &found, &error), error);
    engine_close(found.backend);
    assert_true(CPU_COUNT(&found.cores[0]) == 1 && CPU_ISSET(1, &found.cores[0]));
    assert_true(CPU_COUNT(&found.cores[1]) == 1 && CPU_ISSET(0, &found.cores[1]));
    assert_true(CPU_EQUAL(&found.cores[2], &allowed) && CPU_EQUAL(&found.cores[3], &allowed));
}

#define ON_FAKE_MACHINE(test)                                                                      \
    cmocka_unit_test_setup_teardown(test, reset_machine, check_all_is_freed)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_FAKE_MACHINE(wrong_names_are_wrong_usage),
        ON_FAKE_MACHINE(each_obstacle_has_its_own_message),
        ON_FAKE_MACHINE(all_visible_devices_share_the_work),
        ON_FAKE_MACHINE(only_listed_devices_are_touched),
        ON_FAKE_MACHINE(a_nodes_ranks_share_out_its_devices),
        ON_FAKE_MACHINE(a_failure_of_any_call_is_reported),
        ON_FAKE_MACHINE(a_slab_larger_than_the_card_is_cut),
        ON_FAKE_MACHINE(each_sample_is_sent_once_and_land_hardly),
        ON_FAKE_MACHINE(bands_without_room_are_sent_again),
        ON_FAKE_MACHINE(under_auto_the_cores_work_beside_the_card),
        ON_FAKE_MACHINE(auto_takes_a_gpu_only_where_it_wins_and_works),
        ON_FAKE_MACHINE(a_heavy_job_has_narrow_bands_so_that_it_can_stop),
        ON_FAKE_MACHINE(threads_move_to_their_devices_while_cores_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
