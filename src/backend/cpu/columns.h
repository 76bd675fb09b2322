/* From a column's samples to its keys, and to its share of the pools' sums and counts. */
#ifndef SEAHEAT_BACKEND_CPU_COLUMNS_H
#define SEAHEAT_BACKEND_CPU_COLUMNS_H

#include "backend/cpu/merging.h"
#include "backend/cpu/sums.h"
#include "kernel/curves/plan.h"

/* A vector of cells on one day of each year. */
typedef struct {
    const sample *cells;
    const size_t *row_starts;
    int years;
} column;

typedef struct {
    lanes low;
    lanes high;
    lanes marker;
    lanes flip;
} sieve;

INLINE sieve sieve_for(const ladder *side)
{
    return (sieve){lanes_of((sample)side->encoding.low), lanes_of((sample)side->encoding.high),
                   lanes_of((sample)side->encoding.marker), lanes_of(FLIP(side->is_mirrored))};
}

INLINE const lanes *year_of(column samples, int year)
{
    return (const lanes *)(samples.cells + samples.row_starts[year]);
}

INLINE bool has_any_sample(const sieve *filter, column samples)
{
    lane_flags any = {0};
    for (int year = 0; year < samples.years; year++) {
        any |= lanes_present(*year_of(samples, year), filter->low, filter->high, filter->marker);
    }
    return any_flag(any);
}

/* Missing samples get the lowest key. Returns how many there are. */
NETWORK lanes sift_column(const sieve *restrict filter, column samples, lanes *restrict keys,
                          column_sum *total)
{
    column_sum sum = *total;
    lanes gaps = lanes_of((sample)samples.years);
    for (int year = 0; year < samples.years; year++) {
        const lanes stored = *year_of(samples, year);
        const lane_flags is_present =
            lanes_present(stored, filter->low, filter->high, filter->marker);
        const lanes kept = lanes_where(is_present, stored, lanes_of(0));
        add_samples(&sum, &kept);
        gaps = lanes_add_where(is_present, gaps, lanes_of(-1));
        keys[year] = lanes_where(is_present, MIRROR(stored, filter->flip), lanes_of(LOWEST));
    }
    *total = sum;
    return gaps;
}

/* Widening every int16 would cost a third as much as the sort. So they are summed in runs that
 * wrap around, and still tell their true sums if the samples lie within 6,551 of each other. */
#define WRAPPED_YEARS 10
#define WRAPPED_COUNT BY_TYPE(USUAL_YEARS / WRAPPED_YEARS, 1, 1)

/* What a generated sort reads: keys, or else samples, which it sums. */
typedef struct {
    column_sum sum;
    uint16s wrapped[WRAPPED_COUNT];
    bool has_keys;
    const lanes *keys;
    column samples;
    some_rows ahead;
} key_source;

INLINE lanes take_key(key_source *self, int year)
{
    if (self->has_keys) {
        return self->keys[year];
    }
    const lanes *stored = year_of(self->samples, year);
#if SAMPLE_BITS == 16
    self->wrapped[year / WRAPPED_YEARS] += (uint16s)*stored;
    COMPUTE_NOW(self->wrapped[year / WRAPPED_YEARS]);
#else
    add_samples(&self->sum, stored);
    COMPUTE_NOW(self->sum.halves[0]);
    COMPUTE_NOW(self->sum.halves[SUM_COUNT - 1]);
#endif
    return *stored;
}

INLINE void after_exchange(const key_source *self, int exchange, int exchanges)
{
    if (!self->has_keys) {
        prefetch_at(self->ahead, ROWS_PER_SORT, exchange, exchanges);
    }
}

#include "compiled_sorts.h"

/* Completes the sum of samples from `least` to `most`. Returns false where that cannot be done, or
 * where it shows a NaN. */
INLINE bool finish_sum(key_source *self, lanes least, lanes most)
{
#if SAMPLE_BITS == 16
    const uint16s spread = (uint16s)most - (uint16s)least;
    const uint16s base = (uint16s)least * WRAPPED_YEARS;
    UNROLLED
    for (int half = 0; half < SUM_COUNT; half++) {
        self->sum.halves[half] += int16_half(least, half) * USUAL_YEARS;
        UNROLLED
        for (int i = 0; i < WRAPPED_COUNT; i++) {
            self->sum.halves[half] += uint16_half(self->wrapped[i] - base, half);
        }
    }
    return !any_flag(
        lanes_below(lanes_of(UINT16_MAX / WRAPPED_YEARS / 2 - 1), (lanes)(spread / 2)));
#else
    (void)least;
    (void)most;
    const reals both = self->sum.halves[0] + self->sum.halves[SUM_COUNT - 1];
    return !any_nan(both);
#endif
}

/* Sorts the samples of USUAL_YEARS as if there were no gaps, which spares most of the work. If the
 * ends of the list prove that right, adds to the sum and returns true. */
NETWORK bool sort_samples(const sieve *filter, const sample *cells, const size_t *row_starts,
                          lanes *restrict keys, column_sum *restrict sum, prefetcher *ahead)
{
    key_source source = {.sum = *sum,
                         .samples = {cells, row_starts, USUAL_YEARS},
                         .ahead = next_rows(ahead, ROWS_PER_SORT)};
    sort_30(&source, keys);
    const lanes most = keys[0];
    const lanes least = keys[USUAL_YEARS - 1];
    const lane_flags may_have_gap = lanes_within(filter->marker, least, most) |
                                    lanes_below(least, filter->low) |
                                    lanes_below(filter->high, most);
    if (!finish_sum(&source, least, most) || any_flag(may_have_gap)) {
        return false;
    }
    *sum = source.sum;
    return true;
}

/* From sorted samples to the sorted keys of a mirrored ladder. */
INLINE void mirror_list(lanes *keys, int count)
{
    const lanes flip = lanes_of(FLIP(true));
    for (int i = 0; i < count / 2; i++) {
        const lanes first = keys[i];
        keys[i] = MIRROR(keys[count - 1 - i], flip);
        keys[count - 1 - i] = MIRROR(first, flip);
    }
}

/* Of at most USUAL_YEARS keys, with room for as many. */
NETWORK void sort_short(lanes *keys, int count)
{
    key_source source = {.has_keys = true, .keys = keys};
#define SORT_IF_ENOUGH(years)                                                                      \
    if (count <= (years)) {                                                                        \
        fill_lowest(keys + count, (years)-count);                                                  \
        sort_##years(&source, keys);                                                               \
        return;                                                                                    \
    }
    CPU_SORTS(SORT_IF_ENOUGH)
}

/* Gives a share of the gaps the highest key, and returns how many. `owed` carries each lane's
 * fraction of one over to the next column, so that every pool has its share to within one. */
static lanes raise_gaps(const ladder *side, lanes *keys, int count, lanes gaps, double *owed)
{
    lanes raised;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const double due = owed[lane] + side->raised_share * (double)gaps[lane];
        raised[lane] = (sample)(int32_t)due;
        owed[lane] = due - (int32_t)due;
    }
    lanes seen = lanes_of(0);
    for (int year = 0; year < count; year++) {
        const lane_flags is_lowest = lanes_within(keys[year], lanes_of(LOWEST), lanes_of(LOWEST));
        keys[year] =
            lanes_where(is_lowest & lanes_below(seen, raised), lanes_of(HIGHEST), keys[year]);
        seen = lanes_add_where(is_lowest, seen, lanes_of(1));
    }
    return raised;
}

#endif
