/* From the pools' lists and sums to their results. The arithmetic is a long chain for each pool, so
 * it is left until a turn has several, whose chains overlap. */
#ifndef SEAHEAT_BACKEND_CPU_POOLS_H
#define SEAHEAT_BACKEND_CPU_POOLS_H

#include "backend/cpu/columns.h"
#include "kernel/curves/pool_row.h"

/* Of one pool, where it has any. */
typedef struct {
    reals missing[PART_COUNT];
    reals raised[PART_COUNT];
} pool_gaps;

/* The pools that a group has just ended. */
typedef struct {
    reals sums[TURN_COLUMNS][PART_COUNT];
    reals counts[TURN_COLUMNS][PART_COUNT]; /* only for those with gaps */
    key_pair keys[SEAHEAT_MAX_PERCENTILES][TURN_COLUMNS];
    bool has_gaps[TURN_COLUMNS];
} turn;

/* Without gaps, all lanes want the same two entries of the union of a pool's halves. */
INLINE void find_keys(const ladder *side, const lanes *core, const lanes *run, turn *ended,
                      int pool)
{
    static const int usual_counts[2] = {USUAL_DEPTH, USUAL_YEARS};
    for (int i = 0; i < side->percentile_count; i++) {
        const int to = side->percentiles[i].full_depth - side->dropped;
        const bool is_usual = to == USUAL_DEPTH && side->years == USUAL_YEARS;
        ended->keys[i][pool] = is_usual ? merge_pair(core, run, usual_counts, USUAL_DEPTH)
                                        : merge_any_pair(core, run, side->half_counts, to);
    }
}

INLINE lanes pick_entries(const lanes *entries, const int32_t *places)
{
    lanes picked;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        picked[lane] = entries[places[lane]][lane];
    }
    return picked;
}

/* With gaps, each lane picks its own from all the entries that any could want. */
NETWORK void pick_keys(const ladder *side, const lanes *entries, const pool_gaps *gaps, turn *ended,
                       int pool)
{
    reals *counts = ended->counts[pool];
    EACH_PART (part) {
        counts[part] = (double)(side->years * side->window) - gaps->missing[part];
    }
    for (int i = 0; i < side->percentile_count; i++) {
        _Alignas(lanes) int32_t nearer[LANE_COUNT];
        _Alignas(lanes) int32_t farther[LANE_COUNT];
        EACH_PART (part) {
            const reals rank = rank_among(side->percentiles[i].rule, counts[part]);
            const reals depth = depth_of(rank, counts[part], side->is_from_top);
            const reals place = where(
                depth > 0, depth - 1 + gaps->raised[part] - (double)side->dropped, reals_of(0));
            store_counts(&farther[part * REAL_COUNT], place);
            store_counts(&nearer[part * REAL_COUNT], where(depth > 1, place - 1, place));
        }
        ended->keys[i][pool] =
            (key_pair){pick_entries(entries, nearer), pick_entries(entries, farther)};
    }
}

/* Pool i has the `window` columns from sums[i + 1] on. Sums of integers are exact, so they slide on
 * from the `latest`. Others are added up in date order. */
INLINE void sum_pools(const column_sum *sums, int window, int count, reals *latest, turn *ended)
{
#if SAMPLE_BITS == 16
    for (int i = 0; i < count; i++) {
        const column_sum change = {{sums[i + window].halves[0] - sums[i].halves[0],
                                    sums[i + window].halves[1] - sums[i].halves[1]}};
        EACH_PART (part) {
            ended->sums[i][part] = latest[part] += sum_part(&change, part);
        }
    }
#else
    (void)count;
    (void)latest;
    EACH_PART (part) {
        reals totals[TURN_COLUMNS] = {0};
        for (const column_sum *day = sums + 1; day <= sums + window; day++) {
            UNROLLED
            for (int i = 0; i < TURN_COLUMNS; i++) {
                totals[i] += sum_part(&day[i], part);
            }
        }
        UNROLLED
        for (int i = 0; i < TURN_COLUMNS; i++) {
            ended->sums[i][part] = totals[i];
        }
    }
#endif
}

INLINE void write_mean(const sample_encoding *encoding, reals full, const reals *sums,
                       const reals *counts, bool has_gaps, pool_row row)
{
    EACH_PART (part) {
        const reals count = has_gaps ? counts[part] : full;
        store_counts(&row.samples[part * REAL_COUNT], count);
        values_in(row, 0)[part] =
            settle(mean_of(encoding, sums[part], count), has_gaps ? count : reals_of(1));
    }
}

INLINE void write_threshold(const ladder *side, const ladder_percentile *wanted, key_pair keys,
                            const reals *counts, bool has_gaps, pool_row row)
{
    const sample_encoding encoding = side->encoding;
    const rank_rule rule = wanted->rule;
    const reals full_fraction = reals_of(wanted->full_fraction);
    const lanes flip = lanes_of(FLIP(side->is_mirrored));
    const lanes lower_keys = MIRROR(side->is_from_top ? keys.farther : keys.nearer, flip);
    const lanes upper_keys = MIRROR(side->is_from_top ? keys.nearer : keys.farther, flip);
    reals *out = values_in(row, wanted->value_number);
    EACH_PART (part) {
        const reals lower = unpack(&encoding, lanes_part(lower_keys, part));
        const reals upper = unpack(&encoding, lanes_part(upper_keys, part));
        out[part] = has_gaps ? settle(interpolate(rank_among(rule, counts[part]), lower, upper),
                                      counts[part])
                             : settle(part_way(full_fraction, lower, upper), reals_of(1));
    }
}

/* As a constant, `has_gaps` spares most of the arithmetic where it is false. */
INLINE void write_pool(const ladder *side, const turn *ended, int pool, bool has_gaps, pool_row row)
{
    const sample_encoding encoding = side->encoding;
    write_mean(&encoding, reals_of(side->years * side->window), ended->sums[pool],
               ended->counts[pool], has_gaps, row);
    for (int i = 0; i < side->percentile_count; i++) {
        write_threshold(side, &side->percentiles[i], ended->keys[i][pool], ended->counts[pool],
                        has_gaps, row);
    }
}

NETWORK void write_pools(const ladder *restrict side, const turn *restrict ended,
                         const pool_row *restrict rows, int first, int end)
{
    for (int pool = first; pool < end; pool++) {
        if (ended->has_gaps[pool]) {
            write_pool(side, ended, pool, true, rows[pool]);
        } else {
            write_pool(side, ended, pool, false, rows[pool]);
        }
    }
}

INLINE void write_empty_pool(const ladder *side, pool_row row)
{
    EACH_PART (part) {
        store_counts(&row.samples[part * REAL_COUNT], reals_of(0));
        values_in(row, 0)[part] = reals_of(NAN);
        for (int i = 0; i < side->percentile_count; i++) {
            values_in(row, side->percentiles[i].value_number)[part] = reals_of(NAN);
        }
    }
}

#endif
