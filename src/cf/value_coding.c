#include "cf/value_coding.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

#include "base/words.h"

static const struct {
    double low;
    double high;
} type_limits[] = {
    [STORED_INT8] = {INT8_MIN, INT8_MAX},    [STORED_UINT8] = {0, UINT8_MAX},
    [STORED_INT16] = {INT16_MIN, INT16_MAX}, [STORED_UINT16] = {0, UINT16_MAX},
    [STORED_INT32] = {INT32_MIN, INT32_MAX}, [STORED_UINT32] = {0, UINT32_MAX},
    [STORED_INT64] = {-0x1p63, 0x1p63},      [STORED_UINT64] = {0, 0x1p64},
    [STORED_FLOAT32] = {-FLT_MAX, FLT_MAX},  [STORED_FLOAT64] = {-DBL_MAX, DBL_MAX},
};

/* One variable's attributes, with the first that could not be used. */
typedef struct {
    const variable *source;
    value_coding *coding;
    const char *faulty;
} reading;

/* One end of the valid range. */
typedef struct {
    const attribute *given; /* NULL where there is none */
    double number;
} bound;

static int numbers_in_text(const char *text, double *numbers, int most)
{
    int count = 0;
    while (*(text += strspn(text, " \t,;[]"))) {
        const char *start = text;
        const double number = take_decimal(&text);
        if (text == start || count == most) {
            return -1;
        }
        numbers[count++] = number;
        text += strspn(text, "fFsSbB"); /* as ncdump marks their type */
    }
    return count;
}

int attribute_numbers(const variable *owner, const char *name, double *numbers, int most)
{
    const attribute *found = find_attribute(owner, name);
    if (!found) {
        return 0;
    }
    if (found->type == STORED_TEXT) {
        return numbers_in_text(found->text, numbers, most);
    }
    if (!stored_is_numeric(found->type) || found->count > (size_t)most) {
        return -1;
    }
    for (size_t i = 0; i < found->count; i++) {
        numbers[i] = found->numbers[i];
    }
    return (int)found->count;
}

/* NULL unless the attribute exists and has so many numbers. */
static const attribute *numbers_of(reading *in, const char *name, double *numbers, int count)
{
    const attribute *found = find_attribute(in->source, name);
    if (found && attribute_numbers(in->source, name, numbers, count) != count) {
        in->faulty = name;
        return NULL;
    }
    return found;
}

/* In an unsigned variable, numbers of the signed type that the file gives it are unsigned too. */
static double as_stored(const reading *in, stored_type type, double number)
{
    const bool is_own = type == in->source->type || type == STORED_TEXT;
    const bool wraps = is_own && in->source->type != in->coding->type && number < 0;
    return wraps ? number + type_limits[in->coding->type].high + 1 : number;
}

static double in_own_type(stored_type type, double number)
{
    return type == STORED_FLOAT32 && fabs(number) < 0x1.ffffffp127 ? (float)number : number;
}

static bool add_stored_marker(value_coding *coding, double marker)
{
    marker = in_own_type(coding->type, marker);
    if (!(marker >= type_limits[coding->type].low && marker <= type_limits[coding->type].high) ||
        (is_integer(coding->type) && marker != floor(marker))) {
        return false;
    }
    int place = 0;
    while (place < coding->marker_count && coding->markers[place] < marker) {
        place++;
    }
    const bool is_known = place < coding->marker_count && coding->markers[place] == marker;
    if (!is_known && marker >= coding->low && marker <= coding->high) {
        memmove(&coding->markers[place + 1], &coding->markers[place],
                (size_t)(coding->marker_count++ - place) * sizeof marker);
        coding->markers[place] = marker;
    }
    return true;
}

bool add_marker(value_coding *coding, double marker)
{
    const double packed = (marker - coding->offset) / coding->scale;
    return add_stored_marker(coding, marker) ||
           (fabs(packed - round(packed)) < 0.05 && add_stored_marker(coding, round(packed)));
}

static void read_markers(reading *in)
{
    const stored_type type = in->source->type;
    double numbers[MAX_MARKERS - SEAHEAT_MAX_MISSING_VALUES - 1];
    const attribute *fill = numbers_of(in, "_FillValue", numbers, 1);
    if (fill) {
        add_stored_marker(in->coding, as_stored(in, fill->type, numbers[0]));
    } else if (stored_bytes(type) > 1) {
        add_stored_marker(in->coding, as_stored(in, type, stored_default_fill(type)));
    }
    const int count = attribute_numbers(in->source, "missing_value", numbers, COUNT_OF(numbers));
    const char *text = attribute_text(in->source, "missing_value");
    /* A word such as "none" marks nothing. */
    if (count < 0 && (!text || strpbrk(text, "0123456789"))) {
        in->faulty = "missing_value";
    }
    for (int i = 0; i < count; i++) {
        const stored_type given = find_attribute(in->source, "missing_value")->type;
        add_stored_marker(in->coding, as_stored(in, given, numbers[i]));
    }
}

