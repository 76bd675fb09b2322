/* Batcher's odd-even networks, which sort and merge in descending order without a branch. */
#ifndef SEAHEAT_KERNEL_CURVES_NETWORK_H
#define SEAHEAT_KERNEL_CURVES_NETWORK_H

#include <stdint.h>

#include "base/arena.h"

/* The inputs lie on wires numbered from 0. `wires` holds a pair for each exchange, which leaves
 * the larger value on its first wire; and then the wire of each output, largest first. */
typedef struct {
    int32_t *wires;
    int exchanges;
    int outputs;
} network;

/* Both give the `keep` largest values and leave out the exchanges that only the rest need. They
 * return false when memory runs out. */
bool network_for_sort(arena *memory, int count, int keep, network *made);

/* The inputs are two descending lists, one after the other. */
bool network_for_merge(arena *memory, int first_count, int second_count, int keep, network *made);

static inline size_t network_wire_count(const network *self)
{
    return 2 * (size_t)self->exchanges + (size_t)self->outputs;
}

#endif
