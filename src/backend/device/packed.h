/* Rows of samples as they travel to a device. They are cut into segments of CELL_ALIGNMENT cells,
 * and a segment of equal samples, as on land, travels as one sample. */
#ifndef SEAHEAT_BACKEND_DEVICE_PACKED_H
#define SEAHEAT_BACKEND_DEVICE_PACKED_H

#include "kernel/arithmetic.h"

/* In a segment's entry, beside the index of its first sample. */
#define SEGMENT_IS_EVEN 0x80000000U

typedef struct {
    const uint32_t *entries; /* one for each segment, row after row */
    const void *samples;
    size_t segments;
    size_t sample_bytes;
} packed_rows;

/* Writes sample `index` of the rows. */
INLINE void expand_sample(const packed_rows *packed, size_t index, void *to)
{
    const uint32_t entry = packed->entries[index / CELL_ALIGNMENT];
    const size_t from =
        entry & SEGMENT_IS_EVEN ? entry & ~SEGMENT_IS_EVEN : entry + index % CELL_ALIGNMENT;
    if (packed->sample_bytes == sizeof(uint16_t)) {
        ((uint16_t *)to)[index] = ((const uint16_t *)packed->samples)[from];
    } else if (packed->sample_bytes == sizeof(uint32_t)) {
        ((uint32_t *)to)[index] = ((const uint32_t *)packed->samples)[from];
    } else {
        ((uint64_t *)to)[index] = ((const uint64_t *)packed->samples)[from];
    }
}

#endif
