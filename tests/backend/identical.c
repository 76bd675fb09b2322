/* Holds one back end bit-identical to the reference, or exits with 77 where it cannot run:
 *
 *     test_identical PLUGIN_FOLDER avx512|avx2|portable|cuda|hip|openmp [RANDOM_JOBS|none]
 *
 * With `none` it only starts the back end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/finishing.h"
#include "backend/trial.h"
#include "base/numbers.h"
#include "base/random.h"
#include "kernel/curves/plan.h"
#include "kernel/curves/smoothing.h"
#include "support/unit.h"

static const char *plugin_folder;
static seaheat_run_options run = {.threads = 1};
static uint64_t random_jobs = 150;

static void check(trial subject, const seaheat_run_options *options)
{
    arena memory = {0};
    trial_fill(&subject, &memory);
    assert_matches_reference(&subject, plugin_folder, options);
    arena_free(&memory);
}

static trial with_type(trial subject, sample_type type)
{
    for (uint64_t seed = subject.seed; subject.job.encoding.type != type; seed++) {
        subject.job.encoding = trial_draw(seed).job.encoding;
    }
    return subject;
}

static void random_jobs_agree(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < random_jobs; seed++) {
        check(trial_draw(seed), &run);
    }
}

static void every_size_class_agrees_when_full_and_just_beyond(void **state)
{
    (void)state;
#define CLASS_YEARS(years, depth) years, (years) + 1,
    static const int years[] = {SIZE_CLASSES(CLASS_YEARS)};
    for (size_t i = 0; i < COUNT_OF(years); i++) {
        for (sample_type type = SAMPLE_INT16; type <= SAMPLE_FLOAT64; type++) {
            trial subject = trial_usual(40, 24);
            subject.seed = 3 * i + type;
            subject.job.years = years[i];
            subject.job.percentile_count = 2;
            subject.job.percentiles[1] = 10;
            check(with_type(subject, type), &run);
        }
    }
}

/* Hazards come in short stretches, so few random vectors are wholly without gaps. */
static void open_sea_with_a_rare_gap_agrees(void **state)
{
    (void)state;
    static const int years[] = {30, 30, 30, 44, 60};
    static const double percentiles[] = {90, 10, 50, 80};
    for (uint64_t seed = 0; seed < random_jobs / 7; seed++) {
        uint64_t random = seed;
        arena memory = {0};
        trial subject = trial_usual(32, 30);
        subject.seed = seed;
        subject.job.encoding = trial_draw(seed).job.encoding;
        subject.job.years = years[seed % COUNT_OF(years)];
        subject.job.percentiles[0] = percentiles[seed % COUNT_OF(percentiles)];
        trial_fill(&subject, &memory);
        const sample_encoding *encoding = &subject.job.encoding;
        const double gaps[] = {encoding->marker, encoding->low - 1, encoding->high + 1, NAN};
        /* Ten samples of int16 that lie 6554 above the least overflow their sum. */
        const double highest = fmin(seed % 3 ? 900 : 6564, encoding->high);
        for (int row = 0; row < (subject.pools + subject.job.window - 1) * subject.job.years;
             row++) {
            for (size_t cell = 0; cell < subject.cells; cell++) {
                const int year = row % subject.job.years;
                const double spread =
                    year < 10 ? highest : 10 + (highest - 10) * random_unit(&random);
                const double value = year == 20 ? 10 : spread;
                const bool is_gap = random_unit(&random) < 6e-5;
                trial_set(&subject, row / subject.job.years, year, cell,
                          is_gap ? gaps[row % COUNT_OF(gaps)] : value);
            }
        }
        assert_matches_reference(&subject, plugin_folder, &run);
        arena_free(&memory);
    }
}

/* Each halves in its own way, and the median of gaps needs lists that lose both ends. */
static void every_window_to_63_days_agrees(void **state)
{
    (void)state;
    for (int window = 1; window <= 63; window += 2) {
        trial subject = trial_usual(8, 20);
        subject.seed = (uint64_t)window;
        subject.job.years = 5;
        subject.job.window = window;
        subject.job.percentile_count = 2;
        subject.job.percentiles[1] = 49;
        check(with_type(subject, (sample_type)(window % 3)), &run);
    }
}

