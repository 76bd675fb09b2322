#include "base/units.h"

#include <ctype.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"

static const struct {
    const char *cf_name;
    const char *names[3];
    double low;
    double high;
} scales[] = {
    {"degree_C", {"c", "celsius", "centigrade"}, -5, 45},
    {"K", {"k", "kelvin", "kelvins"}, 268.15, 318.15},
    {"degree_F", {"f", "fahrenheit", "fahrenheit"}, 23, 113},
};

/* Lower-case letters and digits alone, without "degrees": "degrees_C" and "°C" both give "c". */
static short_text bare_name(const char *units)
{
    short_text letters = {""};
    size_t length = 0;
    for (const char *next = units; next && *next && length + 1 < sizeof letters.text; next++) {
        if (isascii(*next) && isalnum(*next)) {
            letters.text[length++] = (char)tolower(*next);
        }
    }
    static const char *const prefixes[] = {"degrees", "degree", "degs", "deg"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncmp(letters.text, prefixes[i], strlen(prefixes[i])) == 0) {
            return short_print("%s", letters.text + strlen(prefixes[i]));
        }
    }
    return letters;
}

static int find_scale(const char *units)
{
    const short_text bare = bare_name(units && strcmp(units, "\u2103") == 0 ? "C" : units);
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        for (size_t j = 0; j < COUNT_OF(scales[i].names); j++) {
            if (strcmp(bare.text, scales[i].names[j]) == 0) {
                return (int)i;
            }
        }
    }
    return -1;
}

const char *temperature_units(const char *text)
{
    const int scale = find_scale(text);
    return scale < 0 ? NULL : scales[scale].cf_name;
}

bool same_units(const char *left, const char *right)
{
    const int scale = find_scale(left);
    return scale >= 0 ? scale == find_scale(right)
                      : strcmp(left ? left : "", right ? right : "") == 0;
}

void plausible_range(const char *units, double *low, double *high)
{
    const int scale = find_scale(units);
    *low = scales[scale < 0 ? 0 : scale].low;
    *high = scales[scale < 0 ? 1 : scale].high;
}
