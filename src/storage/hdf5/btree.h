/* B-trees: those of version 1 a node at a time, and those of version 2 record by record. */
#ifndef SEAHEAT_STORAGE_HDF5_BTREE_H
#define SEAHEAT_STORAGE_HDF5_BTREE_H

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

typedef enum {
    BTREE_HUGE_OBJECTS = 1,
    BTREE_LINK_NAMES = 5,
    BTREE_ATTRIBUTE_NAMES = 8,
    BTREE_CHUNKS = 10,
    BTREE_FILTERED_CHUNKS = 11
} btree_kind;

typedef seaheat_status (*record_visitor)(parser *p, cursor record, void *context);

/* Visits the records in order. Where there are `branches` to keep the inner nodes in, the parser
 * forgets each node before the next, and the visitor must bound the number of records. */
seaheat_status btree_walk(parser *p, uint64_t address, btree_kind kind, arena *branches,
                          record_visitor visit, void *context);

/* In the parser's scratch memory. */
typedef struct {
    cursor *records;
    size_t count;
} record_list;

seaheat_status btree_records(parser *p, uint64_t address, btree_kind kind, record_list *result);

#endif
