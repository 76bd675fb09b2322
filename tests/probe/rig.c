#include "probe/rig.h"

#include <dlfcn.h>
#include <string.h>

#include "base/numbers.h"

fake_state *machine;
seaheat_probe_options options;
seaheat_run_options run;
static seaheat_finding *latest;

int set_up_rig(void **state)
{
    (void)state;
    machine = dlsym(dlopen(FAKE_PLUGINS "/cuda.so", RTLD_NOW), "fake_machine");
    *machine = (fake_state){.device_count = 3, .driver = "12.6"};
    for (int i = 0; i < FAKE_DEVICES; i++) {
        machine->devices[i].memory_bytes = 2 * MIB;
    }
    machine->devices[0].links[1] = machine->devices[1].links[0] = PEER_NVLINK;
    seaheat_probe_options_init(&options, sizeof options);
    options.seconds = 0.001;
    options.iterations = 101;
    options.timeout_seconds = 60;
    seaheat_run_options_init(&run, sizeof run);
    return 0;
}

int take_down_rig(void **state)
{
    (void)state;
    seaheat_findings_free(latest);
    latest = NULL;
    for (int i = 0; i < FAKE_DEVICES; i++) {
        assert_int_equal(machine->devices[i].allocated_bytes, 0);
        assert_int_equal(machine->devices[i].queues, 0);
        assert_int_equal(machine->devices[i].resident_kernels, 0);
    }
    return 0;
}

const seaheat_finding *probed(seaheat_probe_kind kind)
{
    seaheat_error error;
    seaheat_findings_free(latest);
    assert_ok(probe_in(FAKE_PLUGINS, kind, &options, &run, &latest, &error), error);
    return latest;
}

void assert_probe_fails(seaheat_probe_kind kind, seaheat_status expected, const char *part)
{
    seaheat_error error;
    seaheat_finding *findings;
    assert_int_equal(probe_in(FAKE_PLUGINS, kind, &options, &run, &findings, &error), expected);
    assert_null(findings);
    assert_holds(error.message, part);
}

static bool begins_with(const seaheat_finding *row, const char *const *texts)
{
    for (const seaheat_finding *member = row->first; *texts; member = member->next, texts++) {
        if (!member || !member->text || strcmp(member->text, *texts) != 0) {
            return false;
        }
    }
    return true;
}

const seaheat_finding *row_of(const seaheat_finding *findings, const char *list,
                              const char *const *texts)
{
    const seaheat_finding *row = find_first_item(findings, list);
    while (row && !begins_with(row, texts)) {
        row = row->next;
    }
    if (!row) {
        fail_msg("%s has no such row of %s", list, texts[0]);
    }
    return row;
}

void assert_state(const seaheat_finding *row, const char *state, const char *part)
{
    if (strcmp(find_text(row, "state"), state) != 0) {
        fail_msg("it is \"%s\", not \"%s\": %s", find_text(row, "state"), state,
                 find_text(row, "reason"));
    }
    assert_holds(find_text(row, "reason"), part);
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("\"%s\" lacks \"%s\"", text, part);
    }
}
