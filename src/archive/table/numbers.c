#include "archive/table/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "archive/variables.h"

enum {
    MAX_NUMBER_LENGTH = 64,
    MAX_EXPONENT_DIGITS = 3
};

static const char digits[] = "0123456789";

/* Of what follows the digits: nothing, or such as "e-3". */
static bool parse_exponent(const char *text, long *exponent)
{
    *exponent = 0;
    if (*text != 'e' && *text != 'E') {
        return *text == '\0';
    }
    const char *first = text + 1 + (text[1] == '-' || text[1] == '+');
    const size_t count = strspn(first, digits);
    *exponent = strtol(text + 1, NULL, 10);
    return count > 0 && count <= MAX_EXPONENT_DIGITS && first[count] == '\0';
}

bool parse_number(const char *text, written_number *number)
{
    const char *whole = text + (*text == '-' || *text == '+');
    const int whole_count = (int)strspn(whole, digits);
    const char *mark = whole + whole_count;
    const bool has_mark = *mark == '.' || *mark == ',';
    const char *fraction = mark + has_mark;
    const int fraction_count = (int)strspn(fraction, digits);
    long exponent;
    if (whole_count + fraction_count == 0 || strlen(text) > MAX_NUMBER_LENGTH ||
        !parse_exponent(fraction + fraction_count, &exponent)) {
        return false;
    }
    /* Without a decimal mark, strtod reads the same in every locale. */
    char unmarked[2 * MAX_NUMBER_LENGTH];
    snprintf(unmarked, sizeof unmarked, "%.*s%.*se%ld", (int)(mark - text), text, fraction_count,
             fraction, exponent - fraction_count);
    *number = (written_number){
        .value = strtod(unmarked, NULL),
        .mark = (char)(has_mark ? *mark : '\0'),
        .may_be_grouped = whole_count >= 1 && whole_count <= 3 && *whole != '0' &&
                          fraction_count == 3 && fraction[3] == '\0',
    };
    return isfinite(number->value);
}

bool is_number(const char *text)
{
    written_number number;
    return parse_number(text, &number);
}

bool means_missing(const char *text)
{
    static const char *const words[] = {"",     "NA",   "N/A",      "#N/A",      "<NA>", "NaN",
                                        "-NaN", "null", "none",     "missing",   "-",    "--",
                                        "Inf",  "-Inf", "Infinity", "-Infinity", NULL};
    return is_one_of(text, words);
}
