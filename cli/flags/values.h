/* The values of flags. Where its flag was not given, each function changes nothing and returns
 * true; where the value is wrong, it says so and returns false. */
#ifndef SEAHEAT_CLI_FLAGS_VALUES_H
#define SEAHEAT_CLI_FLAGS_VALUES_H

#include "flags/arguments.h"
#include "seaheat.h"

/* Says that the flag takes `expected`, and returns false. */
bool wrong_value(const arguments *given, const char *name, const char *expected);

/* From `least` to `most` finite numbers with `separator` between them, and nothing else. Returns
 * how many there are, or 0. */
size_t parse_numbers(const char *text, char separator, size_t least, size_t most, double *numbers);

/* The same for whole numbers in decimal, at most 64 of them. */
size_t parse_integers(const char *text, char separator, size_t least, size_t most, int *integers);

bool flag_integer(const arguments *given, const char *name, int low, int high, int *value);
bool flag_number(const arguments *given, const char *name, double *value);

/* The index of the value among `choices`, which are spelt "first|second|third". */
bool flag_choice(const arguments *given, const char *name, const char *choices, int *index);

/* 1991:2020 */
bool flag_years(const arguments *given, const char *name, int *first, int *last);

/* 06-01:08-31 */
bool flag_days(const arguments *given, const char *name, seaheat_month_day *first,
               seaheat_month_day *last);

/* 2015-01-01:2016-12-31 */
bool flag_period(const arguments *given, const char *name, seaheat_date *first, seaheat_date *last);

/* 500M, 1.5G: powers of 1024. */
bool flag_bytes(const arguments *given, const char *name, uint64_t *bytes);

#endif
