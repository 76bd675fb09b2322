#include "flags/values.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "console.h"

bool wrong_value(const arguments *given, const char *name, const char *expected)
{
    complain("--%s takes %s, not \"%s\"", name, expected, flag_text(given, name));
    return false;
}

size_t parse_numbers(const char *text, char separator, size_t least, size_t most, double *numbers)
{
    for (size_t count = 1; count <= most; count++) {
        char *end;
        numbers[count - 1] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count - 1])) {
            return 0;
        }
        if (*end != separator || *end == '\0') {
            return *end == '\0' && count >= least ? count : 0;
        }
        text = end + 1;
    }
    return 0;
}

size_t parse_integers(const char *text, char separator, size_t least, size_t most, int *integers)
{
    double numbers[64];
    const size_t count = parse_numbers(text, separator, least, most, numbers);
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] != floor(numbers[i]) || fabs(numbers[i]) > INT_MAX) {
            return 0;
        }
        integers[i] = (int)numbers[i];
    }
    return count;
}

bool flag_integer(const arguments *given, const char *name, int low, int high, int *value)
{
    const char *text = flag_text(given, name);
    if (!text || (parse_integers(text, '\0', 1, 1, value) && *value >= low && *value <= high)) {
        return true;
    }
    char expected[64];
    snprintf(expected, sizeof expected,
             high == INT_MAX ? "a whole number from %d up" : "a whole number from %d to %d", low,
             high);
    return wrong_value(given, name, expected);
}

bool flag_number(const arguments *given, const char *name, double *value)
{
    const char *text = flag_text(given, name);
    return !text || parse_numbers(text, '\0', 1, 1, value) || wrong_value(given, name, "a number");
}

bool flag_choice(const arguments *given, const char *name, const char *choices, int *index)
{
    const char *text = flag_text(given, name);
    if (!text) {
        return true;
    }
    const char *choice = choices;
    for (int i = 0; *choice; i++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncmp(text, choice, length) == 0) {
            *index = i;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return wrong_value(given, name, choices);
}

bool flag_years(const arguments *given, const char *name, int *first, int *last)
{
    const char *text = flag_text(given, name);
    int years[2];
    if (!text) {
        return true;
    }
    if (!parse_integers(text, ':', 2, 2, years) || years[0] > years[1]) {
        return wrong_value(given, name, "a first and a last year, such as 1991:2020");
    }
    *first = years[0];
    *last = years[1];
    return true;
}

bool flag_days(const arguments *given, const char *name, seaheat_month_day *first,
               seaheat_month_day *last)
{
    const char *text = flag_text(given, name);
    int length = 0;
    if (!text || (sscanf(text, "%2d-%2d:%2d-%2d%n", &first->month, &first->day, &last->month,
                         &last->day, &length) == 4 &&
                  text[length] == '\0')) {
        return true;
    }
    return wrong_value(given, name, "a first and a last day as MM-DD, such as 06-01:08-31");
}

bool flag_period(const arguments *given, const char *name, seaheat_date *first, seaheat_date *last)
{
    const char *text = flag_text(given, name);
    int length = 0;
    if (!text || (sscanf(text, "%6d-%2d-%2d:%6d-%2d-%2d%n", &first->year, &first->month,
                         &first->day, &last->year, &last->month, &last->day, &length) == 6 &&
                  text[length] == '\0')) {
        return true;
    }
    return wrong_value(given, name, "a first and a last date, such as 2015-01-01:2016-12-31");
}

bool flag_bytes(const arguments *given, const char *name, uint64_t *bytes)
{
    static const char units[] = "KMGT";
    const char *text = flag_text(given, name);
    if (!text) {
        return true;
    }
    char *end;
    double amount = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        amount = ldexp(amount, 10 * (int)(unit - units + 1));
        end++;
    }
    const bool ends_well = !*end || strcasecmp(end, "B") == 0 || strcasecmp(end, "iB") == 0;
    if (!ends_well || !(amount >= 1 && amount < 0x1p62)) {
        return wrong_value(given, name, "a size such as 500M or 2G");
    }
    *bytes = (uint64_t)amount;
    return true;
}
