#include "base/units.h"

#include <ctype.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"

static const struct {
    const char *cf_name;
    const char *names[6];
    double freezing; /* of fresh water */
    double per_kelvin;
} scales[] = {
    [SCALE_CELSIUS] = {"degree_C", {"c", "celsius", "centigrade", "celcius", "oc", "cel"}, 0, 1},
    [SCALE_KELVIN] = {"K", {"k", "kelvin", "kelvins"}, 273.15, 1},
    [SCALE_FAHRENHEIT] = {"degree_F", {"f", "fahrenheit", "farenheit", "of"}, 32, 1.8},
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

temperature_scale scale_of(const char *units)
{
    const short_text bare = bare_name(same_name(units, "\u2103")   ? "C"
                                      : same_name(units, "\u2109") ? "F"
                                                                   : units);
    for (temperature_scale scale = SCALE_CELSIUS; scale < COUNT_OF(scales); scale++) {
        for (size_t i = 0; i < COUNT_OF(scales[scale].names) && scales[scale].names[i]; i++) {
            if (strcmp(bare.text, scales[scale].names[i]) == 0) {
                return scale;
            }
        }
    }
    return SCALE_NONE;
}

const char *scale_name(temperature_scale scale)
{
    return scales[scale].cf_name;
}

bool same_units(const char *left, const char *right)
{
    const temperature_scale scale = scale_of(left);
    return scale != SCALE_NONE ? scale == scale_of(right)
                               : strcmp(left ? left : "", right ? right : "") == 0;
}

static bool differ(temperature_scale from, temperature_scale to)
{
    return from != to && from != SCALE_NONE && to != SCALE_NONE;
}

double convert_difference(double difference, temperature_scale from, temperature_scale to)
{
    return differ(from, to) ? difference / scales[from].per_kelvin * scales[to].per_kelvin
                            : difference;
}

double convert_temperature(double value, temperature_scale from, temperature_scale to)
{
    return differ(from, to)
               ? convert_difference(value - scales[from].freezing, from, to) + scales[to].freezing
               : value;
}

bool changes_values(unit_change how)
{
    return differ(how.from, how.to);
}

void convert_values(unit_change how, double *values, size_t count)
{
    for (size_t i = 0; changes_values(how) && i < count; i++) {
        values[i] = how.is_difference ? convert_difference(values[i], how.from, how.to)
                                      : convert_temperature(values[i], how.from, how.to);
    }
}
