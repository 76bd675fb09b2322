/* Data on its way to another process of the same program. One function, the carrier, both packs
 * and unpacks it, so the two cannot differ. */
#ifndef SEAHEAT_BASE_SERIALIZER_H
#define SEAHEAT_BASE_SERIALIZER_H

#include <stdio.h>

#include "base/arena.h"

typedef struct {
    FILE *stream;
    int sender;    /* its rank */
    arena *memory; /* for what is unpacked; NULL while packing */
    bool has_failed;
} serializer;

typedef void (*carry_function)(serializer *load, void *context);

typedef struct {
    char *bytes;
    size_t count; /* never 0 */
} serialized;

/* Free the bytes. */
seaheat_status serialize(carry_function carry, void *context, int sender, serialized *packed,
                         seaheat_error *error);
seaheat_status deserialize(carry_function carry, void *context, serialized packed, arena *memory,
                           seaheat_error *error);

static inline bool is_unpacking(const serializer *load)
{
    return load->memory;
}

/* After a failure these unpack zeros and NULL. */

#define CARRY(load, value) carry_bytes(load, &(value), sizeof(value))
void carry_bytes(serializer *load, void *data, size_t bytes);

/* Both return what they packed, which may be NULL, or the unpacked copy. */
void *carry_array(serializer *load, const void *items, size_t count, size_t item_bytes);
const char *carry_text(serializer *load, const char *text);

#endif
