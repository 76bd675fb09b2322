/* B-trees of version 2, read whole. */
#ifndef SEAHEAT_STORAGE_HDF5_BTREE_H
#define SEAHEAT_STORAGE_HDF5_BTREE_H

#include "storage/parser.h"

typedef enum {
    BTREE_HUGE_OBJECTS = 1,
    BTREE_LINK_NAMES = 5,
    BTREE_ATTRIBUTE_NAMES = 8
} btree_kind;

/* In the parser's scratch memory, in no particular order. */
typedef struct {
    cursor *records;
    size_t count;
} record_list;

seaheat_status btree_records(parser *p, uint64_t address, btree_kind kind, record_list *result);

#endif