static double packing_number(reading *in, const char *name, double neutral)
{
    double number = neutral;
    numbers_of(in, name, &number, 1);
    if (!isfinite(number) || (number == 0 && neutral != 0)) {
        in->faulty = name;
    }
    return number;
}

static bool has_unsigned_twin(stored_type type)
{
    return is_integer(type) && type_limits[type].low < 0;
}

static void use_type(value_coding *coding, stored_type type)
{
    coding->type = type;
    coding->low = type_limits[type].low;
    coding->high = type_limits[type].high;
}

static reading read_packing(const variable *source, value_coding *coding)
{
    const char *sign = attribute_text(source, "_Unsigned");
    const bool is_unsigned = sign && strcasecmp(sign, "true") == 0;
    reading in = {.source = source, .coding = coding};
    *coding = (value_coding){0};
    /* Each unsigned type follows its signed one. */
    use_type(coding, source->type + (is_unsigned && has_unsigned_twin(source->type)));
    coding->scale = packing_number(&in, "scale_factor", 1);
    coding->offset = packing_number(&in, "add_offset", 0);
    return in;
}

/* Of valid_range, and then valid_min and valid_max: the low end, and the high one. */
static void read_bounds(reading *in, bound ranges[2][2])
{
    double numbers[2] = {-INFINITY, INFINITY};
    const attribute *both = numbers_of(in, "valid_range", numbers, 2);
    for (int end = 0; end < 2; end++) {
        ranges[0][end] = (bound){both, numbers[end]};
        bound *own = &ranges[1][end];
        own->number = end == 0 ? -INFINITY : INFINITY;
        own->given = numbers_of(in, end == 0 ? "valid_min" : "valid_max", &own->number, 1);
    }
}

static bool is_floating(const attribute *given)
{
    return given->type == STORED_TEXT ? strpbrk(given->text, ".eE") != NULL
                                      : !is_integer(given->type);
}

/* Whole numbers such as -3 and 40, which as hundredths would leave a sliver of the sea. */
static bool is_in_degrees(const value_coding *coding, const bound range[2], temperature_scale scale)
{
    if (scale == SCALE_NONE) {
        scale = range[1].number > 200 ? SCALE_KELVIN : SCALE_CELSIUS;
    }
    const double low = convert_temperature(range[0].number, scale, SCALE_CELSIUS);
    const double high = convert_temperature(range[1].number, scale, SCALE_CELSIUS);
    return stored_bytes(coding->type) > 1 && fabs(coding->scale) <= 0.05 && high >= 25 &&
           high <= 100 && (!range[0].given || (low >= -100 && low <= 20));
}

/* Such as 0.0 to 255.0, which as degrees would be no limit to water. */
static bool is_in_unsigned_bytes(const value_coding *coding, const bound range[2])
{
    return stored_bytes(coding->type) == 1 && range[1].number > INT8_MAX &&
           range[1].number <= UINT8_MAX && (!range[0].given || range[0].number >= 0);
}

static double packed_bound(const value_coding *coding, double number)
{
    const double stored = (number - coding->offset) / coding->scale;
    /* As floats, neither the bound nor the packing is quite what was typed. */
    return fabs(stored - round(stored)) < 0.05 ? round(stored) : stored;
}

/* The netCDF guide's way to say unsigned: a range that only fits then. */
static void heed_sign(const reading *in, const bound range[2])
{
    const stored_type type = in->coding->type;
    if (!has_unsigned_twin(type) || attribute_text(in->source, "_Unsigned") || !range[1].given) {
        return;
    }
    const double high = range[1].number;
    const bool has_wrapped = range[1].given->type == type && high < 0 && range[0].number >= 0;
    const bool is_beyond = high > type_limits[type].high && high <= type_limits[type + 1].high &&
                           (!range[0].given || range[0].number >= 0);
    if (has_wrapped || is_beyond) {
        use_type(in->coding, type + 1);
    }
}

