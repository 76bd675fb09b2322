/* Known values for the back end that all others are compared with. */
#include <math.h>

#include "backend/trial.h"
#include "base/numbers.h"
#include "support/unit.h"

typedef struct {
    double mean;
    double threshold;
    int samples;
} answer;

/* One pool of one cell. `stored` holds its columns one after the other. */
static answer reduce_pool(reduction job, const double *stored)
{
    const seaheat_run_options run = {.backend = "reference", .threads = 1};
    arena memory = {0};
    trial subject = trial_usual(1, 1);
    subject.job = job;
    trial_fill(&subject, &memory);
    for (int i = 0; i < job.years * job.window; i++) {
        trial_set(&subject, i / job.years, i % job.years, 0, stored[i]);
    }
    trial_outcome outcome;
    seaheat_error error;
    assert_ok(trial_run(&subject, "", &run, &memory, &outcome, &error), error);
    const curves *result = &outcome.result;
    const answer found = {result->values[0], result->values[result->stride], result->samples[0]};
    arena_free(&memory);
    return found;
}

static reduction job_of(int years, int window)
{
    reduction job = trial_usual(1, 1).job;
    job.years = years;
    job.window = window;
    return job;
}

/* The expected values are numpy.percentile's. */
static void percentiles_lie_where_each_method_puts_them(void **state)
{
    (void)state;
    static const double stored[] = {64, 2, 256, 16, 1, 128, 8, 32, 4};
    static const double percentiles[] = {0, 10, 50, 90, 100};
    static const double expected[][COUNT_OF(percentiles)] = {
        [SEAHEAT_METHOD_LINEAR] = {1, 1.8, 16, 153.6, 256},
        [SEAHEAT_METHOD_HAZEN] = {1, 1.4, 16, 204.8, 256},
        [SEAHEAT_METHOD_MEDIAN_UNBIASED] = {1, 19.0 / 15, 16, 3328.0 / 15, 256}};
    reduction job = job_of(3, 3);
    for (job.method = 0; job.method < COUNT_OF(expected); job.method++) {
        for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
            job.percentiles[0] = percentiles[i];
            const answer found = reduce_pool(job, stored);
            assert_true(fabs(found.threshold - expected[job.method][i]) < 1e-12);
            assert_true(found.mean == 511.0 / 9);
        }
    }
}

static void missing_samples_are_dropped_and_counted(void **state)
{
    (void)state;
    static const double stored[] = {NAN, 10, INFINITY, -INFINITY, 7, 40, 40.5, -2, -2.5};
    reduction job = job_of(3, 3);
    job.encoding = (sample_encoding){SAMPLE_FLOAT32, -2, 40, 7, 1, 0};
    job.percentiles[0] = 75;
    const answer found = reduce_pool(job, stored);
    assert_true(found.samples == 3 && found.mean == 16 && found.threshold == 25);
}

static void a_negative_scale_reverses_the_order(void **state)
{
    (void)state;
    static const double stored[] = {8, -999, 0, 4};
    reduction job = job_of(4, 1);
    job.encoding = (sample_encoding){SAMPLE_INT16, INT16_MIN, INT16_MAX, -999, -0.5, 10};
    job.percentiles[0] = 75;
    const answer found = reduce_pool(job, stored);
    assert_true(found.samples == 3 && found.mean == 8 && found.threshold == 9);
}

/* 2^53 absorbs a 1 but not a 2: one running sum would give 4, and the exact sum is 7. */
static void columns_are_summed_first_and_then_in_date_order(void **state)
{
    (void)state;
    static const double stored[] = {0x1p53, 1, 1, 1, -0x1p53, 4};
    assert_true(reduce_pool(job_of(2, 3), stored).mean == 1);
}

static void zero_has_no_sign(void **state)
{
    (void)state;
    static const double stored[] = {0, 0};
    reduction job = job_of(2, 1);
    job.encoding.scale = -1;
    job.encoding.offset = -0.0;
    const answer found = reduce_pool(job, stored);
    assert_true(found.mean == 0 && !signbit(found.mean));
    assert_true(found.threshold == 0 && !signbit(found.threshold));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_lie_where_each_method_puts_them),
        cmocka_unit_test(missing_samples_are_dropped_and_counted),
        cmocka_unit_test(a_negative_scale_reverses_the_order),
        cmocka_unit_test(columns_are_summed_first_and_then_in_date_order),
        cmocka_unit_test(zero_has_no_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
