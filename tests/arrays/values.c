/* Markers, impossible values and land stored as 0, in host memory and on a device. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "arrays/residence.h"
#include "arrays/specimen.h"
#include "base/numbers.h"
#include "base/units.h"
#include "support/unit.h"

enum {
    DAYS = 730,
    CELLS = 100,
    THREADS = 3
};

/* Each test runs in each setting. */
static struct {
    seaheat_value_type type;
    bool is_on_device;
} setting;

static workspace place;
static seaheat_error error;

typedef struct {
    seaheat_status status;
    seaheat_report report;
    seaheat_curves curves; /* where the array lies */
    void *block;           /* the same in host memory */
} outcome;

/* Its values are stored in hundredths of a degree. */
static specimen draw(void)
{
    specimen self = specimen_plain(setting.type, DAYS, CELLS, &place.memory);
    self.array.units = "degC";
    return self;
}

static void store(specimen *subject, size_t day, size_t cell, double stored)
{
    void *values = (void *)subject->array.values;
    const size_t index = day * CELLS + cell;
    if (setting.type == SEAHEAT_INT16) {
        ((int16_t *)values)[index] = (int16_t)stored;
    } else if (setting.type == SEAHEAT_FLOAT32) {
        ((float *)values)[index] = (float)stored;
    } else {
        ((double *)values)[index] = stored;
    }
}

static void fill_cell(specimen *subject, size_t cell, double stored)
{
    for (size_t day = 0; day < DAYS; day++) {
        store(subject, day, cell, stored);
    }
}

static seaheat_array settled(const specimen *subject)
{
    seaheat_array array = subject->array;
    array.values = upload(&place, array.values, subject->bytes);
    array.device_backend = place.card ? place.card->backend : NULL;
    return array;
}

static outcome make_curves(const specimen *subject)
{
    const size_t bytes = specimen_curve_bytes(subject);
    const seaheat_array array = settled(subject);
    const seaheat_run_options run = {.size = sizeof run, .threads = THREADS};
    outcome result = {.report.size = sizeof result.report,
                      .block = arena_array(&place.memory, 2, bytes)};
    assert_non_null(result.block);
    result.curves = specimen_curves(subject, upload(&place, (char *)result.block + bytes, bytes));
    result.status = seaheat_array_climatology(&array, &subject->options, &result.curves, &run,
                                              &result.report, &error);
    if (place.card) {
        assert_ok(workspace_fetch(&place, result.block, result.curves.mean, bytes, &error), error);
    } else {
        memcpy(result.block, result.curves.mean, bytes);
    }
    return result;
}

static seaheat_status detect(const specimen *subject, const outcome *saved,
                             seaheat_detection **found, seaheat_report *report)
{
    const seaheat_array array = settled(subject);
    const seaheat_run_options run = {.size = sizeof run, .threads = THREADS};
    *report = (seaheat_report){.size = sizeof *report};
    return seaheat_array_detect(&array, &saved->curves, NULL,
                                SEAHEAT_EVENTS | SEAHEAT_ANNUAL | SEAHEAT_DAILY, &run, found,
                                report, &error);
}

/* Holds both jobs on `dirty` to those on its twin, and gives what both report alike. */
static seaheat_report assert_like(const specimen *dirty, const specimen *twin)
{
    const outcome ours = make_curves(dirty);
    assert_ok(ours.status, error);
    const outcome theirs = make_curves(twin);
    assert_ok(theirs.status, error);
    assert_true(memcmp(ours.block, theirs.block, specimen_curve_bytes(twin)) == 0);
    assert_int_equal(theirs.report.marker_values + theirs.report.zero_land_cells, 0);

    seaheat_detection *found[2];
    seaheat_report report;
    assert_ok(detect(twin, &theirs, &found[0], &report), error);
    assert_ok(detect(dirty, &theirs, &found[1], &report), error);
    assert_int_equal(found[0]->events, found[1]->events);
    for (size_t i = 0; i < found[0]->variable_count; i++) {
        const seaheat_variable *own = found[0]->variables[i];
        assert_true(
            memcmp(own->values, found[1]->variables[i]->values, own->count * sizeof(double)) == 0);
    }
    seaheat_detection_free(found[0]);
    seaheat_detection_free(found[1]);
    assert_int_equal(report.marker_values, ours.report.marker_values);
    assert_int_equal(report.marker_count, ours.report.marker_count);
    assert_int_equal(report.zero_land_cells, ours.report.zero_land_cells);
    return report;
}

static void assert_refused(seaheat_status status, const char *part)
{
    assert_int_equal(status, SEAHEAT_ERROR_INPUT);
    if (!strstr(error.message, part)) {
        fail_msg("\"%s\" lacks \"%s\"", error.message, part);
    }
}

static void usual_markers_are_missing_and_counted(void **state)
{
    (void)state;
    static const struct {
        size_t day;
        size_t cell;
        double stored;
    } markers[] = {{0, 0, 9900}, {365, 37, 9900}, {3, 99, -9900}, {4, 99, 9990}, {729, 99, 9999}};
    specimen dirty = draw();
    specimen twin = draw();
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        store(&dirty, markers[i].day, markers[i].cell, markers[i].stored);
        store(&twin, markers[i].day, markers[i].cell, twin.array.missing_value);
    }
    fill_cell(&dirty, 64, -9900);
    fill_cell(&twin, 64, twin.array.missing_value);
    const seaheat_report report = assert_like(&dirty, &twin);
    assert_int_equal(report.marker_values, DAYS + COUNT_OF(markers));
    assert_int_equal(report.marker_count, 4);
    assert_true(report.markers[0] == -99 && report.markers[1] == 99);
    assert_int_equal(report.warnings, 1);
}

