#include "storage/values.h"

#include <math.h>
#include <netcdf.h>
#include <string.h>

#include "storage/parser.h"

/* Each with its member of a stored_value, its type in C, and its name in netCDF-C. */
#define EACH_NUMERIC_TYPE(X)                                                                       \
    X(STORED_INT8, int8, int8_t, BYTE)                                                             \
    X(STORED_UINT8, uint8, uint8_t, UBYTE)                                                         \
    X(STORED_INT16, int16, int16_t, SHORT)                                                         \
    X(STORED_UINT16, uint16, uint16_t, USHORT)                                                     \
    X(STORED_INT32, int32, int32_t, INT)                                                           \
    X(STORED_UINT32, uint32, uint32_t, UINT)                                                       \
    X(STORED_INT64, int64, int64_t, INT64)                                                         \
    X(STORED_UINT64, uint64, uint64_t, UINT64)                                                     \
    X(STORED_FLOAT32, float32, float, FLOAT)                                                       \
    X(STORED_FLOAT64, float64, double, DOUBLE)

#define FACTS(kind, member, c_type, netcdf)                                                        \
    [kind] = {#member, sizeof(c_type), {.member = NC_FILL_##netcdf}, NC_##netcdf},

static const struct {
    const char *name;
    size_t bytes;
    stored_value fill;
    int netcdf_type;
} types[] = {[STORED_TEXT] = {"text", 1, {0}, NC_CHAR},
             [STORED_OTHER] = {"other", 1, {0}, NC_NAT},
             EACH_NUMERIC_TYPE(FACTS)};

size_t stored_bytes(stored_type type)
{
    return types[type].bytes;
}

const char *stored_name(stored_type type)
{
    return types[type].name;
}

stored_type type_from_netcdf(int type)
{
    stored_type found = STORED_INT8;
    while (found < STORED_OTHER && types[found].netcdf_type != type) {
        found++;
    }
    return type == NC_STRING ? STORED_TEXT : found;
}

stored_value default_fill(stored_type type)
{
    return types[type].fill;
}

double stored_as_double(stored_type type, stored_value value)
{
    double number = 0;
    stored_to_doubles(type, &value, 1, &number);
    return number;
}

double stored_default_fill(stored_type type)
{
    return stored_as_double(type, types[type].fill);
}

#define NARROW(kind, member, c_type, netcdf)                                                       \
    case kind:                                                                                     \
        return (stored_value){.member = (c_type)number};

stored_value stored_from_double(stored_type type, double number)
{
    if (type < STORED_FLOAT32) {
        const int bits = 8 * (int)stored_bytes(type);
        const bool is_signed = type % 2 == STORED_INT8 % 2;
        const double end = ldexp(1, bits - is_signed);
        if (number >= end && bits == 64) { /* as the largest of those round */
            return (stored_value){.uint64 = UINT64_MAX >> is_signed};
        }
        number = fmin(fmax(number, is_signed ? -end : 0), end - 1);
    }
    switch (type) {
        EACH_NUMERIC_TYPE(NARROW)
    default:
        return (stored_value){0};
    }
}

stored_value declared_fill(const variable *source)
{
    const attribute *fill = find_attribute(source, "_FillValue");
    if (fill && fill->type == source->type && fill->count == 1) {
        return stored_from_double(source->type, fill->numbers[0]);
    }
    return default_fill(source->type);
}

/* Backwards, so that in place no value is overwritten before it is read. */
#define WIDEN(kind, member, c_type, netcdf)                                                        \
    case kind:                                                                                     \
        for (size_t i = count; i-- > 0;) {                                                         \
            c_type value;                                                                          \
            memcpy(&value, (const char *)stored + i * sizeof value, sizeof value);                 \
            doubles[i] = (double)value;                                                            \
        }                                                                                          \
        break;

void stored_to_doubles(stored_type type, const void *stored, size_t count, double *doubles)
{
    if (type == STORED_FLOAT64 && stored == doubles) {
        return;
    }
    switch (type) {
        EACH_NUMERIC_TYPE(WIDEN)
    default:
        break;
    }
}

uint64_t shape_bytes(const size_t *shape, int rank, stored_type type)
{
    uint64_t bytes = stored_bytes(type);
    for (int axis = 0; axis < rank; axis++) {
        bytes = capped_product(bytes, shape[axis]);
    }
    return bytes;
}

void fill_values(void *values, size_t count, size_t value_bytes, stored_value fill)
{
    if (count == 0) {
        return;
    }
    const size_t bytes = count * value_bytes;
    memcpy(values, &fill, value_bytes);
    for (size_t done = value_bytes; done < bytes; done *= 2) {
        memcpy((char *)values + done, values, done < bytes - done ? done : bytes - done);
    }
}

#define SWAP(bits)                                                                                 \
    for (size_t i = 0; i < count; i++) {                                                           \
        uint##bits##_t value;                                                                      \
        memcpy(&value, (char *)values + i * sizeof value, sizeof value);                           \
        value = __builtin_bswap##bits(value);                                                      \
        memcpy((char *)values + i * sizeof value, &value, sizeof value);                           \
    }

void swap_bytes(void *values, size_t count, size_t value_bytes)
{
    if (value_bytes == 2) {
        SWAP(16)
    } else if (value_bytes == 4) {
        SWAP(32)
    } else if (value_bytes == 8) {
        SWAP(64)
    }
}

static inline void pack(scattered_values from, size_t count, size_t value_bytes,
                        uint8_t *restrict values)
{
    const uint8_t *restrict first = from.first;
    for (size_t i = 0; i < count; i++) {
        for (size_t byte = 0; byte < value_bytes; byte++) {
            values[i * value_bytes + byte] = first[i * from.value_step + byte * from.byte_step];
        }
    }
}

/* Where the size and the step are constants, compilers turn unshuffling into vector interleaves. */
static inline void pack_by_step(scattered_values from, size_t count, size_t value_bytes,
                                uint8_t *values)
{
    if (from.value_step == 1) {
        pack((scattered_values){from.first, 1, from.byte_step}, count, value_bytes, values);
    } else {
        pack(from, count, value_bytes, values);
    }
}

void pack_values(scattered_values from, size_t count, size_t value_bytes, uint8_t *values)
{
    if (from.value_step == value_bytes && (from.byte_step == 1 || value_bytes == 1)) {
        memcpy(values, from.first, count * value_bytes);
    } else if (value_bytes == 2) {
        pack_by_step(from, count, 2, values);
    } else if (value_bytes == 4) {
        pack_by_step(from, count, 4, values);
    } else if (value_bytes == 8) {
        pack_by_step(from, count, 8, values);
    } else {
        pack(from, count, 1, values);
    }
}

const char *join_strings(const char *const *strings, size_t count, arena *memory)
{
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++) {
        bytes += (strings[i] ? strlen(strings[i]) : 0) + 1;
    }
    char *text = arena_array(memory, bytes, 1);
    char *end = text;
    for (size_t i = 0; text && i < count; i++) {
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), strings[i] ? strings[i] : "");
    }
    return text;
}