static void narrow_by(reading *in, bound end, bool is_low, bool is_unpacked)
{
    value_coding *coding = in->coding;
    double stored = as_stored(in, end.given->type, end.number);
    if (is_unpacked) {
        stored = packed_bound(coding, end.number);
        is_low ^= coding->scale < 0;
    } else if (coding->type == STORED_FLOAT64 && end.given->type == STORED_FLOAT32) {
        /* The float -1.8 lies above the double -1.8. */
        stored *= 1 + ((stored < 0) == is_low ? FLT_EPSILON : -FLT_EPSILON) / 2.0;
    }
    stored = !is_integer(coding->type) ? in_own_type(coding->type, stored)
             : is_low                  ? ceil(stored)
                                       : floor(stored);
    if (is_low) {
        coding->low = fmax(coding->low, stored);
    } else {
        coding->high = fmin(coding->high, stored);
    }
    coding->has_range = true;
}

static void read_range(reading *in, const temperature_scale *water)
{
    bound ranges[2][2];
    bool is_unpacked[2][2];
    read_bounds(in, ranges);
    const bool can_be_unpacked = is_integer(in->coding->type) && is_packed(in->coding);
    for (int i = 0; i < 2; i++) {
        const bool has_degrees = water && is_in_degrees(in->coding, ranges[i], *water);
        const bool has_bytes =
            water && *water != SCALE_FAHRENHEIT && is_in_unsigned_bytes(in->coding, ranges[i]);
        bound stored[2] = {ranges[i][0], ranges[i][1]};
        for (int end = 0; end < 2; end++) {
            const attribute *given = ranges[i][end].given;
            is_unpacked[i][end] =
                can_be_unpacked && given && !has_bytes && (has_degrees || is_floating(given));
            if (is_unpacked[i][end]) {
                stored[end].number = packed_bound(in->coding, stored[end].number);
            }
        }
        /* In degrees, only a range with both ends shows where the bytes begin. */
        if (!is_unpacked[i][1] || (stored[0].given && is_in_unsigned_bytes(in->coding, stored))) {
            heed_sign(in, stored);
        }
    }
    for (int i = 0; i < 2; i++) {
        for (int end = 0; end < 2; end++) {
            if (ranges[i][end].given) {
                narrow_by(in, ranges[i][end], end == 0, is_unpacked[i][end]);
            }
        }
    }
}

static seaheat_status finish_reading(const header *contents, reading *in, seaheat_error *error)
{
    const char *path = file_path(contents->file);
    read_markers(in);
    if (in->faulty) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: the attribute %s of \"%s\" %s; correct it",
                    path, in->faulty, in->source->name,
                    attribute_text(in->source, in->faulty) ? "is text, not a number"
                                                           : "has a value that cannot be meant");
    }
    return in->coding->low > in->coding->high
               ? refuse_range(path, in->source->name, in->coding, error)
               : SEAHEAT_OK;
}

seaheat_status read_coding(const header *contents, const variable *source, value_coding *coding,
                           seaheat_error *error)
{
    reading in = read_packing(source, coding);
    read_range(&in, NULL);
    return finish_reading(contents, &in, error);
}

seaheat_status read_coordinate_coding(const header *contents, const variable *source,
                                      value_coding *coding, seaheat_error *error)
{
    reading in = read_packing(source, coding);
    return finish_reading(contents, &in, error);
}

value_range unpacked_range(const value_coding *coding)
{
    const double one = coding->low * coding->scale + coding->offset;
    const double other = coding->high * coding->scale + coding->offset;
    return coding->scale > 0 ? (value_range){one, other} : (value_range){other, one};
}

seaheat_status read_water_coding(const header *contents, const variable *source,
                                 temperature_scale scale, value_coding *coding,
                                 seaheat_error *error)
{
    reading in = read_packing(source, coding);
    read_range(&in, &scale);
    TRY(finish_reading(contents, &in, error));
    const value_range valid = unpacked_range(coding);
    const value_range possible = water_range(scale);
    const bool leaves_none = valid.high < possible.low || valid.low > possible.high;
    return coding->has_range && scale != SCALE_NONE && leaves_none
               ? refuse_range(file_path(contents->file), source->name, coding, error)
               : SEAHEAT_OK;
}

seaheat_status refuse_range(const char *path, const char *name, const value_coding *coding,
                            seaheat_error *error)
{
    const value_range valid = unpacked_range(coding);
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: the valid range of \"%s\", from %g to %g%s, leaves it no value; correct or "
                "remove its valid_range, valid_min and valid_max",
                path, name, valid.low, valid.high, is_packed(coding) ? " when unpacked" : "");
}
