/* Copying chosen rows of a strided array into rows without gaps, and checking them on the way. */
#ifndef SEAHEAT_KERNEL_VALUES_GATHERING_H
#define SEAHEAT_KERNEL_VALUES_GATHERING_H

#include "kernel/values/bytes.h"
#include "kernel/values/oddity.h"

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

    const bool *is_land; /* for each cell, whether it is all filler; may be NULL */
    int32_t *alarm;      /* set to 1 where an odd sample is copied; may be NULL */
    sample_limits limits;
} gathering;

/* These take the width on its own, so that it can be a constant. */

INLINE const void *place_of(const gathering *order, size_t width, int32_t pick, size_t cell)
{
    const ptrdiff_t index = pick * order->row_stride + (ptrdiff_t)cell * order->cell_stride;
    return (const char *)order->from + index * (ptrdiff_t)width;
}

INLINE uint64_t pick_value(const gathering *order, size_t width, int32_t pick, size_t cell)
{
    if (pick < 0) {
        return order->filler;
    }
    const void *place = place_of(order, width, pick, cell);
    return width == sizeof(uint16_t)   ? *(const uint16_t *)place
           : width == sizeof(uint32_t) ? *(const uint32_t *)place
                                       : *(const uint64_t *)place;
}

INLINE void put_value(const gathering *order, size_t width, size_t row, size_t cell, uint64_t value)
{
    store_bits(order->to, width, row * order->to_stride + cell, value);
}

/* Threads of a device may do so at once, which is safe since all write the same. */
INLINE void raise_alarm_if(const gathering *order, bool is_raised)
{
    if (is_raised && order->alarm) {
        *order->alarm = 1;
    }
}

INLINE void gather_value(const gathering *order, size_t width, size_t row, size_t cell)
{
    const bool is_land = order->is_land && order->is_land[cell];
    const uint64_t value =
        is_land ? order->filler : pick_value(order, width, order->picks[row], cell);
    raise_alarm_if(order, is_odd_sample(&order->limits, width, value));
    put_value(order, width, row, cell, value);
}

#endif
