/* Copying chosen rows of a strided array into rows without gaps. */
#ifndef SEAHEAT_BACKEND_ALGORITHM_GATHERING_H
#define SEAHEAT_BACKEND_ALGORITHM_GATHERING_H

#include <stddef.h>

#include "backend/reals.h"

/* Strides count values, which are `width` bytes wide: 2, 4 or 8. */
typedef struct {
    const void *from;
    ptrdiff_t row_stride;
    ptrdiff_t cell_stride;
    size_t width;
    const int32_t *picks; /* for each row, the one to copy; if negative, it is all filler */
    uint64_t filler;
    size_t rows;
    size_t cells;
    void *to;
    size_t to_stride;
} gathering;

/* Both take the width on its own, so that it can be a constant. */

INLINE uint64_t pick_value(const gathering *job, size_t width, int32_t pick, size_t cell)
{
    if (pick < 0) {
        return job->filler;
    }
    const ptrdiff_t index = pick * job->row_stride + (ptrdiff_t)cell * job->cell_stride;
    return width == sizeof(uint16_t)   ? ((const uint16_t *)job->from)[index]
           : width == sizeof(uint32_t) ? ((const uint32_t *)job->from)[index]
                                       : ((const uint64_t *)job->from)[index];
}

INLINE void put_value(const gathering *job, size_t width, size_t row, size_t cell, uint64_t value)
{
    const size_t index = row * job->to_stride + cell;
    if (width == sizeof(uint16_t)) {
        ((uint16_t *)job->to)[index] = (uint16_t)value;
    } else if (width == sizeof(uint32_t)) {
        ((uint32_t *)job->to)[index] = (uint32_t)value;
    } else {
        ((uint64_t *)job->to)[index] = value;
    }
}

INLINE void gather_value(const gathering *job, size_t width, size_t row, size_t cell)
{
    put_value(job, width, row, cell, pick_value(job, width, job->picks[row], cell));
}

#endif
