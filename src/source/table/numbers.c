#include "source/table/numbers.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/words.h"
#include "cf/variables.h"

enum {
    MAX_NUMBER_LENGTH = 64,
    MAX_EXPONENT_DIGITS = 3
};

/* Of one such as "e-3", or 0. */
static size_t exponent_length(const char *text)
{
    if (*text != 'e' && *text != 'E') {
        return 0;
    }
    const size_t opening = 1 + (text[1] == '-' || text[1] == '+');
    const size_t count = count_digits(text + opening);
    return count > 0 && count <= MAX_EXPONENT_DIGITS ? opening + count : 0;
}

bool parse_number(const char *text, written_number *number)
{
    const char *whole = text + (*text == '-' || *text == '+');
    const size_t whole_count = count_digits(whole);
    const char *mark = whole + whole_count;
    const bool has_mark = *mark == '.' || *mark == ',';
    const char *fraction = mark + has_mark;
    const size_t fraction_count = count_digits(fraction);
    const char *rest = fraction + fraction_count;
    rest += exponent_length(rest);
    const temperature_scale scale = *rest == ' ' || !isascii(*rest) ? scale_of(rest) : SCALE_NONE;
    if (whole_count + fraction_count == 0 || strlen(text) > MAX_NUMBER_LENGTH ||
        (*rest && scale == SCALE_NONE)) {
        return false;
    }
    char pointed[MAX_NUMBER_LENGTH + 1] = "";
    memcpy(pointed, text, (size_t)(rest - text));
    if (has_mark) {
        pointed[mark - text] = '.';
    }
    *number = (written_number){
        .value = take_decimal(&(const char *){pointed}),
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
