/* An array on a device gives the bits that it gives in host memory. */
#include <stdlib.h>
#include <string.h>

#include "arrays/residence.h"
#include "arrays/specimen.h"
#include "backend/absence.h"
#include "base/calendar.h"
#include "base/random.h"
#include "support/unit.h"

device_set devices;
static uint64_t random_jobs;

void *upload(workspace *place, const void *bytes, size_t count)
{
    if (!place->card) {
        return (void *)bytes;
    }
    const void *copy;
    seaheat_error error;
    assert_ok(workspace_share(place, bytes, count, &copy, &error), error);
    assert_ok(workspace_await(place, &error), error);
    return (void *)copy;
}

/* The blocks start alike, so a value written beyond the slots shows too. */
static void check_climatology(const specimen *subject, const seaheat_array *resident,
                              workspace *place, seaheat_curves results[2])
{
    const size_t bytes = specimen_curve_bytes(subject);
    char *expected = arena_array(&place->memory, 2, bytes);
    assert_non_null(expected);
    memset(expected, 0x5a, bytes);
    results[0] = specimen_curves(subject, expected);
    results[1] = specimen_curves(subject, upload(place, expected, bytes));
    const seaheat_run_options on_cpu = {.size = sizeof on_cpu, .backend = "cpu"};
    seaheat_error error;
    assert_ok(seaheat_array_climatology(&subject->array, &subject->options, &results[0], &on_cpu,
                                        NULL, &error),
              error);
    assert_ok(
        seaheat_array_climatology(resident, &subject->options, &results[1], NULL, NULL, &error),
        error);
    assert_ok(workspace_fetch(place, expected + bytes, results[1].mean, bytes, &error), error);
    assert_int_equal(results[0].slots, results[1].slots);
    assert_true(memcmp(expected, expected + bytes, bytes) == 0);
}

/* Single days as events overfill a device's room. */
static seaheat_detect_options draw_rules(uint64_t seed, const seaheat_array *array,
                                         const seaheat_curves *saved)
{
    seaheat_detect_options rules;
    seaheat_detect_options_init(&rules, sizeof rules);
    uint64_t state = ~seed;
    rules.percentile = saved->percentiles[random_between(&state, 0, saved->percentile_count - 1)];
    if (random_between(&state, 0, 2) > 0) {
        rules.min_duration = (int)random_between(&state, 1, 3);
        rules.max_gap = (int)random_between(&state, 0, 4);
        rules.min_coverage = random_unit(&state);
    }
    rules.ice_margin = 0.25 * (double)(seed % 5);
    /* A whole year, so that the curves have some of its days. */
    rules.has_period = seed % 4 > 1;
    calendar_kind calendar;
    assert_true(calendar_from_name(array->calendar, &calendar));
    const seaheat_date start = array->first_day;
    const int first = day_from_date(calendar, (date){start.year, start.month, start.day}) +
                      (int)random_between(&state, 0, array->days - 366);
    rules.first_day = public_day(calendar, first);
    rules.last_day = public_day(calendar, first + 365);
    return rules;
}

/* Frees both. Returns the number of events. */
static size_t compare_findings(seaheat_detection *found[2])
{
    const size_t events = found[0]->events;
    assert_int_equal(found[1]->events, events);
    for (size_t i = 0; i < found[0]->variable_count; i++) {
        const seaheat_variable *own = found[0]->variables[i];
        assert_true(memcmp(own->values, seaheat_detection_values(found[1], own->part, own->name),
                           own->count * sizeof(double)) == 0);
    }
    seaheat_detection_free(found[0]);
    seaheat_detection_free(found[1]);
    return events;
}