static void the_stated_limits_agree(void **state)
{
    (void)state;
    trial subject = trial_usual(32, 1);
    subject.job.years = SEAHEAT_MAX_YEARS;
    subject.job.window = 3;
    check(with_type(subject, SAMPLE_INT16), &run);
    subject.job.years = 2;
    subject.job.window = 2 * SEAHEAT_MAX_HALF_WINDOW + 1;
    subject.pools = 3;
    subject.job.percentile_count = SEAHEAT_MAX_PERCENTILES;
    for (int i = 0; i < SEAHEAT_MAX_PERCENTILES; i++) {
        subject.job.percentiles[i] = i % 2 ? i : 100 - i;
    }
    check(subject, &run);
}

static void the_hosts_smoothing_agrees_with_the_devices(void **state)
{
    (void)state;
    enum {
        WIDTH = 7,
        CELLS = 8 * CELL_ALIGNMENT
    };
    double values[WIDTH][CELLS];
    double found[CELLS];
    const double *rows[WIDTH];
    const instruction_set *isa;
    uint64_t random = 1;
    assert_int_equal(isa_find(run.isa, &isa, NULL), SEAHEAT_OK);
    for (int row = 0; row < WIDTH; row++) {
        rows[row] = values[row];
        for (size_t cell = 0; cell < CELLS; cell++) {
            /* From open sea to land. */
            const double missing_share = floor((double)cell / CELL_ALIGNMENT) / 7;
            values[row][cell] = random_unit(&random) < missing_share ? NAN : random_unit(&random);
        }
    }
    smooth_rows(isa, rows, WIDTH, CELLS, found);
    for (size_t cell = 0; cell < CELLS; cell++) {
        const double expected = moving_average(rows, WIDTH, cell);
        assert_memory_equal(&found[cell], &expected, sizeof expected);
    }
}

static void a_slab_of_many_transfers_agrees(void **state)
{
    (void)state;
    trial subject = trial_usual(9000, 40);
    subject.job.years = 3;
    subject.job.window = 3;
    check(subject, &run);
}

static void threads_on_a_device_listed_twice_agree(void **state)
{
    (void)state;
    static const int twice[] = {0, 0};
    seaheat_run_options crowd = run;
    crowd.threads = 3;
    crowd.devices = twice;
    crowd.device_count = COUNT_OF(twice);
    for (uint64_t seed = 0; seed < random_jobs / 10 + 1; seed++) {
        check(trial_draw(1000000 + seed), &crowd);
    }
}

/* The exit status. A plugin that was built must load, and a device that is present must start. */
static int try_backend(void)
{
    const trial subject = trial_usual(1, 1);
    engine *backend;
    engine_choice choice;
    seaheat_error error = {""};
    if (engine_open_in(plugin_folder, &run, &backend, &error) == SEAHEAT_OK) {
        engine_choose(backend, &subject.job, 1, 1, &choice, &error);
        engine_close(backend);
    }
    if (!error.message[0]) {
        return EXIT_SUCCESS;
    }
    puts(error.message);
    const bool is_absent = strstr(error.message, "was not built") ||
                           strstr(error.message, "found no device") ||
                           strstr(error.message, "processor lacks");
    return is_absent ? 77 : EXIT_FAILURE;
}

int main(int argument_count, char **arguments)
{
    if (argument_count < 3) {
        fputs("usage: test_identical PLUGIN_FOLDER ISA|BACKEND [RANDOM_JOBS|none]\n", stderr);
        return 2;
    }
    plugin_folder = arguments[1];
    const bool is_isa = strncmp(arguments[2], "avx", 3) == 0 || !strcmp(arguments[2], "portable");
    run.backend = is_isa ? "cpu" : arguments[2];
    run.isa = is_isa ? arguments[2] : NULL;
    const int status = try_backend();
    if (status != EXIT_SUCCESS || (argument_count > 3 && strcmp(arguments[3], "none") == 0)) {
        return status;
    }
    if (argument_count > 3) {
        random_jobs = strtoull(arguments[3], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_jobs_agree),
        cmocka_unit_test(every_size_class_agrees_when_full_and_just_beyond),
        cmocka_unit_test(open_sea_with_a_rare_gap_agrees),
        cmocka_unit_test(every_window_to_63_days_agrees),
        cmocka_unit_test(the_stated_limits_agree),
        cmocka_unit_test(the_hosts_smoothing_agrees_with_the_devices),
        cmocka_unit_test(a_slab_of_many_transfers_agrees),
        cmocka_unit_test(threads_on_a_device_listed_twice_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
