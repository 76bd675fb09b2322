#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "output/csv.h"
#include "support/unit.h"

static void assert_rows(csv_rows *rows, const char *expected)
{
    assert_int_equal(rows->length, strlen(expected));
    assert_memory_equal(rows->bytes, expected, rows->length);
    csv_rows_free(rows);
}

static void numbers_are_short_and_missing_ones_empty(void **state)
{
    (void)state;
    const double values[] = {NAN, -0.0, -1.8, 100, 0.99999999996, 1e-4, -2.5e-7, 1e9, INFINITY};
    csv_rows rows = {0};
    for (size_t index = 0; index < sizeof values / sizeof values[0]; index++) {
        csv_add_number(&rows, values[index]);
    }
    csv_end_row(&rows);
    csv_add_integer(&rows, INT64_MIN);
    assert_rows(&rows, ",0,-1.8,100,1,0.0001,-2.50000000e-07,1.00000000e+09,\n"
                       "-9223372036854775808");
}

static void numbers_have_the_nine_digits_of_printf(void **state)
{
    (void)state;
    uint64_t seed = 1;
    csv_rows rows = {0};
    for (int trial = 0; trial < 100000; trial++) {
        const double value = (random_unit(&seed) - 0.5) * pow(10, trial % 24 - 10);
        rows.length = 0;
        rows.is_row_begun = false;
        csv_add_number(&rows, value);
        csv_end_row(&rows);
        assert_true(strtod(rows.bytes, NULL) == strtod(short_print("%.9g", value).text, NULL));
    }
    csv_rows_free(&rows);
}

static void text_stays_text(void **state)
{
    (void)state;
    csv_rows rows = {0};
    csv_add_text(&rows, "lat");
    csv_add_text(&rows, "a,\"b\"\n");
    csv_add_text(&rows, " =1+1");
    assert_rows(&rows, "lat,\"a,\"\"b\"\"\n\",\"' =1+1\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short_and_missing_ones_empty),
        cmocka_unit_test(numbers_have_the_nine_digits_of_printf),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
