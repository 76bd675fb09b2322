#include "storage/hdf5/old_btree.h"

enum {
    PREFIX_BYTES = 24,
    HIGHEST_LEVEL = 32
};

seaheat_status node_read(parser *p, uint64_t address, node_kind kind, int level, size_t key_bytes,
                         tree_node *result)
{
    cursor prefix;
    TRY(parser_fetch(p, address, PREFIX_BYTES, &prefix));
    const bool is_node = take_signature(&prefix, "TREE") && take_number(&prefix, 1) == kind;
    result->level = (int)take_number(&prefix, 1);
    result->count = take_number(&prefix, 2);
    const bool fits_parent = level == ANY_LEVEL || (result->level == level && result->count > 0);
    if (!is_node || !fits_parent || result->level > HIGHEST_LEVEL) {
        return CORRUPT(p, kind == NODE_OF_CHUNKS ? "chunk index" : "group", address);
    }
    return parser_fetch(p, address + PREFIX_BYTES, result->count * (key_bytes + 8),
                        &result->entries);
}
