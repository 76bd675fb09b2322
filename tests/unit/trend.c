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
    fit_trends(&rows, quantiles, &slope, &half_width);
    assert_true(fabs(slope - 2) < 1e-12 && half_width < 1e-12);
    flags[4] = 0;
    fit_trends(&rows, quantiles, &slope, &half_width);
    assert_true(isnan(slope) && isnan(half_width));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_those_of_the_tables),
        cmocka_unit_test(missing_years_keep_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
