/* What a strip's days show, and adding that up for coverage. */
#ifndef SEAHEAT_BACKEND_CPU_COVERING_H
#define SEAHEAT_BACKEND_CPU_COVERING_H

#include "backend/cpu/unrolling.h"
#include "kernel/space/cover.h"

typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));

INLINE void show_anomalies(const band *strip, const band_day *day, cell_set valid, strip_day *shown)
{
    ALL_UNROLLED
    for (size_t cell = 0; cell < STRIP_CELLS; cell += REAL_COUNT) {
        put_reals(shown->anomalies, cell, anomalies_from(strip, day, cell, valid >> cell));
    }
}

/* Most cells are in no event, and pay for their anomaly alone. */
INLINE void show_day(const band *strip, int day, strip_day *shown)
{
    const band_day today = band_at(strip, day);
    const cell_set valid = *today.present & *today.defined;
    const cell_set inside = *today.inside & valid;
    if (valid == ~(cell_set)0 && strip->sign == 1) { /* as is usual, and as constants */
        band warm = *strip;
        warm.sign = 1;
        show_anomalies(&warm, &today, ~(cell_set)0, shown);
    } else {
        show_anomalies(strip, &today, valid, shown);
    }
    cell_set at_least[1 + CLASS_COUNT] = {valid, inside};
    for (cell_set left = inside; left;) {
        const size_t cell = (size_t)first_lane(left) / REAL_COUNT * REAL_COUNT;
        add_classes(strip, &today, cell, lanes_from(&left, cell), cell, at_least);
        left ^= lanes_from(&left, cell) << cell;
    }
    UNROLLED
    for (int i = 0; i <= CLASS_COUNT; i++) {
        shown->at_least[i] = at_least[i];
    }
}

INLINE words shifted_from(const strip_day *day, int cell)
{
    return (words)(reals_at(day->anomalies, (size_t)cell) + PARTS_SHIFT);
}

/* Of those cells, whose shifted anomalies the lanes have added up. */
INLINE int64_t parts_of(words shifted, cell_set cells)
{
    uint64_t sum = 0;
    for (int lane = 0; lane < REAL_COUNT; lane++) {
        sum += shifted[lane];
    }
    return (int64_t)(sum - (uint64_t)__builtin_popcountll(cells) * PARTS_SHIFT_BITS);
}

/* `is_own` has the piece's cells as lanes. `changed` gathers the bits that anomalies change. */
INLINE void cover_cells(const strip_day *day, even_cells own, const words *is_own, cover_sums *sums,
                        words *changed)
{
    const int first = own.first / REAL_COUNT * REAL_COUNT;
    words shifted = {0};
    for (int cell = first; cell < own.end; cell += REAL_COUNT) {
        *changed |= shifted_from(day, cell) ^ PARTS_SHIFT_BITS;
        shifted += shifted_from(day, cell) & *is_own++;
    }
    sums->valid_parts += (wide_sum)parts_of(shifted, own.cells) * own.area;
    sums->areas[0] += (uint64_t)(own.area * __builtin_popcountll(day->at_least[0] & own.cells));
    const cell_set inside = day->at_least[1] & own.cells;
    if (!inside) {
        return;
    }
    shifted = (words){0};
    for (int cell = first; cell < own.end; cell += REAL_COUNT) {
        shifted += shifted_from(day, cell) & (words)lanes_in(inside >> cell);
    }
    sums->event_parts += (wide_sum)parts_of(shifted, inside) * own.area;
    for (int i = 1; i <= CLASS_COUNT; i++) {
        sums->areas[i] += (uint64_t)(own.area * __builtin_popcountll(day->at_least[i] & own.cells));
    }
}

static bool cover_days(const strip_day *days, size_t day_count, const even_cells *pieces,
                       size_t piece_count, cover_sums *sums)
{
    words changed = {0};
    for (const even_cells *own = pieces; own < pieces + piece_count; own++) {
        words is_own[STRIP_CELLS / REAL_COUNT];
        for (int cell = own->first / REAL_COUNT * REAL_COUNT, i = 0; cell < own->end;
             cell += REAL_COUNT) {
            is_own[i++] = (words)lanes_in(own->cells >> cell);
        }
        for (size_t day = 0; day < day_count; day++) {
            cover_cells(&days[day], *own, is_own, &sums[day], &changed);
        }
    }
    return !lane_bits((real_flags)(changed >= (uint64_t)(2 * ANOMALY_LIMIT * ANOMALY_PARTS)));
}

#endif
