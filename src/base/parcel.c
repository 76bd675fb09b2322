#include "base/parcel.h"

#include <stdlib.h>
#include <string.h>

seaheat_status parcel_pack(parcel_carrier carry, void *context, int sender, parcel_bytes *packed,
                           seaheat_error *error)
{
    *packed = (parcel_bytes){0};
    parcel load = {.stream = open_memstream(&packed->bytes, &packed->count), .sender = sender};
    if (!load.stream) {
        return OUT_OF_MEMORY(error);
    }
    CARRY(&load, load.sender);
    carry(&load, context);
    if (fclose(load.stream) != 0 || load.has_failed) {
        free(packed->bytes);
        return OUT_OF_MEMORY(error);
    }
    return SEAHEAT_OK;
}

seaheat_status parcel_unpack(parcel_carrier carry, void *context, parcel_bytes packed,
                             arena *memory, seaheat_error *error)
{
    parcel load = {.stream = fmemopen(packed.bytes, packed.count, "rb"), .memory = memory};
    if (!load.stream) {
        return OUT_OF_MEMORY(error);
    }
    CARRY(&load, load.sender);
    carry(&load, context);
    fclose(load.stream);
    return load.has_failed ? OUT_OF_MEMORY(error) : SEAHEAT_OK;
}

void carry_bytes(parcel *load, void *data, size_t bytes)
{
    if (!is_unpacking(load)) {
        load->has_failed |= fwrite(data, 1, bytes, load->stream) != bytes;
    } else if (load->has_failed || fread(data, 1, bytes, load->stream) != bytes) {
        load->has_failed = true;
        memset(data, 0, bytes);
    }
}

void *carry_array(parcel *load, const void *items, size_t count, size_t item_bytes)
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

const char *carry_text(parcel *load, const char *text)
{
    size_t bytes = text && !is_unpacking(load) ? strlen(text) + 1 : 0;
    CARRY(load, bytes);
    return carry_array(load, text, bytes, 1);
}
