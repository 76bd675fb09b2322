/* Reading where a variable's chunks are. */
#include "base/numbers.h"
#include "storage/hdf5/btree.h"
#include "storage/hdf5/chunks.h"

static const char what[] = "chunk index";

typedef struct {
    parser p;
    const array_layout *layout;
    size_t chunk_bytes;
    size_t key_bytes;
    bool has_last;
    uint64_t last_start[MAX_RANK];
    arena branches;
    arena *memory;
    stored_chunk *chunks;
    size_t capacity;
    size_t count;
    size_t largest_bytes;
} tree_walk;

/* Keys must rise, which also keeps the walk from passing any node twice. */
static bool advance(tree_walk *walk, const uint64_t *start)
{
    const int rank = walk->layout->rank;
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
    const placement *place = &walk->layout->place;
    stored_chunk chunk = {.address = address, .bytes = (uint32_t)take_number(&key, 4)};
    const uint64_t skipped = take_number(&key, 4);
    chunk.skipped_filters = skipped;
    uint64_t start[MAX_RANK] = {0};
    bool is_sound = true;
    for (int axis = 0; axis < walk->layout->rank; axis++) {
        start[axis] = take_number(&key, 8);
        is_sound &= start[axis] % place->chunk[axis] == 0 && start[axis] < place->extent[axis];
        chunk.number =
            (uint32_t)(chunk.number * divide_up(place->extent[axis], place->chunk[axis]) +
                       start[axis] / place->chunk[axis]);
    }
    const bool knows_filters = !place->obstacle;
    if (!is_sound || !advance(walk, start) || take_number(&key, 8) != 0 ||
        walk->count == walk->capacity ||
        (knows_filters && !chunk_length_is_possible(&place->filters, &chunk, walk->chunk_bytes))) {
        return CORRUPT(&walk->p, what, key.offset);
    }
    TRY(parser_check_end(&walk->p, walk->layout->name, address, chunk.bytes));
    walk->chunks[walk->count++] = chunk;
    walk->largest_bytes = size_max(walk->largest_bytes, chunk.bytes);
    return SEAHEAT_OK;
}

/* A list that grew would take several times its size. Pages that stay empty cost nothing. */
static seaheat_status make_room(tree_walk *walk, const tree_node *root)
{
    const uint64_t most = root->level == 0 ? root->count : walk->p.opened.bytes / walk->key_bytes;
    walk->capacity = size_min(most, chunk_count(&walk->layout->place, walk->layout->rank));
    return ALLOCATE(walk->memory, walk->chunks, walk->capacity, walk->p.error);
}

static seaheat_status walk_node(tree_walk *walk, uint64_t address, int level)
{
    /* An index may be far larger than any header, so only one node is held at a time. */
    parser_forget(&walk->p);
    tree_node node;
    TRY(node_read(&walk->p, address, NODE_OF_CHUNKS, level, walk->key_bytes, &node));
    if (level == ANY_LEVEL) {
        TRY(make_room(walk, &node));
    }
    uint64_t *children = NULL;
    if (node.level > 0) {
        TRY(ALLOCATE(&walk->branches, children, node.count, walk->p.error));
    } else {
        TRY(file_count_memory(walk->p.opened.file, node.count * sizeof(stored_chunk),
                              walk->p.error));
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

seaheat_status chunk_index_read(input_file *file, arena *memory, array_layout *layout,
                                seaheat_error *error)
{
    /* A key has a length, a mask of filters, and a start along each axis and within a value. */
    tree_walk walk = {.layout = layout,
                      .memory = memory,
                      .chunk_bytes = shape_bytes(layout->place.chunk, layout->rank, layout->type),
                      .key_bytes = 4 + 4 + 8 * ((size_t)layout->rank + 1)};
    if (layout->place.address != NO_ADDRESS) {
        TRY(parser_open(&walk.p, file, error));
        const seaheat_status status = walk_node(&walk, layout->place.address, ANY_LEVEL);
        arena_free(&walk.branches);
        TRY(parser_close(&walk.p, status));
    }
    layout->index = (chunk_index){walk.chunks, walk.count, walk.largest_bytes};
    layout->lacks_blocks = walk.count < chunk_count(&layout->place, layout->rank);
    return SEAHEAT_OK;
}
