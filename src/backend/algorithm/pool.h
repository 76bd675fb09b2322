/* From a pool's two lists and the tallies of its columns, to its results. */
#ifndef SEAHEAT_BACKEND_ALGORITHM_POOL_H
#define SEAHEAT_BACKEND_ALGORITHM_POOL_H

#include "backend/algorithm/lists.h"

/* The sum and count of the samples present. */
typedef struct {
    double sum[LANE_COUNT];
    int32_t count[LANE_COUNT];
} tally;

/* Where a group's results for one pool go. */
typedef struct {
    double *values;
    int32_t *samples;
    size_t stride;
} pool_row;

/* Curves without `rows` take the pools in order. */
INLINE pool_row row_of_pool(const sweep *job, const curves *result, int pool, size_t cell)
{
    const size_t row = (size_t)(result->rows ? result->rows[pool] : pool);
    const pool_row place = {&result->values[row * job->values_per_pool * result->stride + cell],
                            &result->samples[row * result->stride + cell], result->stride};
    return place;
}

INLINE void clear_tally(tally *self)
{
    EACH_LANE(lane)
    {
        self->sum[lane] = 0;
        self->count[lane] = 0;
    }
}

/* `tallies` is a ring, which is added up in date order so that blocks leave no trace in the sum. */
INLINE void add_tallies(const tally *tallies, int window, int oldest, tally *total)
{
    clear_tally(total);
    for (int i = oldest; i < oldest + window; i++) {
        const tally *column = &AT(tallies, i < window ? i : i - window);
        EACH_LANE(lane)
        {
            total->sum[lane] += column->sum[lane];
        }
        EACH_LANE(lane)
        {
            total->count[lane] += column->count[lane];
        }
    }
}

INLINE int32_t deepest_lane(const int32_t *depths)
{
    int32_t deepest = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        deepest = depths[lane] > deepest ? depths[lane] : deepest;
    }
    return deepest;
}

/* Missing samples give lanes different depths, though seldom many. Clears `depths`. */
INLINE void select_by_lane(list_shape shape, const lanes *prefix, const lanes *suffix,
                           int32_t *depths, lane_view *farther, lane_view *nearer)
{
    farther->all = nearer->all = lanes_of(0);
    for (int32_t depth = deepest_lane(depths); depth > 0; depth = deepest_lane(depths)) {
        lane_view far;
        lane_view near;
        select_pair(shape, prefix, suffix, depth, &far.all, &near.all);
        EACH_LANE(lane)
        {
            const bool is_served = depths[lane] == depth;
            farther->lane[lane] = choose(is_served, far.lane[lane], farther->lane[lane]);
            nearer->lane[lane] = choose(is_served, near.lane[lane], nearer->lane[lane]);
            depths[lane] = is_served ? 0 : depths[lane];
        }
    }
}

INLINE void write_threshold(const sweep *job, list_shape shape, const lanes *prefix,
                            const lanes *suffix, const tally *total, rank_rule rule, double *out)
{
    const sample_encoding encoding = job->encoding;
    const int32_t min_samples = job->min_samples;
    const bool is_from_top = job->is_from_top;
    const sample flip = job->is_mirrored ? FLIP : NO_FLIP;
    int32_t depths[LANE_COUNT];
    EACH_LANE(lane)
    {
        depths[lane] = depth_of(rule, total->count[lane], is_from_top);
    }
    lane_view farther;
    lane_view nearer;
    select_by_lane(shape, prefix, suffix, depths, &farther, &nearer);
    lane_view lower;
    lane_view upper;
    lower.all = is_from_top ? farther.all : nearer.all;
    upper.all = is_from_top ? nearer.all : farther.all;
    EACH_LANE(lane)
    {
        const double threshold = interpolate(rank_among(rule, total->count[lane]),
                                             unpack(&encoding, MIRROR(lower.lane[lane], flip)),
                                             unpack(&encoding, MIRROR(upper.lane[lane], flip)));
        out[lane] = settle(threshold, total->count[lane] >= min_samples);
    }
}

INLINE void write_pool(const sweep *job, list_shape shape, const lanes *prefix, const lanes *suffix,
                       const tally *total, pool_row row)
{
    const sample_encoding encoding = job->encoding;
    const int32_t min_samples = job->min_samples;
    EACH_LANE(lane)
    {
        const int32_t count = total->count[lane];
        row.samples[lane] = count;
        row.values[lane] =
            settle(mean_of(&encoding, total->sum[lane], count), count >= min_samples);
    }
    for (int i = 0; i < job->percentile_count; i++) {
        write_threshold(job, shape, prefix, suffix, total, job->rules[i],
                        &row.values[job->value_numbers[i] * row.stride]);
    }
}

INLINE void write_empty_pool(const sweep *job, pool_row row)
{
    EACH_LANE(lane)
    {
        row.samples[lane] = 0;
        row.values[lane] = NAN;
    }
    for (int i = 0; i < job->percentile_count; i++) {
        double *threshold = &row.values[job->value_numbers[i] * row.stride];
        EACH_LANE(lane)
        {
            threshold[lane] = NAN;
        }
    }
}

#endif
