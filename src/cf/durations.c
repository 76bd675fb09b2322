/* What time units count, such as "days" or "3 hours". */
#include <math.h>

#include "base/numbers.h"
#include "base/words.h"
#include "cf/time_text.h"
#include "cf/time_units.h"

#define DAYS 864e5

/* Those of UDUNITS and cftime. */
static const struct {
    const char *name; /* also with an "s" after it */
    double milliseconds;
} units[] = {
    {"second", 1e3},
    {"sec", 1e3},
    {"s", 1e3},
    {"minute", 6e4},
    {"min", 6e4},
    {"hour", 36e5},
    {"hr", 36e5},
    {"h", 36e5},
    {"day", DAYS},
    {"d", DAYS},
    {"week", 7 * DAYS},
    {"fortnight", 14 * DAYS},
    {"common_year", 365 * DAYS},
    {"leap_year", 366 * DAYS},
    {"julian_year", 365.25 * DAYS},
    {"gregorian_year", 365.2425 * DAYS},
    {"tropical_year", 31556925974.7},
    {"sidereal_year", 31558150e3},
    {"lunar_month", 29.530589 * DAYS},
    {"sidereal_month", 27.321661 * DAYS},
    {"tropical_month", 27.321582 * DAYS},
    {"sidereal_day", 86164090},
    {"sidereal_hour", 3590170},
    {"sidereal_minute", 59836.17},
    {"sidereal_second", 997.2696},
    {"work_year", 2056 * 36e5},
    {"work_month", 2056 * 36e5 / 12},
    {"jiffy", 10},
    {"jiffie", 10},
    {"shake", 1e-5},
    {"month", NAN},
    {"year", NAN},
    {"yr", NAN},
};

/* In any case, as cftime has it, so "Ms" is a millisecond. */
static const struct {
    const char *name;
    double factor;
} prefixes[] = {
    {"", 1},     {"milli", 1e-3}, {"m", 1e-3}, {"micro", 1e-6}, {"u", 1e-6},   {"µ", 1e-6},
    {"μ", 1e-6}, {"nano", 1e-9},  {"n", 1e-9}, {"pico", 1e-12}, {"p", 1e-12},  {"centi", 1e-2},
    {"c", 1e-2}, {"deci", 1e-1},  {"d", 1e-1}, {"deka", 1e1},   {"da", 1e1},   {"hecto", 1e2},
    {"h", 1e2},  {"kilo", 1e3},   {"k", 1e3},  {"mega", 1e6},   {"giga", 1e9}, {"g", 1e9},
};

static bool is_letter(char letter)
{
    return isalpha((unsigned char)letter) || letter == '_' || (unsigned char)letter > 127;
}

/* A symbol of one letter has no plural: "ds" is a tenth of a second. */
static bool is_unit(const char *text, const char *end, const char *name)
{
    return take(&text, name) && (text == end || (name[1] && take(&text, "s") && text == end));
}

/* 0 for no unit of time, and NaN for one whose length varies. */
static double unit_length(const char *text, const char *end, calendar_kind calendar)
{
    if (calendar == CALENDAR_360_DAY && is_unit(text, end, "month")) {
        return 30 * DAYS;
    }
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const char *rest = text;
        const bool has_prefix = take(&rest, prefixes[i].name);
        for (size_t unit = 0; has_prefix && unit < COUNT_OF(units); unit++) {
            if (is_unit(rest, end, units[unit].name)) {
                return prefixes[i].factor * units[unit].milliseconds;
            }
        }
    }
    return 0;
}

static bool take_exponent(const char **cursor, const char *mark, int *exponent)
{
    const char *text = *cursor;
    if (!take(&text, mark)) {
        return false;
    }
    const bool is_negative = !take(&text, "+") && take(&text, "-");
    if (!take_number(&text, 3, exponent)) {
        return false;
    }
    *exponent *= is_negative ? -1 : 1;
    *cursor = text;
    return true;
}

/* Such as 3, 0.5, 1e3 or 10^3; 0 where there is none. */
static double take_factor(const char **cursor)
{
    const bool is_hexadecimal = strncasecmp(*cursor, "0x", 2) == 0;
    const bool is_decimal = strspn(*cursor, "0123456789.") > 0 && !is_hexadecimal;
    const double number = is_decimal ? take_decimal(cursor) : 0;
    int exponent;
    const bool is_raised =
        take_exponent(cursor, "^", &exponent) || take_exponent(cursor, "**", &exponent);
    return is_raised ? pow(number, exponent) : number;
}

duration_verdict parse_duration(const char *text, const char *end, calendar_kind calendar,
                                double *milliseconds)
{
    int unit_count = 0;
    *milliseconds = 1;
    /* Brackets change nothing, unless they hold a divisor. */
    while ((text += strspn(text, " \t()*")) < end) {
        if (take(&text, "/") || take(&text, "per ")) {
            take_spaces(&text);
            *milliseconds /= take_factor(&text);
        } else if (is_letter(*text)) {
            const char *name = text;
            while (is_letter(*text)) {
                text++;
            }
            *milliseconds *= unit_length(name, text, calendar);
            unit_count++;
        } else {
            *milliseconds *= take_factor(&text);
            take(&text, "-"); /* as in "3-hours" */
        }
        if (*milliseconds == 0 || isinf(*milliseconds)) {
            return DURATION_UNKNOWN;
        }
        if (isnan(*milliseconds)) {
            return DURATION_VARIES;
        }
    }
    return unit_count == 1 ? DURATION_KNOWN : DURATION_UNKNOWN;
}
