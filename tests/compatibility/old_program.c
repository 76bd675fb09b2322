/* A program built with the headers of release 0.1.0 runs on today's library. Its structs are
 * shorter, and lie amid garbage that the library must neither read nor change. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "seaheat_array.h"

#include <cmocka.h>

#ifdef SEAHEAT_MAX_MARKERS
#error "these are not the headers of release 0.1.0"
#endif

enum {
    GARBAGE = 0xa5,
    MARGIN = 256,
    DAYS = 4 * 365,
    FIRST_HOT_DAY = 500,
    HOT_DAYS = 8
};

/* Declares `name.it`, with garbage in it and after it. */
#define AMID_GARBAGE(type, name)                                                                   \
    struct {                                                                                       \
        type it;                                                                                   \
        unsigned char after[MARGIN];                                                               \
    }(name);                                                                                       \
    memset(&(name), GARBAGE, sizeof(name))

#define INITIALISED(type, name)                                                                    \
    AMID_GARBAGE(type, name);                                                                      \
    type##_init(&(name).it, sizeof(name).it)

static const char *const paths[] = {RELEASE "/input.nc"};
static seaheat_error error;

static void assert_done(seaheat_status status)
{
    if (status != SEAHEAT_OK) {
        fail_msg("%s", error.message);
    }
}

static void assert_untouched(const unsigned char *after)
{
    for (size_t i = 0; i < MARGIN; i++) {
        assert_int_equal(after[i], GARBAGE);
    }
}

/* Copying a struct need not copy the padding after its last field. */
static void spoil_padding(void *last_field, size_t field_bytes, const unsigned char *end)
{
    unsigned char *padding = (unsigned char *)last_field + field_bytes;
    assert_true(padding < end);
    memset(padding, GARBAGE, (size_t)(end - padding));
}

static void a_climatology_is_that_of_the_release(void **state)
{
    (void)state;
    INITIALISED(seaheat_input_options, input);
    INITIALISED(seaheat_climatology_options, options);
    INITIALISED(seaheat_output_options, output);
    INITIALISED(seaheat_run_options, run);
    AMID_GARBAGE(seaheat_report, report);
    input.it.paths = paths;
    input.it.path_count = 1;
    options.it.percentiles[1] = 10;
    options.it.percentile_count = 2;
    spoil_padding(&options.it.min_samples, sizeof(int), options.after);
    output.it.path = "climatology.nc";
    report.it.size = sizeof report.it;
    assert_done(
        seaheat_climatology(&input.it, &options.it, &output.it, &run.it, &report.it, &error));
    assert_int_equal(report.it.slots, 366);
    assert_untouched(input.after);
    assert_untouched(options.after);
    assert_untouched(run.after);
    assert_untouched(report.after);

    seaheat_comparison *comparison;
    assert_done(
        seaheat_compare(RELEASE "/climatology.nc", output.it.path, &run.it, &comparison, &error));
    assert_int_equal(comparison->variable_count, 4);
    for (size_t i = 0; i < comparison->variable_count; i++) {
        const seaheat_difference *found = &comparison->variables[i];
        assert_true(found->pairs > 0 && found->largest == 0);
        assert_int_equal(found->missing[0] + found->missing[1], 0);
    }
    seaheat_comparison_free(comparison);
    unlink(output.it.path);
}

/* Columns may have been added at the end. Returns the number of lines. */
static size_t assert_lines_kept(const char *old_path, const char *new_path)
{
    FILE *old = fopen(old_path, "r");
    FILE *new = fopen(new_path, "r");
    assert_true(old && new);
    char was[4096];
    char is[4096];
    size_t count = 0;
    for (; fgets(was, sizeof was, old); count++) {
        assert_non_null(fgets(is, sizeof is, new));
        assert_memory_equal(was, is, strcspn(was, "\r\n"));
    }
    assert_null(fgets(is, sizeof is, new));
    fclose(old);
    fclose(new);
    return count;
}

static void events_are_those_of_the_release(void **state)
{
    (void)state;
    INITIALISED(seaheat_input_options, input);
    INITIALISED(seaheat_detect_options, options);
    INITIALISED(seaheat_run_options, run);
    AMID_GARBAGE(seaheat_report, report);
    input.it.paths = paths;
    input.it.path_count = 1;
    options.it.events = "events.csv";
    report.it.size = sizeof report.it;
    assert_done(seaheat_detect(&input.it, NULL, &options.it, NULL, &run.it, &report.it, &error));
    assert_true(report.it.events > 0);
    assert_int_equal(assert_lines_kept(RELEASE "/events.csv", "events.csv"), report.it.events + 1);
    assert_untouched(options.after);
    assert_untouched(report.after);
    unlink(options.it.events);
    unlink("events.csv.json");
}

static void an_array_gives_its_one_heatwave(void **state)
{
    (void)state;
    static float values[DAYS];
    static double means[SEAHEAT_MAX_SLOTS];
    static double thresholds[SEAHEAT_MAX_SLOTS];
    for (int day = 0; day < DAYS; day++) {
        values[day] = day >= FIRST_HOT_DAY && day < FIRST_HOT_DAY + HOT_DAYS ? 18 : 15;
    }
    INITIALISED(seaheat_array, array);
    INITIALISED(seaheat_curves, curves);
    INITIALISED(seaheat_detect_options, options);
    array.it.values = values;
    array.it.type = SEAHEAT_FLOAT32;
    array.it.days = DAYS;
    array.it.cells = 1;
    array.it.first_day = (seaheat_date){2001, 1, 1};
    spoil_padding(&array.it.device, sizeof(int), array.after);
    curves.it.slots = SEAHEAT_MAX_SLOTS;
    curves.it.mean = means;
    curves.it.thresholds[0] = thresholds;
    assert_done(seaheat_array_climatology(&array.it, NULL, &curves.it, NULL, NULL, &error));
    assert_true(means[0] == 15 && thresholds[0] == 15);
    assert_untouched(array.after);
    assert_untouched(curves.after);

    seaheat_detection *found;
    assert_done(seaheat_array_detect(&array.it, &curves.it, &options.it, SEAHEAT_EVENTS, NULL,
                                     &found, NULL, &error));
    assert_int_equal(found->events, 1);
    assert_true(*seaheat_detection_values(found, SEAHEAT_EVENTS, "date_start") == FIRST_HOT_DAY);
    assert_true(*seaheat_detection_values(found, SEAHEAT_EVENTS, "duration") == HOT_DAYS);
    seaheat_detection_free(found);
}

int main(void)
{
    char folder[] = "/tmp/seaheat-old-program-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_climatology_is_that_of_the_release),
        cmocka_unit_test(events_are_those_of_the_release),
        cmocka_unit_test(an_array_gives_its_one_heatwave),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
