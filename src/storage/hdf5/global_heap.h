/* The global heap, which holds strings and sequences of variable length. */
#ifndef SEAHEAT_STORAGE_HDF5_GLOBAL_HEAP_H
#define SEAHEAT_STORAGE_HDF5_GLOBAL_HEAP_H

#include "storage/parser.h"

enum {
    HEAP_POINTER_BYTES = 16
};

/* The collections that were read so far, in the parser's scratch memory. Starts as {0}. */
typedef struct {
    struct collection *collections;
} global_heap;

/* Takes one pointer from `pointers`, and finds its sequence of items of `item_bytes`. */
seaheat_status take_from_heap(parser *p, global_heap *heap, cursor *pointers, size_t item_bytes,
                              cursor *result);

#endif
