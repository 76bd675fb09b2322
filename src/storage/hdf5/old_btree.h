/* Nodes of version 1 B-trees, which index chunks and the links of old groups. */
#ifndef SEAHEAT_STORAGE_HDF5_OLD_BTREE_H
#define SEAHEAT_STORAGE_HDF5_OLD_BTREE_H

#include "storage/parser.h"

typedef enum {
    NODE_OF_LINKS = 0,
    NODE_OF_CHUNKS = 1
} node_kind;

enum {
    ANY_LEVEL = -1
};

typedef struct {
    int level; /* 0 for a leaf */
    size_t count;
    cursor entries; /* each a key and an address */
} tree_node;

/* `level` is one less than the parent's, or ANY_LEVEL for the root. */
seaheat_status node_read(parser *p, uint64_t address, node_kind kind, int level, size_t key_bytes,
                         tree_node *result);

#endif
