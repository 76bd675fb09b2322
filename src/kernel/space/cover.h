/* Adding up the areas and anomalies of a strip's days, on the host. The sums are whole numbers, and
 * so the same in any order. */
#ifndef SEAHEAT_KERNEL_SPACE_COVER_H
#define SEAHEAT_KERNEL_SPACE_COVER_H

#include <string.h>

#include "kernel/space/strip_day.h"

/* An anomaly counts in these parts of its unit, and must be below the limit. */
#define ANOMALY_PARTS 0x1p32
#define ANOMALY_LIMIT 0x1p19

typedef __int128 wide_sum __attribute__((aligned(8)));

/* Rounded to the nearest. The sum has no fraction, and holds the result in its low bits. */
INLINE int64_t anomaly_parts(double anomaly)
{
    const double shifted = product(anomaly, ANOMALY_PARTS) + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (int64_t)(bits - 0x4338000000000000U);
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
    size_t sums; /* where those of the first day are */
} even_cells;

INLINE void cover_cells(const strip_day *day, const int64_t *parts, const even_cells *own,
                        cover_sums *sums)
{
    int64_t valid_parts = 0;
    for (int i = own->first; i < own->end; i++) {
        valid_parts += parts[i];
    }
    sums->valid_parts += (wide_sum)valid_parts * own->area;
    sums->areas[0] += (uint64_t)(own->area * __builtin_popcountll(day->at_least[0] & own->cells));
    const cell_set inside = day->at_least[1] & own->cells;
    if (!inside) {
        return;
    }
    int64_t event_parts = 0;
    for (cell_set left = inside; left; left &= left - 1) {
        event_parts += parts[__builtin_ctzll(left)];
    }
    sums->event_parts += (wide_sum)event_parts * own->area;
    for (int i = 1; i <= CLASS_COUNT; i++) {
        sums->areas[i] +=
            (uint64_t)(own->area * __builtin_popcountll(day->at_least[i] & own->cells));
    }
}

/* Each day has the sums after the last one's. False where an anomaly is past the limit. */
static inline bool cover_days(const strip_day *days, size_t day_count, const even_cells *pieces,
                              size_t piece_count, cover_sums *sums)
{
    uint64_t excess = 0;
    for (size_t day = 0; day < day_count; day++) {
        _Alignas(64) int64_t parts[STRIP_CELLS];
        for (size_t i = 0; i < STRIP_CELLS; i++) {
            parts[i] = anomaly_parts(days[day].anomalies[i]);
            excess |= (uint64_t)parts[i] + (uint64_t)(ANOMALY_LIMIT * ANOMALY_PARTS);
        }
        for (const even_cells *own = pieces; own < pieces + piece_count; own++) {
            cover_cells(&days[day], parts, own, &sums[own->sums + day]);
        }
    }
    return excess < (uint64_t)(2 * ANOMALY_LIMIT * ANOMALY_PARTS);
}

#endif
