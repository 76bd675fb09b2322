#include "storage/hdf5/btree.h"

#include "storage/hdf5/checksum.h"

enum {
    OLD_PREFIX_BYTES = 24,
    HIGHEST_LEVEL = 32,
    HEADER_BYTES = 34,
    NODE_PREFIX_BYTES = 6,
    MOST_DEPTH = 16
};

static const char what[] = "B-tree";

seaheat_status node_read(parser *p, uint64_t address, node_kind kind, int level, size_t key_bytes,
                         tree_node *result)
{
    cursor prefix;
    TRY(parser_fetch(p, address, OLD_PREFIX_BYTES, &prefix));
    const bool is_node = take_signature(&prefix, "TREE") && take_number(&prefix, 1) == kind;
    result->level = (int)take_number(&prefix, 1);
    result->count = take_number(&prefix, 2);
    const bool fits_parent = level == ANY_LEVEL || (result->level == level && result->count > 0);
    if (!is_node || !fits_parent || result->level > HIGHEST_LEVEL) {
        return CORRUPT(p, kind == NODE_OF_CHUNKS ? "chunk index" : "group", address);
    }
    return parser_fetch(p, address + OLD_PREFIX_BYTES, result->count * (key_bytes + 8),
                        &result->entries);
}

typedef struct {
    btree_kind kind;
    size_t record_bytes;
    size_t count_bytes;                 /* of the number of records in a child */
    size_t total_bytes[MOST_DEPTH + 1]; /* of the number in and below a child at that depth */
    arena *branches;
    record_visitor visit;
    void *context;
    uint64_t visited;
} tree_walk;

static size_t bytes_to_hold(uint64_t number)
{
    return (size_t)(63 - __builtin_clzll(number | 1)) / 8 + 1;
}

static size_t pointer_bytes(const tree_walk *walk, size_t depth)
{
    return depth == 0 ? 0 : 8 + walk->count_bytes + walk->total_bytes[depth - 1];
}

/* Counts take as many bytes as they would need in full nodes. */
static void size_counts(tree_walk *walk, size_t node_bytes, size_t depth)
{
    const size_t room = node_bytes - NODE_PREFIX_BYTES - CHECKSUM_BYTES;
    uint64_t total = room / walk->record_bytes;
    walk->count_bytes = bytes_to_hold(total);
    for (size_t level = 1; level <= depth; level++) {
        const size_t pointer = pointer_bytes(walk, level);
        const uint64_t most = (room - pointer) / (walk->record_bytes + pointer);
        total = capped_sum(capped_product(most + 1, total), most);
        walk->total_bytes[level] = bytes_to_hold(total);
    }
}

static seaheat_status walk_node(parser *p, tree_walk *walk, uint64_t address, size_t depth,
                                uint64_t count)
{
    const uint64_t bytes =
        NODE_PREFIX_BYTES + count * walk->record_bytes + (count + 1) * pointer_bytes(walk, depth);
    if (walk->branches) {
        parser_forget(p);
    }
    cursor node;
    TRY(fetch_checked(p, what, depth == 0 ? "BTLF" : "BTIN", address, bytes, &node));
    if (take_number(&node, 1) != 0 || take_number(&node, 1) != walk->kind) {
        return CORRUPT(p, what, address);
    }
    if (walk->branches && depth > 0) {
        TRY(keep_bytes(p, walk->branches, &node));
    }
    cursor records = take_part(&node, count * walk->record_bytes);
    for (size_t i = 0; i <= count; i++) {
        if (depth > 0) {
            const uint64_t child = take_number(&node, 8);
            const uint64_t child_count = take_number(&node, walk->count_bytes);
            skip_bytes(&node, walk->total_bytes[depth - 1]);
            TRY(walk_node(p, walk, child, depth - 1, child_count));
        }
        if (i < count) {
            TRY(walk->visit(p, take_part(&records, walk->record_bytes), walk->context));
        }
    }
    walk->visited += count;
    return SEAHEAT_OK;
}

seaheat_status btree_walk(parser *p, uint64_t address, btree_kind kind, arena *branches,
                          record_visitor visit, void *context)
{
    enum {
        SMALLEST_NODE = 64
    };
    cursor head;
    TRY(fetch_checked(p, what, "BTHD", address, HEADER_BYTES, &head));
    if (take_number(&head, 1) != 0 || take_number(&head, 1) != kind) {
        return UNUSUAL(p, "an unknown kind of B-tree");
    }
    const size_t node_bytes = take_number(&head, 4);
    tree_walk walk = {.kind = kind,
                      .record_bytes = take_number(&head, 2),
                      .branches = branches,
                      .visit = visit,
                      .context = context};
    const size_t depth = take_number(&head, 2);
    skip_bytes(&head, 2); /* when to split and to merge */
    const uint64_t root = take_number(&head, 8);
    const uint64_t root_count = take_number(&head, 2);
    const uint64_t total = take_number(&head, 8);
    if (node_bytes < SMALLEST_NODE || walk.record_bytes == 0 || depth > MOST_DEPTH) {
        return CORRUPT(p, what, address);
    }
    if (total > 0) {
        size_counts(&walk, node_bytes, depth);
        TRY(walk_node(p, &walk, root, depth, root_count));
    }
    return walk.visited == total ? SEAHEAT_OK : CORRUPT(p, what, address);
}

static seaheat_status list_record(parser *p, cursor record, void *context)
{
    record_list *list = context;
    TRY(parser_charge(p, sizeof record));
    return APPEND(&p->scratch, list->records, list->count, record, p->error);
}

seaheat_status btree_records(parser *p, uint64_t address, btree_kind kind, record_list *result)
{
    *result = (record_list){0};
    return btree_walk(p, address, kind, NULL, list_record, result);
}
