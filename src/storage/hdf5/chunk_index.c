#include "storage/hdf5/chunk_index.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "storage/hdf5/filters.h"
#include "storage/hdf5/old_btree.h"

static const char what[] = "chunk index";

typedef struct {
    parser p;
    const variable *source;
    size_t chunk_bytes;
    size_t key_bytes;
    bool has_last;
    uint64_t last_start[MAX_RANK];
    arena found; /* holds `chunks` while they grow */
    stored_chunk *chunks;
    size_t count;
    size_t largest_bytes;
} tree_walk;

/* Keys must rise, which also keeps the walk from passing any node twice. */
static bool advance(tree_walk *walk, const uint64_t *start)
{
    const int rank = walk->source->rank;
    int axis = 0;
    while (axis < rank && start[axis] == walk->last_start[axis]) {
        axis++;
    }
    const bool rises = !walk->has_last || (axis < rank && start[axis] > walk->last_start[axis]);
    memcpy(walk->last_start, start, sizeof walk->last_start);
    walk->has_last = true;
    return rises;
}

static seaheat_status add_chunk(tree_walk *walk, cursor key, uint64_t address)
{
    const placement *place = walk->source->placement;
    stored_chunk chunk = {.address = address, .bytes = (uint32_t)take_number(&key, 4)};
    const uint64_t skipped = take_number(&key, 4);
    chunk.skipped_filters = skipped;
    uint64_t start[MAX_RANK] = {0};
    bool is_sound = true;
    for (int axis = 0; axis < walk->source->rank; axis++) {
        start[axis] = take_number(&key, 8);
        is_sound &= start[axis] % place->chunk[axis] == 0 && start[axis] < place->extent[axis];
        chunk.number =
            (uint32_t)(chunk.number * divide_up(place->extent[axis], place->chunk[axis]) +
                       start[axis] / place->chunk[axis]);
    }
    if (!is_sound || !advance(walk, start) || take_number(&key, 8) != 0 ||
        !chunk_length_is_possible(&place->filters, &chunk, walk->chunk_bytes)) {
        return CORRUPT(&walk->p, what, key.offset);
    }
    TRY(parser_check_end(&walk->p, walk->source->name, address, chunk.bytes));
    walk->chunks = arena_grow(&walk->found, walk->chunks, walk->count, sizeof chunk);
    if (!walk->chunks) {
        return OUT_OF_MEMORY(walk->p.error);
    }
    walk->chunks[walk->count++] = chunk;
    walk->largest_bytes = size_max(walk->largest_bytes, chunk.bytes);
    return SEAHEAT_OK;
}

static seaheat_status walk_node(tree_walk *walk, uint64_t address, int level)
{
    /* An index may be far larger than any header, so only one node is held at a time. */
    parser_forget(&walk->p);
    tree_node node;
    TRY(node_read(&walk->p, address, NODE_OF_CHUNKS, level, walk->key_bytes, &node));
    uint64_t *children = node.level > 0 ? arena_array(&walk->found, node.count, 8) : NULL;
    if (node.level > 0 && !children) {
        return OUT_OF_MEMORY(walk->p.error);
    }
    for (size_t i = 0; i < node.count; i++) {
        const cursor key = take_part(&node.entries, walk->key_bytes);
        const uint64_t child = take_number(&node.entries, 8);
        if (children) {
            children[i] = child;
        } else {
            TRY(add_chunk(walk, key, child));
        }
    }
    for (size_t i = 0; children && i < node.count; i++) {
        TRY(walk_node(walk, children[i], node.level - 1));
    }
    return SEAHEAT_OK;
}

static seaheat_status keep_chunks(const tree_walk *walk, arena *memory, chunk_index *result)
{
    if (walk->count == 0) {
        return SEAHEAT_OK;
    }
    stored_chunk *chunks = arena_array(memory, walk->count, sizeof *chunks);
    if (!chunks) {
        return OUT_OF_MEMORY(walk->p.error);
    }
    memcpy(chunks, walk->chunks, walk->count * sizeof *chunks);
    *result = (chunk_index){chunks, walk->count, walk->largest_bytes};
    return SEAHEAT_OK;
}

seaheat_status chunk_index_read(input_file *file, const variable *source, arena *memory,
                                chunk_index *result, seaheat_error *error)
{
    const placement *place = source->placement;
    *result = (chunk_index){0};
    if (place->address == NO_ADDRESS) {
        return SEAHEAT_OK;
    }
    /* A key has a length, a mask of filters, and a start along each axis and within a value. */
    tree_walk walk = {.source = source,
                      .chunk_bytes = shape_bytes(place->chunk, source->rank, source->type),
                      .key_bytes = 4 + 4 + 8 * ((size_t)source->rank + 1)};
    TRY(parser_open(&walk.p, file, error));
    seaheat_status status = walk_node(&walk, place->address, ANY_LEVEL);
    if (status == SEAHEAT_OK) {
        status = keep_chunks(&walk, memory, result);
    }
    arena_free(&walk.found);
    parser_close(&walk.p);
    return status;
}

static int compare_number(const void *number, const void *chunk)
{
    const uint64_t wanted = *(const uint64_t *)number;
    const uint64_t found = ((const stored_chunk *)chunk)->number;
    return (wanted > found) - (wanted < found);
}

const stored_chunk *find_chunk(const chunk_index *index, uint64_t number)
{
    if (number < index->count && index->chunks[number].number == number) {
        return &index->chunks[number];
    }
    if (index->count == 0) {
        return NULL;
    }
    return bsearch(&number, index->chunks, index->count, sizeof(stored_chunk), compare_number);
}
