/* Values of 2, 4 or 8 bytes as their bits, whatever their type. */
#ifndef SEAHEAT_KERNEL_VALUES_BYTES_H
#define SEAHEAT_KERNEL_VALUES_BYTES_H

#include "kernel/reals.h"

/* From its lowest byte on. */
INLINE uint64_t gather_bytes(const uint8_t *first, ptrdiff_t step, size_t width)
{
    uint64_t bits = 0;
    for (int byte = 0; byte < (int)width; byte++) {
        bits |= (uint64_t)first[byte * step] << 8 * byte;
    }
    return bits;
}

INLINE void store_bits(void *values, size_t width, size_t index, uint64_t bits)
{
    if (width == sizeof(uint16_t)) {
        ((uint16_t *)values)[index] = (uint16_t)bits;
    } else if (width == sizeof(uint32_t)) {
        ((uint32_t *)values)[index] = (uint32_t)bits;
    } else {
        ((uint64_t *)values)[index] = bits;
    }
}

#endif
