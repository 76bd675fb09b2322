#include "base/serializer.h"

#include <stdlib.h>
#include <string.h>

seaheat_status serialize(carry_function carry, void *context, int sender, serialized *packed,
                         seaheat_error *error)
{
    *packed = (serialized){0};
    serializer load = {.stream = open_memstream(&packed->bytes, &packed->count), .sender = sender};
    TRY(ALLOCATED(load.stream, error));
    CARRY(&load, load.sender);
    carry(&load, context);
    if (fclose(load.stream) != 0 || load.has_failed) {
        free(packed->bytes);
        return OUT_OF_MEMORY(error);
    }
    return SEAHEAT_OK;
}

seaheat_status deserialize(carry_function carry, void *context, serialized packed, arena *memory,
                           seaheat_error *error)
{
    serializer load = {.stream = fmemopen(packed.bytes, packed.count, "rb"), .memory = memory};
    TRY(ALLOCATED(load.stream, error));
    CARRY(&load, load.sender);
    carry(&load, context);
    fclose(load.stream);
    return load.has_failed ? OUT_OF_MEMORY(error) : SEAHEAT_OK;
}

void carry_bytes(serializer *load, void *data, size_t bytes)
{
    if (!is_unpacking(load)) {
        load->has_failed |= fwrite(data, 1, bytes, load->stream) != bytes;
    } else if (load->has_failed || fread(data, 1, bytes, load->stream) != bytes) {
        load->has_failed = true;
        memset(data, 0, bytes);
    }
}

void *carry_array(serializer *load, const void *items, size_t count, size_t item_bytes)
{
    bool exists = items && count > 0;
    CARRY(load, exists);
    if (is_unpacking(load)) {
        items = exists ? arena_array(load->memory, count, item_bytes) : NULL;
        load->has_failed |= exists && !items;
    }
    if (exists && items) {
        carry_bytes(load, (void *)items, count * item_bytes);
    }
    return (void *)items;
}

const char *carry_text(serializer *load, const char *text)
{
    size_t bytes = text && !is_unpacking(load) ? strlen(text) + 1 : 0;
    CARRY(load, bytes);
    return carry_array(load, text, bytes, 1);
}
