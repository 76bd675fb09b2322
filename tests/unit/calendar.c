#include "base/calendar.h"
#include "support/unit.h"

static int days_between(calendar_kind calendar, date from, date to)
{
    return day_from_date(calendar, to) - day_from_date(calendar, from);
}

static void known_spans(void **state)
{
    (void)state;
    const date unix_epoch = {1970, 1, 1};
    assert_int_equal(days_between(CALENDAR_STANDARD, unix_epoch, (date){2000, 3, 1}), 11017);
    assert_int_equal(days_between(CALENDAR_PROLEPTIC, (date){1, 1, 1}, unix_epoch), 719162);
    assert_int_equal(days_between(CALENDAR_STANDARD, (date){1, 1, 1}, unix_epoch), 719164);
    assert_int_equal(days_between(CALENDAR_STANDARD, (date){1582, 10, 4}, (date){1582, 10, 15}), 1);
    assert_int_equal(days_between(CALENDAR_JULIAN, (date){1900, 2, 28}, (date){1900, 3, 1}), 2);
    assert_int_equal(days_between(CALENDAR_NOLEAP, unix_epoch, (date){1980, 1, 1}), 3650);
    assert_int_equal(days_between(CALENDAR_ALL_LEAP, unix_epoch, (date){1980, 1, 1}), 3660);
    assert_int_equal(days_between(CALENDAR_360_DAY, unix_epoch, (date){1971, 2, 30}), 419);
}

static void every_day_comes_back_from_its_date(void **state)
{
    (void)state;
    for (calendar_kind calendar = CALENDAR_STANDARD; calendar <= CALENDAR_360_DAY; calendar++) {
        for (int day = -2000; day < 800000; day++) {
            const date when = date_from_day(calendar, day);
            assert_true(date_exists(calendar, when));
            assert_int_equal(day_from_date(calendar, when), day);
        }
    }
}

static void dates_that_a_calendar_lacks(void **state)
{
    (void)state;
    assert_false(date_exists(CALENDAR_STANDARD, (date){1900, 2, 29}));
    assert_false(date_exists(CALENDAR_STANDARD, (date){1582, 10, 10}));
    assert_false(date_exists(CALENDAR_NOLEAP, (date){2000, 2, 29}));
    assert_false(date_exists(CALENDAR_360_DAY, (date){2000, 1, 31}));
    assert_false(date_exists(CALENDAR_PROLEPTIC, (date){2000, 13, 1}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_spans),
        cmocka_unit_test(every_day_comes_back_from_its_date),
        cmocka_unit_test(dates_that_a_calendar_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
