/* From a pool's two lists and the tallies of its columns, to its results. */
#ifndef SEAHEAT_KERNEL_CURVES_POOL_H
#define SEAHEAT_KERNEL_CURVES_POOL_H

#include "kernel/curves/lists.h"
#include "kernel/curves/pool_row.h"

/* A back end may keep results out of its cache. */
#ifndef write_once
#define write_once(address, value) (*(address) = (value))
#endif

/* And it may limit the unrolling of a loop. */
#ifndef KEPT_SHORT
#define KEPT_SHORT
#endif

/* The sum and count of a pool's samples. */
typedef struct {
    reals sum[PART_COUNT];
    reals count[PART_COUNT];
} pool_total;

INLINE tally *tally_at(tally *tallies, int position)
{
    return &tallies[(ptrdiff_t)position * LIST_STEP];
}

INLINE void clear_total(pool_total *self)
{
    EACH_PART (part) {
        self->sum[part] = self->count[part] = reals_of(0);
    }
}

/* Counts and sums of integers are exact, so a column can be taken out of a total again. */
#define IS_SUM_EXACT BY_TYPE(true, false, false)

INLINE void replace_tally(pool_total *total, tally *leaving, const tally *entering)
{
    EACH_PART (part) {
        total->count[part] += tally_count(entering, part) - tally_count(leaving, part);
        if (IS_SUM_EXACT) {
            total->sum[part] += tally_sum(entering, part) - tally_sum(leaving, part);
        }
    }
    *leaving = *entering;
}

INLINE void add_sums(tally *tallies, int first, int end, reals *sums)
{
    KEPT_SHORT
    for (int i = first; i < end; i++) {
        EACH_PART (part) {
            sums[part] += tally_sum(tally_at(tallies, i), part);
        }
    }
}

/* `tallies` is a ring, which is added up in date order so that blocks leave no trace in the sum. */
INLINE void sum_afresh(tally *tallies, int window, int oldest, pool_total *total)
{
    pool_total fresh;
    clear_total(&fresh);
    add_sums(tallies, oldest, window, fresh.sum);
    add_sums(tallies, 0, oldest, fresh.sum);
    EACH_PART (part) {
        total->sum[part] = fresh.sum[part];
    }
}

/* For each lane, the keys on either side of a percentile, and the depth of the farther. */
typedef struct {
    reals depths[PART_COUNT];
    reals farther[PART_COUNT];
    reals nearer[PART_COUNT];
} bracket;

INLINE int deepest_lane(const bracket *self)
{
    reals deeper = self->depths[0];
    EACH_PART (part) {
        deeper = where(self->depths[part] > deeper, self->depths[part], deeper);
    }
    return (int)deeper;
}

/* Missing samples give lanes different depths, though seldom many. Clears the depths. */
INLINE void fill_bracket(list_shape shape, list prefix, list suffix, bracket *self)
{
    for (int depth = deepest_lane(self); depth > 0; depth = deepest_lane(self)) {
        lanes farther;
        lanes nearer;
        if (stays_in_registers(shape) && depth == shape.depth) {
            /* As a constant, the usual depth spares a test for each entry. */
            select_pair(shape, prefix, suffix, shape.depth, &farther, &nearer);
        } else {
            select_pair(shape, prefix, suffix, depth, &farther, &nearer);
        }
        EACH_PART (part) {
            const reals wanted = self->depths[part];
            const double served = depth;
            self->farther[part] =
                where(wanted == served, lanes_part(farther, part), self->farther[part]);
            self->nearer[part] =
                where(wanted == served, lanes_part(nearer, part), self->nearer[part]);
            self->depths[part] = where(wanted == served, reals_of(0), wanted);
        }
    }
}

INLINE void write_threshold(const sweep *side, list_shape shape, list prefix, list suffix,
                            const pool_total *total, rank_rule rule, reals *out)
{
    reals ranks[PART_COUNT];
    bracket keys;
    EACH_PART (part) {
        ranks[part] = rank_among(rule, total->count[part]);
        keys.depths[part] = depth_of(ranks[part], total->count[part], side->is_from_top);
        keys.farther[part] = keys.nearer[part] = reals_of(0);
    }
    fill_bracket(shape, prefix, suffix, &keys);
    EACH_PART (part) {
        const reals far =
            unpack(&side->encoding, stored_value(keys.farther[part], side->is_mirrored));
        const reals near =
            unpack(&side->encoding, stored_value(keys.nearer[part], side->is_mirrored));
        const reals threshold = interpolate(ranks[part], side->is_from_top ? far : near,
                                            side->is_from_top ? near : far);
        write_once(&out[part], settle(threshold, total->count[part]));
    }
}

INLINE void write_pool(const sweep *side, list_shape shape, list prefix, list suffix,
                       const pool_total *total, pool_row row)
{
    EACH_PART (part) {
        const reals count = total->count[part];
        const reals mean = mean_of(&side->encoding, total->sum[part], count);
        write_once(&row.samples[part], (int32_t)count);
        write_once(&values_in(row, 0)[part], settle(mean, count));
    }
    for (int i = 0; i < side->percentile_count; i++) {
        write_threshold(side, shape, prefix, suffix, total, side->rules[i],
                        values_in(row, side->value_numbers[i]));
    }
}

INLINE void write_empty_pool(const sweep *side, pool_row row)
{
    EACH_PART (part) {
        write_once(&row.samples[part], 0);
        write_once(&values_in(row, 0)[part], reals_of(NAN));
        for (int i = 0; i < side->percentile_count; i++) {
            write_once(&values_in(row, side->value_numbers[i])[part], reals_of(NAN));
        }
    }
}

#endif