static size_t check_detection(uint64_t seed, const seaheat_array arrays[2],
                              const seaheat_curves results[2])
{
    const int all = SEAHEAT_EVENTS | SEAHEAT_ANNUAL | SEAHEAT_DAILY;
    const int parts = seed % 2 ? all : all - (int)(seed / 2 % all);
    const seaheat_detect_options rules = draw_rules(seed, &arrays[0], &results[0]);
    seaheat_detection *found[2];
    seaheat_error error;
    for (int i = 0; i < 2; i++) {
        assert_ok(seaheat_array_detect(&arrays[i], &results[i], &rules, parts, NULL, &found[i],
                                       NULL, &error),
                  error);
    }
    return compare_findings(found);
}

static size_t check_search(const seaheat_array arrays[2],
                           const seaheat_climatology_options *options)
{
    seaheat_detection *found[2];
    seaheat_error error;
    for (int i = 0; i < 2; i++) {
        assert_ok(seaheat_array_search(&arrays[i], options, NULL, SEAHEAT_EVENTS | SEAHEAT_DAILY,
                                       NULL, &found[i], NULL, &error),
                  error);
    }
    return compare_findings(found);
}

/* Moves the water to -1 degree, and scales its changes: with 0.3 it sometimes freezes, and with
 * 6e-7 only some days have classes. */
static void freeze(seaheat_array *array, double swing)
{
    array->scale *= swing;
    array->offset = -1 - 1500 * array->scale;
}

static void random_jobs_agree(void **state)
{
    (void)state;
    size_t events = 0;
    for (uint64_t seed = 0; seed < random_jobs; seed++) {
        workspace place = {.card = &devices.members[0]};
        seaheat_error error;
        assert_ok(workspace_open(&place, &error), error);
        specimen subject = specimen_draw(seed, &place.memory);
        if (seed % 5 < 3) {
            freeze(&subject.array, seed % 5 == 0 ? 6e-7 : 0.3); /* the first has no ice margin */
        }
        seaheat_array arrays[2] = {subject.array, subject.array};
        arrays[1].values = upload(&place, subject.array.values, subject.bytes);
        arrays[1].device_backend = place.card->backend;
        seaheat_curves results[2];
        check_climatology(&subject, &arrays[1], &place, results);
        events += check_detection(seed, arrays, results);
        workspace_close(&place, SEAHEAT_OK, &error);
    }
    assert_true(events > 0);
}

static void the_further_baselines_agree(void **state)
{
    (void)state;
    for (int method = 0; method < 8; method++) {
        workspace place = {.card = &devices.members[0]};
        seaheat_error error;
        assert_ok(workspace_open(&place, &error), error);
        specimen subject =
            specimen_plain((seaheat_value_type)(method % 3), 1500, 67, &place.memory);
        subject.array.calendar = "standard";
        seaheat_climatology_options *options = &subject.options;
        options->percentiles[0] = method % 2 ? 60 : 40;
        options->detrends = method < 2;
        options->pool = method == 1 || method == 7 ? SEAHEAT_POOL_ANOMALIES : SEAHEAT_POOL_VALUES;
        options->is_like_heatwaver = method == 2;
        options->leaves_out = method >= 3 && method <= 5;
        options->moving_years = method >= 5 ? 3 : 0;
        options->is_centred = method == 5;
        seaheat_array arrays[2] = {subject.array, subject.array};
        arrays[1].values = upload(&place, subject.array.values, subject.bytes);
        arrays[1].device_backend = place.card->backend;
        assert_true(check_search(arrays, options) > 0);
        if (method < 3) {
            seaheat_curves results[2];
            check_climatology(&subject, &arrays[1], &place, results);
            check_detection(1, arrays, results);
        }
        workspace_close(&place, SEAHEAT_OK, &error);
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        fputs("usage: test_resident PLUGIN_FOLDER BACKEND RANDOM_JOBS\n", stderr);
        return 2;
    }
    plugin_folder = arguments[1];
    random_jobs = strtoull(arguments[3], NULL, 10);
    const int status = wake_or_skip(plugin_folder, arguments[2], &devices);
    if (status != EXIT_SUCCESS) {
        return status;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_jobs_agree),
                                       cmocka_unit_test(the_further_baselines_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL) + run_value_tests();
}
