/* Stored values in memory: their types, fills and byte order. Private to this folder. */
#ifndef SEAHEAT_STORAGE_VALUES_H
#define SEAHEAT_STORAGE_VALUES_H

#include "storage/header.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* One value of any numeric type, in native byte order. */
typedef union {
    int8_t int8;
    uint8_t uint8;
    int16_t int16;
    uint16_t uint16;
    int32_t int32;
    uint32_t uint32;
    int64_t int64;
    uint64_t uint64;
    float float32;
    double float64;
} stored_value;

stored_type type_from_netcdf(int type);
stored_value default_fill(stored_type type);

/* The variable's _FillValue, or else the default. */
stored_value declared_fill(const variable *source);

/* The nearest that the type has. */
stored_value stored_from_double(stored_type type, double number);
double stored_as_double(stored_type type, stored_value value);

/* Stops at UINT64_MAX. */
uint64_t shape_bytes(const size_t *shape, int rank, stored_type type);

void fill_values(void *values, size_t count, size_t value_bytes, stored_value fill);
void swap_bytes(void *values, size_t count, size_t value_bytes);

/* Byte `b` of value `i` is at first[i * value_step + b * byte_step]. That covers any axis of an
 * array, shuffled or not. */
typedef struct {
    const uint8_t *first;
    size_t value_step;
    size_t byte_step;
} scattered_values;

void pack_values(scattered_values from, size_t count, size_t value_bytes, uint8_t *values);

/* With a space between them. A NULL string counts as empty. NULL when memory runs out. */
const char *join_strings(const char *const *strings, size_t count, arena *memory);

#endif
