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
} tree_format;

static size_t bytes_to_hold(uint64_t number)
{
    return (size_t)(63 - __builtin_clzll(number | 1)) / 8 + 1;
}

static size_t pointer_bytes(const tree_format *format, size_t depth)
{
    return depth == 0 ? 0 : 8 + format->count_bytes + format->total_bytes[depth - 1];
}

/* Counts take as many bytes as they would need in full nodes. */
static void size_counts(tree_format *format, size_t node_bytes, size_t depth)
{
    const size_t room = node_bytes - NODE_PREFIX_BYTES - CHECKSUM_BYTES;
    uint64_t total = room / format->record_bytes;
    format->count_bytes = bytes_to_hold(total);
    for (size_t level = 1; level <= depth; level++) {
        const size_t pointer = pointer_bytes(format, level);
        const uint64_t most = (room - pointer) / (format->record_bytes + pointer);
        total = capped_sum(capped_product(most + 1, total), most);
        format->total_bytes[level] = bytes_to_hold(total);
    }
}

static seaheat_status read_node(parser *p, const tree_format *format, uint64_t address,
                                size_t depth, uint64_t count, record_list *result)
{
    const uint64_t bytes = NODE_PREFIX_BYTES + count * format->record_bytes +
                           (count + 1) * pointer_bytes(format, depth);
    cursor node;
    TRY(fetch_checked(p, what, depth == 0 ? "BTLF" : "BTIN", address, bytes, &node));
    if (take_number(&node, 1) != 0 || take_number(&node, 1) != format->kind) {
        return CORRUPT(p, what, address);
    }
    TRY(parser_charge(p, count * sizeof(cursor)));
    for (size_t i = 0; i < count; i++) {
        const cursor record = take_part(&node, format->record_bytes);
        TRY(APPEND(&p->scratch, result->records, result->count, record, p->error));
    }
    for (size_t i = 0; depth > 0 && i <= count; i++) {
        const uint64_t child = take_number(&node, 8);
        const uint64_t child_count = take_number(&node, format->count_bytes);
        skip_bytes(&node, format->total_bytes[depth - 1]);
        TRY(read_node(p, format, child, depth - 1, child_count, result));
    }
    return SEAHEAT_OK;
}

seaheat_status btree_records(parser *p, uint64_t address, btree_kind kind, record_list *result)
{
    enum {
        SMALLEST_NODE = 64
    };
    *result = (record_list){0};
    cursor head;
    TRY(fetch_checked(p, what, "BTHD", address, HEADER_BYTES, &head));
    if (take_number(&head, 1) != 0 || take_number(&head, 1) != kind) {
        return UNUSUAL(p, "an unknown kind of B-tree");
    }
    const size_t node_bytes = take_number(&head, 4);
    tree_format format = {.kind = kind, .record_bytes = take_number(&head, 2)};
    const size_t depth = take_number(&head, 2);
    skip_bytes(&head, 2); /* when to split and to merge */
    const uint64_t root = take_number(&head, 8);
    const uint64_t root_count = take_number(&head, 2);
    const uint64_t total = take_number(&head, 8);
    if (node_bytes < SMALLEST_NODE || format.record_bytes == 0 || depth > MOST_DEPTH) {
        return CORRUPT(p, what, address);
    }
    if (total > 0) {
        size_counts(&format, node_bytes, depth);
        TRY(read_node(p, &format, root, depth, root_count, result));
    }
    return result->count == total ? SEAHEAT_OK : CORRUPT(p, what, address);
}
