/* What the public header promises a program, beyond what the command shows. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/text.h"
#include "seaheat_array.h"
#include "seaheat_probe.h"
#include "seaheat_ranks.h"
#include "storage/layout.h"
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

/* A test, and the last, since cmocka passes a group whose teardown fails. */
static void no_job_left_a_stray_file(void **state)
{
    const job *made = *state;
    char day[96];
    snprintf(day, sizeof day, "%s/19910101", made->folder);
    unlink(day);
    unlink(made->output);
    assert_int_equal(rmdir(made->folder), 0);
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

/* `call` names its last argument `error`. It ends the same with and without one. */
#define assert_ends(call, expected)                                                                \
    do {                                                                                           \
        seaheat_error *error = &(seaheat_error){""};                                               \
        assert_int_equal(call, expected);                                                          \
        assert_true((expected) == SEAHEAT_OK || *error->message);                                  \
        error = NULL;                                                                              \
        assert_int_equal(call, expected);                                                          \
    } while (0)

static void every_function_refuses_without_an_error(void **state)
{
    const job *made = *state;
    const seaheat_status usage = SEAHEAT_ERROR_USAGE;
    seaheat_climatology_options options;
    seaheat_climatology_options_init(&options, sizeof options);
    seaheat_report report = {.size = sizeof report};
    const seaheat_array unsized = {0};
    seaheat_inventory *inventory;
    seaheat_comparison *comparison;
    seaheat_excerpt *excerpt;
    seaheat_detection *found;
    seaheat_finding *findings;
    seaheat_ranks *ranks;
    assert_ends(seaheat_keeps_flag("superb", "good", &(bool){false}, error), usage);
    assert_ends(seaheat_preset("none", &options, &(seaheat_layout){0}, error), usage);
    assert_ends(seaheat_inspect(NULL, NULL, false, &inventory, error), usage);
    assert_ends(seaheat_climatology(&made->input, NULL, NULL, NULL, NULL, error), usage);
    assert_ends(seaheat_detect(&made->input, NULL, NULL, NULL, NULL, NULL, error), usage);
    assert_ends(seaheat_compare("/none", "/none", NULL, &comparison, error), SEAHEAT_ERROR_INPUT);
    assert_ends(seaheat_read_excerpt(NULL, NULL, &excerpt, error), usage);
    assert_ends(seaheat_synth(NULL, NULL, error), usage);
    assert_ends(seaheat_array_climatology(&unsized, NULL, NULL, NULL, NULL, error), usage);
    assert_ends(seaheat_array_detect(&unsized, NULL, NULL, 0, NULL, &found, NULL, error), usage);
    assert_ends(seaheat_probe((seaheat_probe_kind)3, NULL, NULL, &findings, error), usage);
    assert_ends(seaheat_predict_climatology(NULL, NULL, NULL, NULL, NULL, &report, error), usage);
    assert_ends(seaheat_ranks_create(NULL, &ranks, error), usage);
}

static void count_named(void *user, seaheat_severity severity, const char *text)
{
    (void)severity;
    *(int *)user += strstr(text, "19910102.nc: ") != NULL;
}

static off_t first_chunk(const char *path)
{
    file_pool *pool = file_pool_create(1, 16);
    arena memory = {0};
    header contents;
    stored_array array;
    seaheat_error error;
    assert_ok(header_read(file_pool_add(pool, path), READ_DIRECTLY, &memory, &contents, &error),
              error);
    assert_ok(array_locate(&contents, find_variable(&contents, "sst"), (array_axes){0, 2, 3},
                           &memory, &array, &error),
              error);
    const off_t address = (off_t)array.layout->index.chunks[0].address;
    arena_free(&memory);
    file_pool_destroy(pool);
    return address;
}

/* So that it fails either as it is surveyed, or only as its values are read. */
static void damage(const char *path, bool spares_header)
{
    const off_t address = first_chunk(path);
    const int file = open(path, O_WRONLY);
    assert_true(spares_header ? pwrite(file, "rubbish", 7, address) == 7
                              : ftruncate(file, address) == 0);
    close(file);
}

static void damaged_files_need_no_error(void **state)
{
    const job *made = *state;
    char folder[96];
    char events[96];
    snprintf(folder, sizeof folder, "%s/damaged", made->folder);
    snprintf(events, sizeof events, "%s/events.csv", made->folder);
    seaheat_synth_options archive;
    seaheat_synth_options_init(&archive, sizeof archive);
    archive.folder = folder;
    archive.product = SEAHEAT_PRODUCT_OISST;
    archive.rows = 20;
    archive.columns = 40;
    archive.last_year = archive.first_year;
    archive.last_day = (seaheat_month_day){1, 12};
    seaheat_input_options input = made->input;
    input.paths = (const char *[]){folder};
    seaheat_climatology_options options;
    seaheat_climatology_options_init(&options, sizeof options);
    options.keeps_season_ends = true;
    seaheat_detect_options detection;
    seaheat_detect_options_init(&detection, sizeof detection);
    detection.events = events;
    seaheat_run_options run;
    seaheat_run_options_init(&run, sizeof run);
    run.message = count_named;

    for (int trial = 0; trial < 8; trial++) {
        glob_t files;
        assert_int_equal(seaheat_synth(&archive, NULL, NULL), SEAHEAT_OK);
        assert_int_equal(glob(short_print("%s/*/*.nc", folder).text, 0, NULL, &files), 0);
        damage(files.gl_pathv[1], trial & 1);
        input.area_mean = trial & 2;
        run.threads = trial & 4 ? 3 : 1;
        for (int skips = 0; skips <= 1; skips++) {
            const seaheat_status expected = skips ? SEAHEAT_OK : SEAHEAT_ERROR_DAMAGED;
            int warnings = 0;
            run.user = &warnings;
            input.skip_bad_files = skips;
            assert_ends(seaheat_climatology(&input, &options, &made->result, &run, NULL, error),
                        expected);
            assert_int_equal(warnings, 2 * skips);
            assert_ends(seaheat_detect(&input, &options, &detection, NULL, &run, NULL, error),
                        expected);
        }
        seaheat_inventory *inventory;
        assert_int_equal(seaheat_inspect(&input, &run, true, &inventory, NULL), SEAHEAT_OK);
        assert_int_equal(inventory->damaged_files.count, 1);
        assert_non_null(strstr(inventory->damaged_files.items[0], files.gl_pathv[1]));
        seaheat_inventory_free(inventory);
        for (size_t i = 0; i < files.gl_pathc; i++) {
            unlink(files.gl_pathv[i]);
        }
        globfree(&files);
    }
    unlink(events);
    unlink(short_print("%s.json", events).text);
    rmdir(short_print("%s/199101", folder).text);
    rmdir(folder);
}

static void an_impossible_array_needs_no_error(void **state)
{
    (void)state;
    static double values[400];
    static double results[2][SEAHEAT_MAX_SLOTS];
    seaheat_array array;
    seaheat_array_init(&array, sizeof array);
    array.values = values;
    array.days = COUNT_OF(values);
    array.cells = 1;
    array.first_day = (seaheat_date){1991, 1, 1};
    array.units = "degC";
    seaheat_curves curves;
    seaheat_curves_init(&curves, sizeof curves);
    curves.slots = SEAHEAT_MAX_SLOTS;
    curves.mean = results[0];
    curves.thresholds[0] = results[1];
    values[0] = 12;
    assert_ends(seaheat_array_climatology(&array, NULL, &curves, NULL, NULL, error), SEAHEAT_OK);

    values[200] = 500;
    seaheat_detection *found;
    assert_ends(
        seaheat_array_detect(&array, &curves, NULL, SEAHEAT_EVENTS, NULL, &found, NULL, error),
        SEAHEAT_ERROR_INPUT);
    assert_ends(seaheat_array_climatology(&array, NULL, &curves, NULL, NULL, error),
                SEAHEAT_ERROR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cancelled_job_leaves_nothing),
        cmocka_unit_test(an_older_program_has_shorter_structs),
        cmocka_unit_test(a_struct_without_its_size_is_refused),
        cmocka_unit_test(every_function_refuses_without_an_error),
        cmocka_unit_test(damaged_files_need_no_error),
        cmocka_unit_test(an_impossible_array_needs_no_error),
        cmocka_unit_test(no_job_left_a_stray_file),
    };
    return cmocka_run_group_tests(tests, make_job, NULL);
}
