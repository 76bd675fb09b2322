/* How a sweep divides its working memory, and how deep into a pool it must look. */
#ifndef SEAHEAT_KERNEL_CURVES_LAYOUT_H
#define SEAHEAT_KERNEL_CURVES_LAYOUT_H

#include "kernel/curves/plan.h"

/* The most that a cell's sum and count for one column take. */
#define TALLY_BYTES 16

/* A slot holds first a column, then the largest values of the block from that column on. */
INLINE int slot_entries(list_shape shape)
{
    return shape.years > shape.depth ? shape.years : shape.depth;
}

/* A slot for each column of a block, the prefix, and the wires of a network read from a table. */
INLINE size_t list_entries(list_shape shape, int window)
{
    const int wires = shape.is_compiled ? 0 : shape.depth + shape.years;
    return (size_t)window * slot_entries(shape) + shape.depth + wires;
}

#endif
