/* Holds one back end bit-identical to the reference, or exits with 77 where it cannot run:
 *
 *     test_identical PLUGIN_FOLDER avx512|avx2|portable|cuda|hip|openmp [RANDOM_JOBS|none]
 *
 * With `none` it only starts the back end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/trial.h"
#include "base/numbers.h"
#include "kernel/curves/plan.h"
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
        cmocka_unit_test(the_stated_limits_agree),
        cmocka_unit_test(a_slab_of_many_transfers_agrees),
        cmocka_unit_test(threads_on_a_device_listed_twice_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
