/* The rest of the lanes layer for devices, whose threads take their one or two lanes in turn. */
#ifndef SEAHEAT_BACKEND_ALGORITHM_SCALAR_H
#define SEAHEAT_BACKEND_ALGORITHM_SCALAR_H

#include "backend/algorithm/sample.h"

typedef union {
    lanes all;
    sample lane[LANE_COUNT];
} lane_view;

INLINE lanes lanes_of(sample value)
{
    lane_view same;
    EACH_PART (part) {
        same.lane[part] = value;
    }
    return same.all;
}

INLINE reals lanes_part(lanes values, int part)
{
    const lane_view view = {values};
    return view.lane[part];
}

INLINE void store_counts(int32_t *to, reals counts)
{
    *to = (int32_t)counts;
}

typedef struct {
    sample low;
    sample high;
    sample marker;
    sample flip;
    BY_TYPE(int32_t, double, double) sums[LANE_COUNT];
    int32_t counts[LANE_COUNT];
} sieve;

INLINE sieve sieve_for(const sample_encoding *encoding, bool is_mirrored)
{
    const sieve empty = {(sample)encoding->low,
                         (sample)encoding->high,
                         (sample)encoding->marker,
                         FLIP(is_mirrored),
                         {0},
                         {0}};
    return empty;
}

/* Returns the keys of `stored`, with LOWEST for those that are missing. */
INLINE lanes sieve_pass(sieve *self, lanes stored)
{
    lane_view view = {stored};
    EACH_PART (part) {
        const sample value = view.lane[part];
        const bool is_present =
            (value >= self->low) & (value <= self->high) & (value != self->marker);
        self->sums[part] += is_present ? value : 0;
        self->counts[part] += is_present;
        view.lane[part] = (sample)(is_present ? MIRROR(value, self->flip) : LOWEST);
    }
    return view.all;
}

INLINE reals sieve_sum(const sieve *self, int part)
{
    return self->sums[part];
}

INLINE reals sieve_count(const sieve *self, int part)
{
    return self->counts[part];
}

INLINE bool sieve_has_passed_any(const sieve *self)
{
    return self->counts[0] + self->counts[LANE_COUNT - 1] > 0;
}

#endif
