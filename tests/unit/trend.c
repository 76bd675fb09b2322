#include "pass/events/trend.h"
#include "kernel/events/fitting.h"

#include <math.h>

#include "base/numbers.h"
#include "support/unit.h"

static void quantiles_are_those_of_the_tables(void **state)
{
    (void)state;
    static const struct {
        int degrees;
        double quantile;
    } table[] = {{1, 12.706205}, {2, 4.302653}, {3, 3.182446}, {28, 2.048407}, {1000, 1.962339}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        assert_true(fabs(student_quantile(table[i].degrees) - table[i].quantile) < 1e-6);
    }
}

static void missing_years_keep_their_place(void **state)
{
    (void)state;
    const double quantiles[] = {NAN, 1};
    const double values[] = {1, NAN, NAN, 7, 9};
    double flags[] = {1, 1, 1, 1, 1};
    const trend_rows rows = {values, flags, 1, 5};
    double slope;
    double half_width;
    double chance;
    double mean;
    const trend_results results = {&slope, &half_width, &chance, &mean};
    fit_trends(&rows, quantiles, &results);
    assert_true(fabs(slope - 2) < 1e-12 && half_width < 1e-12);
    flags[4] = 0;
    fit_trends(&rows, quantiles, &results);
    assert_true(isnan(slope) && isnan(half_width) && isnan(chance) && mean == 4);
}

static void equal_values_have_no_trend(void **state)
{
    (void)state;
    const double quantiles[] = {NAN, 1};
    const double values[] = {0.1, 0.1, NAN, 0.1}; /* whose sum is not three times one */
    const trend_rows rows = {values, (double[]){1, 1, 1, 1}, 1, 4};
    double found[4];
    fit_trends(&rows, quantiles, &(trend_results){found, found + 1, found + 2, found + 3});
    assert_true(found[0] == 0 && found[1] == 0 && found[2] == 1 && found[3] == 0.1);
}

static void assert_near(double found, double expected)
{
    assert_true(fabs(found - expected) <= 1e-11 * expected);
}

static void chances_hold_far_into_the_tails(void **state)
{
    (void)state;
    for (int step = 0; step < 500; step++) {
        assert_near(normal_chance(step / 20.0), erfc(step / 20.0));
        const double t = pow(1.05, step - 150);
        const double root = sqrt(2 + t * t);
        assert_near(student_chance(1, t * t, 1), atan(1 / t) / M_PI_2);
        assert_near(student_chance(2, t * t, 2), 2 / root / (root + t));
    }
    /* The two series meet at t = 3. */
    for (int degrees = 9; degrees < 2000; degrees += 37) {
        assert_true(fabs(student_chance(degrees, 9 - 1e-11, degrees) /
                             student_chance(degrees, 9 + 1e-11, degrees) -
                         1) < 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_those_of_the_tables),
        cmocka_unit_test(missing_years_keep_their_place),
        cmocka_unit_test(equal_values_have_no_trend),
        cmocka_unit_test(chances_hold_far_into_the_tails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
