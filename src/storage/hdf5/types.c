/* Datatypes and dataspaces, as datasets and attributes state them. */
#include "storage/hdf5/dataset.h"

enum {
    CLASS_INTEGER = 0,
    CLASS_FLOAT = 1,
    CLASS_STRING = 3,
    CLASS_VARIABLE_LENGTH = 9,
    LAST_CLASS = 11,
    IS_BIG_ENDIAN = 0x01
};

static stored_type integer_type(uint64_t flags, size_t bytes, cursor *properties)
{
    enum {
        IS_SIGNED = 0x08
    };
    const bool is_plain =
        take_number(properties, 2) == 0 && take_number(properties, 2) == 8 * bytes;
    /* Each signed type is followed by its unsigned twin. */
    for (stored_type type = STORED_INT8; is_plain && type <= STORED_INT64; type += 2) {
        if (stored_bytes(type) == bytes) {
            return flags & IS_SIGNED ? type : type + 1;
        }
    }
    return STORED_OTHER;
}

/* IEEE 754 alone. */
static stored_type float_type(uint64_t flags, size_t bytes, cursor *properties)
{
    enum {
        IMPLIED_LEADING_BIT = 0x20
    };
    if (bytes != 4 && bytes != 8) {
        return STORED_OTHER;
    }
    const uint64_t bits = 8 * bytes;
    const uint64_t mantissa_bits = bytes == 4 ? 23 : 52;
    const uint64_t exponent_bits = bits - 1 - mantissa_bits;
    const bool is_ieee =
        (flags | IS_BIG_ENDIAN) == ((bits - 1) << 8 | IMPLIED_LEADING_BIT | IS_BIG_ENDIAN) &&
        take_number(properties, 2) == 0 && take_number(properties, 2) == bits &&
        take_number(properties, 1) == mantissa_bits &&
        take_number(properties, 1) == exponent_bits && take_number(properties, 1) == 0 &&
        take_number(properties, 1) == mantissa_bits &&
        take_number(properties, 4) == ((uint64_t)1 << (exponent_bits - 1)) - 1;
    if (!is_ieee) {
        return STORED_OTHER;
    }
    return bytes == 4 ? STORED_FLOAT32 : STORED_FLOAT64;
}

/* Tells a number that is merely unusual from a corrupt one, on which netCDF-C may crash. */
static bool bits_fit(size_t bytes, cursor properties)
{
    enum {
        WIDEST_NUMBER = 16
    };
    const uint64_t first = take_number(&properties, 2);
    const uint64_t count = take_number(&properties, 2);
    return bytes <= WIDEST_NUMBER && count > 0 && first + count <= 8 * bytes;
}

seaheat_status datatype_read(parser *p, cursor body, datatype *result)
{
    enum {
        HOLDS_STRINGS = 1
    };
    const uint64_t version_and_class = take_number(&body, 1);
    const uint64_t class = version_and_class & 0x0f;
    const uint64_t flags = take_number(&body, 3);
    *result = (datatype){.type = STORED_OTHER, .bytes = take_number(&body, 4)};
    if (class <= CLASS_FLOAT && !bits_fit(result->bytes, body)) {
        return CORRUPT(p, "datatype", body.offset);
    }
    if (class == CLASS_INTEGER) {
        result->type = integer_type(flags, result->bytes, &body);
    } else if (class == CLASS_FLOAT) {
        result->type = float_type(flags, result->bytes, &body);
    } else if (class == CLASS_STRING) {
        result->type = STORED_TEXT;
    } else if (class == CLASS_VARIABLE_LENGTH) {
        result->type = (flags & 0x0f) == HOLDS_STRINGS ? STORED_TEXT : STORED_OTHER;
        result->is_in_heap = true;
    }
    result->is_swapped = stored_is_numeric(result->type) && result->bytes > 1 &&
                         (bool)(flags & IS_BIG_ENDIAN) != HOST_IS_BIG_ENDIAN;
    if (body.overran || version_and_class >> 4 == 0 || class > LAST_CLASS || result->bytes == 0 ||
        (result->is_in_heap && result->bytes != HEAP_POINTER_BYTES)) {
        return CORRUPT(p, "datatype", body.offset);
    }
    return SEAHEAT_OK;
}

seaheat_status dataspace_read(parser *p, cursor body, dataspace *result)
{
    enum {
        HAS_LIMITS = 0x01,
        HOLDS_NOTHING = 2,
        MOST_AXES = 32
    };
    const uint64_t version = take_number(&body, 1);
    const int rank = (int)take_number(&body, 1);
    const uint64_t flags = take_number(&body, 1);
    const bool is_null = take_number(&body, 1) == HOLDS_NOTHING && version == 2;
    skip_bytes(&body, version == 1 ? 4 : 0);
    if (version < 1 || version > 2 || rank > MOST_AXES || body.left < 8 * (size_t)rank) {
        return CORRUPT(p, "dataspace", body.offset);
    }
    if (rank > MAX_RANK) {
        return UNUSUAL(p, "a variable of very many dimensions");
    }
    *result = (dataspace){.rank = rank, .count = is_null ? 0 : 1};
    bool is_sound = !is_null || rank == 0;
    for (int axis = 0; axis < rank; axis++) {
        result->shape[axis] = take_number(&body, 8);
        result->count = capped_product(result->count, result->shape[axis]);
        is_sound &= result->shape[axis] <= INT64_MAX;
    }
    for (int axis = 0; axis < rank; axis++) {
        result->limits[axis] = flags & HAS_LIMITS ? take_number(&body, 8) : result->shape[axis];
        is_sound &= result->shape[axis] <= result->limits[axis];
    }
    return is_sound && !body.overran ? SEAHEAT_OK : CORRUPT(p, "dataspace", body.offset);
}
