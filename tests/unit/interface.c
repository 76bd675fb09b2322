/* What the public header promises a program, beyond what the command shows. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/unit.h"

typedef struct {
    char folder[64];
    char output[96];
    const char *paths[1];
    seaheat_input_options input;
    seaheat_output_options result;
} job;

static int make_job(void **state)
{
    static job made = {.folder = "/tmp/seaheat-interface-XXXXXX"};
    if (!mkdtemp(made.folder)) {
        return -1;
    }
    snprintf(made.output, sizeof made.output, "%s/out.nc", made.folder);
    made.paths[0] = made.folder;
    seaheat_input_options_init(&made.input, sizeof made.input);
    made.input.paths = made.paths;
    made.input.path_count = 1;
    seaheat_output_options_init(&made.result, sizeof made.result);
    made.result.path = made.output;
    *state = &made;

    seaheat_synth_options archive;
    seaheat_synth_options_init(&archive, sizeof archive);
    archive.folder = made.folder;
    archive.product = SEAHEAT_PRODUCT_MCC2026;
    archive.rows = 5;
    archive.columns = 8;
    archive.last_year = archive.first_year;
    archive.last_day = archive.first_day;
    return seaheat_synth(&archive, NULL, NULL) == SEAHEAT_OK ? 0 : -1;
}

static int remove_job(void **state)
{
    const job *made = *state;
    char day[96];
    snprintf(day, sizeof day, "%s/19910101", made->folder);
    unlink(day);
    unlink(made->output);
    return rmdir(made->folder); /* fails if a job left anything behind */
}

static bool refuse(void *user, const char *stage, double fraction)
{
    (void)fraction;
    return strcmp(stage, user) != 0;
}

static void a_cancelled_job_leaves_nothing(void **state)
{
    const job *made = *state;
    seaheat_run_options run;
    seaheat_run_options_init(&run, sizeof run);
    run.progress = refuse;
    run.user = "climatology";
    assert_int_equal(seaheat_climatology(&made->input, NULL, &made->result, &run, NULL, NULL),
                     SEAHEAT_CANCELLED);
    assert_int_not_equal(access(made->output, F_OK), 0);
}

static void an_older_program_has_shorter_structs(void **state)
{
    const job *made = *state;
    seaheat_climatology_options options;
    seaheat_report report;
    memset(&options, 0x55, sizeof options);
    memset(&report, 0x55, sizeof report);
    seaheat_climatology_options_init(&options, offsetof(seaheat_climatology_options, method));
    report.size = offsetof(seaheat_report, days);
    seaheat_error error;
    assert_ok(seaheat_climatology(&made->input, &options, &made->result, NULL, &report, &error),
              error);
    assert_int_equal(options.smooth, 0x55555555);
    assert_int_equal(report.slots, 366);
    assert_int_equal(report.days, 0x5555555555555555);
}

static void a_struct_without_its_size_is_refused(void **state)
{
    const job *made = *state;
    const seaheat_run_options run = {.threads = 1};
    seaheat_error error;
    assert_int_equal(seaheat_climatology(&made->input, NULL, &made->result, &run, NULL, &error),
                     SEAHEAT_ERROR_USAGE);
    assert_non_null(strstr(error.message, "initialise"));
    assert_int_equal(seaheat_climatology(NULL, NULL, &made->result, NULL, NULL, &error),
                     SEAHEAT_ERROR_USAGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cancelled_job_leaves_nothing),
        cmocka_unit_test(an_older_program_has_shorter_structs),
        cmocka_unit_test(a_struct_without_its_size_is_refused),
    };
    return cmocka_run_group_tests(tests, make_job, remove_job);
}
