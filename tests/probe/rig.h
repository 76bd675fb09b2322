/* Probing the fake plugin's machine. */
#ifndef SEAHEAT_TESTS_PROBE_RIG_H
#define SEAHEAT_TESTS_PROBE_RIG_H

#include "backend/fake.h"
#include "probe/probe.h"
#include "support/unit.h"

/* Each test starts with three small cards, of which 0 and 1 have an NVLink, and quick options. */
extern fake_state *machine;
extern seaheat_probe_options options;
extern seaheat_run_options run;

int set_up_rig(void **state);

/* Also fails the test if memory, a queue or a kernel is left on a card. */
int take_down_rig(void **state);

#define rig_test(test) cmocka_unit_test_setup_teardown(test, set_up_rig, take_down_rig)

/* The findings last until the next call, or the end of the test. */
const seaheat_finding *probed(seaheat_probe_kind kind);
void assert_probe_fails(seaheat_probe_kind kind, seaheat_status expected, const char *part);

/* The first row of a list whose texts begin with these, in order. Fails the test if none does. */
#define ROW(findings, list, ...) row_of(findings, list, (const char *const[]){__VA_ARGS__, NULL})
const seaheat_finding *row_of(const seaheat_finding *findings, const char *list,
                              const char *const *texts);

/* Its reason must hold `part`. */
void assert_state(const seaheat_finding *row, const char *state, const char *part);
void assert_holds(const char *text, const char *part);

#endif
