#include "archive/rules.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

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
    value_rules *rules;
    const char *faulty;
} reading;

/* NULL unless the attribute exists and has from `least` to `most` numbers. */
static const attribute *numbers_of(reading *in, const char *name, size_t least, size_t most)
{
    const attribute *found = find_attribute(in->source, name);
    if (found && (!stored_is_numeric(found->type) || found->count < least || found->count > most)) {
        in->faulty = name;
        return NULL;
    }
    return found;
}

/* With _Unsigned, numbers of the variable's own signed type are unsigned too. */
static double as_stored(const reading *in, stored_type type, double number)
{
    const bool wraps = type == in->source->type && type != in->rules->type && number < 0;
    return wraps ? number + type_limits[in->rules->type].high + 1 : number;
}

static double in_own_type(stored_type type, double number)
{
    return type == STORED_FLOAT32 && fabs(number) < 0x1.ffffffp127 ? (float)number : number;
}

static void narrow_range(reading *in, const char *name, int low_index, int high_index)
{
    const size_t count = high_index == 1 ? 2 : 1;
    const attribute *range = numbers_of(in, name, count, count);
    value_rules *rules = in->rules;
    if (range && low_index >= 0) {
        const double low = as_stored(in, range->type, range->numbers[low_index]);
        rules->low =
            fmax(rules->low, is_integer(rules->type) ? ceil(low) : in_own_type(rules->type, low));
    }
    if (range && high_index >= 0) {
        const double high = as_stored(in, range->type, range->numbers[high_index]);
        rules->high = fmin(rules->high,
                           is_integer(rules->type) ? floor(high) : in_own_type(rules->type, high));
    }
    if (rules->low > rules->high && !in->faulty) {
        in->faulty = name;
    }
}

bool add_marker(value_rules *rules, double marker)
{
    marker = in_own_type(rules->type, marker);
    if (!(marker >= type_limits[rules->type].low && marker <= type_limits[rules->type].high) ||
        (is_integer(rules->type) && marker != floor(marker))) {
        return false;
    }
    int place = 0;
    while (place < rules->marker_count && rules->markers[place] < marker) {
        place++;
    }
    const bool is_known = place < rules->marker_count && rules->markers[place] == marker;
    if (!is_known && marker >= rules->low && marker <= rules->high) {
        memmove(&rules->markers[place + 1], &rules->markers[place],
                (size_t)(rules->marker_count++ - place) * sizeof marker);
        rules->markers[place] = marker;
    }
    return true;
}

static void read_markers(reading *in)
{
    const stored_type type = in->source->type;
    const attribute *fill = numbers_of(in, "_FillValue", 1, 1);
    if (fill) {
        add_marker(in->rules, as_stored(in, fill->type, fill->numbers[0]));
    } else if (stored_bytes(type) > 1) {
        add_marker(in->rules, as_stored(in, type, stored_default_fill(type)));
    }
    const attribute *missing =
        numbers_of(in, "missing_value", 0, MAX_MARKERS - SEAHEAT_MAX_MISSING_VALUES - 1);
    for (size_t i = 0; missing && i < missing->count; i++) {
        add_marker(in->rules, as_stored(in, missing->type, missing->numbers[i]));
    }
}

static double packing_number(reading *in, const char *name, double neutral)
{
    const attribute *found = numbers_of(in, name, 1, 1);
    const double number = found ? found->numbers[0] : neutral;
    if (!isfinite(number) || (number == 0 && neutral != 0)) {
        in->faulty = name;
    }
    return number;
}

static stored_type type_with_sign(const variable *source)
{
    const char *is_unsigned = attribute_text(source, "_Unsigned");
    const bool is_signed = is_integer(source->type) && type_limits[source->type].low < 0;
    /* Each unsigned type follows its signed one. */
    return source->type + (is_signed && is_unsigned && strcasecmp(is_unsigned, "true") == 0);
}

static seaheat_status read_attributes(const header *contents, const variable *source,
                                      bool with_range, value_rules *rules, seaheat_error *error)
{
    const stored_type type = type_with_sign(source);
    *rules =
        (value_rules){.type = type, .low = type_limits[type].low, .high = type_limits[type].high};
    reading in = {.source = source, .rules = rules};
    rules->scale = packing_number(&in, "scale_factor", 1);
    rules->offset = packing_number(&in, "add_offset", 0);
    if (with_range) {
        narrow_range(&in, "valid_range", 0, 1);
        narrow_range(&in, "valid_min", 0, -1);
        narrow_range(&in, "valid_max", -1, 0);
    }
    read_markers(&in);
    if (in.faulty) {
        const bool is_text = attribute_text(source, in.faulty);
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: the attribute %s of \"%s\" %s; correct it",
                    file_path(contents->file), in.faulty, source->name,
                    is_text ? "is text, not a number" : "has a value that cannot be meant");
    }
    return SEAHEAT_OK;
}

seaheat_status read_rules(const header *contents, const variable *source, value_rules *rules,
                          seaheat_error *error)
{
    return read_attributes(contents, source, true, rules, error);
}

seaheat_status read_coordinate_rules(const header *contents, const variable *source,
                                     value_rules *rules, seaheat_error *error)
{
    return read_attributes(contents, source, false, rules, error);
}

bool range_looks_unpacked(const variable *source, const value_rules *rules)
{
    static const char *const names[] = {"valid_range", "valid_min", "valid_max"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const attribute *range = find_attribute(source, names[i]);
        if (range && !is_integer(range->type)) {
            return is_integer(rules->type) && is_packed(rules);
        }
    }
    return false;
}

void mark_missing(const value_rules *rules, double *values, size_t count)
{
    const double low = rules->low;
    const double high = rules->high;
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] >= low && values[i] <= high ? values[i] : NAN;
    }
    for (int which = 0; which < rules->marker_count; which++) {
        const double marker = rules->markers[which];
        for (size_t i = 0; i < count; i++) {
            values[i] = values[i] == marker ? NAN : values[i];
        }
    }
}

void unpack_values(const value_rules *rules, double *values, size_t count)
{
    const double scale = rules->scale;
    const double offset = rules->offset;
    for (size_t i = 0; is_packed(rules) && i < count; i++) {
        values[i] = values[i] * scale + offset;
    }
}
