#include "storage/values.h"

#include <netcdf.h>
#include <string.h>

#include "storage/parser.h"

static const struct {
    const char *name;
    size_t bytes;
    stored_value fill;
} types[] = {
    [STORED_INT8] = {"int8", 1, {.int8 = NC_FILL_BYTE}},
    [STORED_UINT8] = {"uint8", 1, {.uint8 = NC_FILL_UBYTE}},
    [STORED_INT16] = {"int16", 2, {.int16 = NC_FILL_SHORT}},
    [STORED_UINT16] = {"uint16", 2, {.uint16 = NC_FILL_USHORT}},
    [STORED_INT32] = {"int32", 4, {.int32 = NC_FILL_INT}},
    [STORED_UINT32] = {"uint32", 4, {.uint32 = NC_FILL_UINT}},
    [STORED_INT64] = {"int64", 8, {.int64 = NC_FILL_INT64}},
    [STORED_UINT64] = {"uint64", 8, {.uint64 = NC_FILL_UINT64}},
    [STORED_FLOAT32] = {"float32", 4, {.float32 = NC_FILL_FLOAT}},
    [STORED_FLOAT64] = {"float64", 8, {.float64 = NC_FILL_DOUBLE}},
    [STORED_TEXT] = {"text", 1, {0}},
    [STORED_OTHER] = {"other", 1, {0}},
};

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
    static const stored_type atomic[] = {
        [NC_BYTE] = STORED_INT8,      [NC_UBYTE] = STORED_UINT8,   [NC_SHORT] = STORED_INT16,
        [NC_USHORT] = STORED_UINT16,  [NC_INT] = STORED_INT32,     [NC_UINT] = STORED_UINT32,
        [NC_INT64] = STORED_INT64,    [NC_UINT64] = STORED_UINT64, [NC_FLOAT] = STORED_FLOAT32,
        [NC_DOUBLE] = STORED_FLOAT64, [NC_CHAR] = STORED_TEXT,     [NC_STRING] = STORED_TEXT,
    };
    return type >= NC_BYTE && type <= NC_STRING ? atomic[type] : STORED_OTHER;
}

stored_value default_fill(stored_type type)
{
    return types[type].fill;
}

double stored_default_fill(stored_type type)
{
    double fill = 0;
    stored_to_doubles(type, &types[type].fill, 1, &fill);
    return fill;
}

/* `number` came from a value of this type. Only the largest 64-bit integers round out of range. */
static stored_value from_double(stored_type type, double number)
{
    switch (type) {
    case STORED_INT8:
        return (stored_value){.int8 = (int8_t)number};
    case STORED_UINT8:
        return (stored_value){.uint8 = (uint8_t)number};
    case STORED_INT16:
        return (stored_value){.int16 = (int16_t)number};
    case STORED_UINT16:
        return (stored_value){.uint16 = (uint16_t)number};
    case STORED_INT32:
        return (stored_value){.int32 = (int32_t)number};
    case STORED_UINT32:
        return (stored_value){.uint32 = (uint32_t)number};
    case STORED_INT64:
        return (stored_value){.int64 = number < 0x1p63 ? (int64_t)number : INT64_MAX};
    case STORED_UINT64:
        return (stored_value){.uint64 = number < 0x1p64 ? (uint64_t)number : UINT64_MAX};
    case STORED_FLOAT32:
        return (stored_value){.float32 = (float)number};
    default:
        return (stored_value){.float64 = number};
    }
}

stored_value declared_fill(const variable *source)
{
    const attribute *fill = find_attribute(source, "_FillValue");
    if (fill && fill->type == source->type && fill->count == 1) {
        return from_double(source->type, fill->numbers[0]);
    }
    return default_fill(source->type);
}

/* Backwards, so that in place no value is overwritten before it is read. */
#define WIDEN(value_type)                                                                          \
    for (size_t i = count; i-- > 0;) {                                                             \
        value_type value;                                                                          \
        memcpy(&value, (const char *)stored + i * sizeof value, sizeof value);                     \
        doubles[i] = (double)value;                                                                \
    }

void stored_to_doubles(stored_type type, const void *stored, size_t count, double *doubles)
{
    switch (type) {
    case STORED_INT8:
        WIDEN(int8_t)
        break;
    case STORED_UINT8:
        WIDEN(uint8_t)
        break;
    case STORED_INT16:
        WIDEN(int16_t)
        break;
    case STORED_UINT16:
        WIDEN(uint16_t)
        break;
    case STORED_INT32:
        WIDEN(int32_t)
        break;
    case STORED_UINT32:
        WIDEN(uint32_t)
        break;
    case STORED_INT64:
        WIDEN(int64_t)
        break;
    case STORED_UINT64:
        WIDEN(uint64_t)
        break;
    case STORED_FLOAT32:
        WIDEN(float)
        break;
    case STORED_FLOAT64:
        memmove(doubles, stored, count * sizeof *doubles);
        break;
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

const double *copy_numbers(stored_type type, const void *stored, size_t count, bool is_swapped,
                           arena *memory)
{
    double *numbers = arena_array(memory, count, sizeof *numbers);
    if (numbers && count > 0) {
        memcpy(numbers, stored, count * stored_bytes(type));
        if (is_swapped) {
            swap_bytes(numbers, count, stored_bytes(type));
        }
        stored_to_doubles(type, numbers, count, numbers);
    }
    return numbers;
}
