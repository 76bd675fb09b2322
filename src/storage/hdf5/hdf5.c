#include "storage/hdf5/hdf5.h"

#include "storage/hdf5/attributes.h"
#include "storage/hdf5/chunk_index.h"
#include "storage/hdf5/filters.h"
#include "storage/hdf5/root.h"
#include "storage/hdf5/superblock.h"

static seaheat_status recognise(parser *p, bool *is_mine)
{
    uint64_t start;
    TRY(find_superblock(p, &start));
    *is_mine = start != NO_ADDRESS;
    return SEAHEAT_OK;
}

static seaheat_status read_globals(parser *p, arena *memory, variable *owner)
{
    uint64_t address;
    object root;
    TRY(find_root(p, &address));
    TRY(object_read(p, address, &root));
    return attributes_read(p, &(global_heap){0}, &root, memory, owner, &(dimension_ties){0});
}

static seaheat_status read_strings(parser *p, const variable *source, arena *memory,
                                   const char **strings)
{
    enum {
        MOST_STRINGS = 1 << 16 /* more could use up the parser's allowance */
    };
    const size_t count = source->shape[0];
    const placement *place = source->placement;
    if (place->address == NO_ADDRESS || place->extent[0] != count || count > MOST_STRINGS) {
        return UNUSUAL(p, "strings that are chunked, unwritten, of fixed length or very many");
    }
    cursor pointers;
    TRY(parser_fetch(p, place->address, count * HEAP_POINTER_BYTES, &pointers));
    global_heap heap = {0};
    for (size_t i = 0; i < count; i++) {
        cursor string;
        TRY(take_from_heap(p, &heap, &pointers, 1, &string));
        strings[i] = copy_text(string, memory);
        if (!strings[i]) {
            return OUT_OF_MEMORY(p->error);
        }
    }
    return SEAHEAT_OK;
}

const storage_format netcdf4_format = {
    .recognise = recognise,
    .read_header = root_read,
    .read_globals = read_globals,
    .read_strings = read_strings,
    .list_written = chunk_index_read,
    .load_block = chunk_decode,
    .state_bytes = sizeof(chunk_decoder),
    .clear_state = chunk_decoder_clear,
    .loading_bytes = chunk_decoder_bytes,
};
