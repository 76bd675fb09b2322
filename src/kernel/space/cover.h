/* Sums of the areas and anomalies of a strip's days. They are whole numbers, and so the same in any
 * order. */
#ifndef SEAHEAT_KERNEL_SPACE_COVER_H
#define SEAHEAT_KERNEL_SPACE_COVER_H

#include <string.h>

#include "kernel/space/strip_day.h"

/* An anomaly counts in these parts of its unit, and must be below the limit. */
#define ANOMALY_PARTS 0x1p32
#define ANOMALY_LIMIT 0x1p19

typedef __int128 wide_sum __attribute__((aligned(8)));

/* Adding this rounds to the nearest part. The sum holds the parts in its low bits, and keeps the
 * exponent unless the anomaly is past the limit. */
#define PARTS_SHIFT (3 * ANOMALY_LIMIT)
#define PARTS_SHIFT_BITS 0x4138000000000000U

INLINE int64_t anomaly_parts(double anomaly)
{
    const double shifted = anomaly + PARTS_SHIFT;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (int64_t)(bits - PARTS_SHIFT_BITS);
}

INLINE double mean_anomaly(wide_sum weighted_parts, double area)
{
    return area > 0 ? (double)weighted_parts / area / ANOMALY_PARTS : NAN;
}

typedef struct {
    uint64_t areas[1 + CLASS_COUNT]; /* as in a strip_day, in square metres */
    wide_sum valid_parts;            /* each cell's times its area */
    wide_sum event_parts;
} cover_sums;

/* Neighbours in a strip that have the same area, and count in the same sums. */
typedef struct {
    cell_set cells;
    int64_t area;
    int first;
    int end;
} even_cells;

#endif
