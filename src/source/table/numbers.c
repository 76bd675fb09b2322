#include "source/table/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cf/variables.h"

enum {
    MAX_NUMBER_LENGTH = 64,
    MAX_EXPONENT_DIGITS = 3
};

static const char digits[] = "0123456789";

/* Such as "e-3", if one is there. */
static long take_exponent(const char **cursor)
{
    const char *text = *cursor;
    if (*text != 'e' && *text != 'E') {
        return 0;
    }
    const char *first = text + 1 + (text[1] == '-' || text[1] == '+');
    const size_t count = strspn(first, digits);
    if (count == 0 || count > MAX_EXPONENT_DIGITS) {
        return 0;
    }
    *cursor = first + count;
    return strtol(text + 1, NULL, 10);
}

bool parse_number(const char *text, written_number *number)
{
    const char *whole = text + (*text == '-' || *text == '+');
    const int whole_count = (int)strspn(whole, digits);
    const char *mark = whole + whole_count;
    const bool has_mark = *mark == '.' || *mark == ',';
    const char *fraction = mark + has_mark;
    const int fraction_count = (int)strspn(fraction, digits);
    const char *rest = fraction + fraction_count;
    const long exponent = take_exponent(&rest);
    const temperature_scale scale = *rest == ' ' || !isascii(*rest) ? scale_of(rest) : SCALE_NONE;
    if (whole_count + fraction_count == 0 || strlen(text) > MAX_NUMBER_LENGTH ||
        (*rest && scale == SCALE_NONE)) {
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
                          fraction_count == 3 && rest == fraction + 3,
        .scale = scale,
    };
    return isfinite(number->value);
}

double number_in(const char *text)
{
    written_number number;
    return parse_number(text, &number) ? number.value : NAN;
}

bool is_number(const char *text)
{
    return !isnan(number_in(text));
}

bool means_missing(const char *text)
{
    static const char *const words[] = {"NA", "N/A", "n.a.", "<NA>", "NaN", "-NaN", "NaT", "null",
                                        "none", "missing", "MM", "ND", "n.d.", "nil", "nodata",
                                        "no data", "no_data", "\\N", "#N/A", "Inf", "-Inf", "+Inf",
                                        "Infinity", "-Infinity", "#VALUE!", "#DIV/0!", "#NUM!",
                                        "#REF!", "#NV", "#WERT!", "#VALEUR!", "-nan(ind)",
                                        /* USGS's reasons for a gap */
                                        "Eqp", "Ice", "Dis", "Ssn", "Mnt", "Fld", NULL};
    return text[strspn(text, "-*.?_")] == '\0' ||
           (!isdigit((unsigned char)*text) && is_one_of(text, words));
}