static void an_impossible_value_is_named(void **state)
{
    (void)state;
    specimen subject = draw();
    const outcome clean = make_curves(&subject);
    store(&subject, 2, 98, -725);
    assert_refused(make_curves(&subject).status, "-7.25 degC on 1999-01-03 in cell 98");
    store(&subject, 2, 98, 1500);
    /* Between two markers, in date and in value. */
    store(&subject, 10, 41, -9900);
    store(&subject, 400, 41, 6150);
    store(&subject, 500, 41, 9900);
    assert_refused(make_curves(&subject).status, "61.5 degC on 2000-02-05 in cell 41");
    seaheat_detection *found;
    seaheat_report report;
    assert_refused(detect(&subject, &clean, &found, &report), "on 2000-02-05 in cell 41");
    assert_null(found);
}

static void only_the_days_that_are_read_are_checked(void **state)
{
    (void)state;
    specimen subject = draw();
    subject.options.has_baseline = true;
    subject.options.first_year = subject.options.last_year = 1999;
    store(&subject, 369, 8, 9900);
    store(&subject, 370, 8, 6150);
    const outcome result = make_curves(&subject);
    assert_ok(result.status, error);
    assert_int_equal(result.report.marker_values, 1);
}

static void other_quantities_may_be_hot(void **state)
{
    (void)state;
    specimen subject = draw();
    fill_cell(&subject, 0, 9900);
    fill_cell(&subject, 1, 0);
    subject.array.standard_name = "air_temperature";
    const outcome result = make_curves(&subject);
    assert_ok(result.status, error);
    const double *means = result.block;
    assert_true(means[0] == 99 && means[1] == 0);
}

static void land_is_zero_on_every_day(void **state)
{
    (void)state;
    specimen dirty = draw();
    specimen twin = draw();
    for (size_t cell = 30; cell < 40; cell++) {
        fill_cell(&dirty, cell, 0);
        fill_cell(&twin, cell, twin.array.missing_value);
    }
    store(&dirty, 0, 31, dirty.array.missing_value);
    fill_cell(&dirty, 77, 0);
    fill_cell(&twin, 77, 0);
    store(&dirty, 333, 77, 1);
    store(&twin, 333, 77, 1);
    assert_int_equal(assert_like(&dirty, &twin).zero_land_cells, 10);
    assert_true(((const double *)make_curves(&dirty).block)[77] == 0);
    dirty.array.days = 364;
    assert_true(((const double *)make_curves(&dirty).block)[30] == 0);
}

static void water_without_units_has_the_scale_of_its_values(void **state)
{
    (void)state;
    specimen subject = draw();
    subject.array.units = NULL;
    assert_string_equal(make_curves(&subject).curves.units, scale_name(SCALE_CELSIUS));
    subject.array.offset = 273.15;
    assert_string_equal(make_curves(&subject).curves.units, scale_name(SCALE_KELVIN));
    store(&subject, 0, 0, 1200 - 27315);
    assert_refused(make_curves(&subject).status, "12 on 1999-01-01 in cell 0");
}

static void curves_are_converted_to_the_scale_of_the_array(void **state)
{
    (void)state;
    specimen subject = draw();
    outcome celsius = make_curves(&subject);
    seaheat_detection *found[2];
    seaheat_report report;
    assert_ok(detect(&subject, &celsius, &found[0], &report), error);
    subject.array.units = "K";
    subject.array.offset = 273.15;
    celsius.curves.units = setting.type == SEAHEAT_INT16 ? NULL : celsius.curves.units;
    assert_ok(detect(&subject, &celsius, &found[1], &report), error);
    const double *expected = seaheat_detection_values(found[0], SEAHEAT_DAILY, "anomaly");
    const double *anomalies = seaheat_detection_values(found[1], SEAHEAT_DAILY, "anomaly");
    for (size_t i = 0; i < (size_t)DAYS * CELLS; i++) {
        assert_true(isnan(expected[i]) ? isnan(anomalies[i])
                                       : fabs(anomalies[i] - expected[i]) < 1e-9);
    }
    seaheat_detection_free(found[0]);
    seaheat_detection_free(found[1]);
    celsius.curves.units = "K";
    assert_refused(detect(&subject, &celsius, &found[0], &report), "impossible for water in K");
}

static int open_workspace(void **state)
{
    (void)state;
    place = (workspace){.card = setting.is_on_device ? &devices.members[0] : NULL};
    return !place.card || workspace_open(&place, &error) == SEAHEAT_OK ? 0 : -1;
}

static int close_workspace(void **state)
{
    (void)state;
    return workspace_close(&place, SEAHEAT_OK, &error) == SEAHEAT_OK ? 0 : -1;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_workspace, close_workspace)

int run_value_tests(void)
{
    const struct CMUnitTest tests[] = {
        TEST(usual_markers_are_missing_and_counted),
        TEST(an_impossible_value_is_named),
        TEST(only_the_days_that_are_read_are_checked),
        TEST(other_quantities_may_be_hot),
        TEST(land_is_zero_on_every_day),
        TEST(water_without_units_has_the_scale_of_its_values),
        TEST(curves_are_converted_to_the_scale_of_the_array),
    };
    int failures = 0;
    for (int where = 0; where < 2; where++) {
        for (setting.type = SEAHEAT_FLOAT64; setting.type <= SEAHEAT_INT16; setting.type++) {
            setting.is_on_device = where == 1;
            printf("Type %d, %s\n", (int)setting.type, where ? "on the device" : "on the host");
            failures += cmocka_run_group_tests(tests, NULL, NULL);
        }
    }
    return failures;
}
