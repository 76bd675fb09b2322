/* An array as a grid of equal blocks. Private to this folder. */
#ifndef SEAHEAT_STORAGE_LAYOUT_H
#define SEAHEAT_STORAGE_LAYOUT_H

#include "storage/array.h"
#include "storage/placement.h"

typedef struct array_layout {
    uint64_t identity;
    const char *name;
    int rank;
    size_t value_bytes;
    placement place;
    size_t block[MAX_RANK]; /* a block's shape */
} array_layout;

#endif
