/* Lanes as one SIMD vector of VECTOR_BYTES. */
#ifndef SEAHEAT_BACKEND_CPU_LANES_H
#define SEAHEAT_BACKEND_CPU_LANES_H

#include "backend/cpu/instructions.h"

#define LANE_COUNT (VECTOR_BYTES * 8 / SAMPLE_BITS)
#define LIST_STEP 1
#define NETWORK static __attribute__((noinline))
#define HAS_MANY_REGISTERS false
#define UNROLLED

typedef union {
    lanes all;
    int32s all_int32s;
    half_int16s int16s[2];
    half_int32s int32s[2];
    half_floats floats[2];
    uint64_t words[VECTOR_BYTES / 8];
} halves;

INLINE lanes lanes_of(sample value)
{
    return value - (lanes){0};
}

INLINE int32s int16_half(lanes values, int half)
{
    return widen_int16s((halves){.all = values}.int16s[half]);
}

INLINE reals int32_half(int32s values, int half)
{
    return widen_int32s((halves){.all_int32s = values}.int32s[half]);
}

INLINE reals float_half(lanes values, int half)
{
    return widen_floats((halves){.all = values}.floats[half]);
}

INLINE reals lanes_part(lanes values, int part)
{
    (void)part;
    return BY_TYPE(int32_half(int16_half(values, part / 2), part % 2), float_half(values, part),
                   values);
}

INLINE void store_counts(int32_t *to, reals counts)
{
    *(half_int32s *)to = narrow_reals(counts);
}

/* Sums are wider than samples, but for float64. */
#define SUM_COUNT BY_TYPE(2, 2, 1)

typedef struct {
    BY_TYPE(int32s, reals, reals) sums[SUM_COUNT];
    lanes counts;
} tally;

typedef struct {
    lanes low;
    lanes high;
    lanes marker;
    lanes flip;
    tally counted;
} sieve;

INLINE sieve sieve_for(const sample_encoding *encoding, bool is_mirrored)
{
    return (sieve){.low = lanes_of((sample)encoding->low),
                   .high = lanes_of((sample)encoding->high),
                   .marker = lanes_of((sample)encoding->marker),
                   .flip = lanes_of(FLIP(is_mirrored))};
}

INLINE lanes sieve_pass(sieve *self, lanes stored)
{
    const lane_flags is_present = lanes_present(stored, self->low, self->high, self->marker);
    tally *counted = &self->counted;
#if SAMPLE_BITS == 64
    counted->sums[0] = lanes_add_where(is_present, counted->sums[0], stored);
#else
    const lanes kept = lanes_where(is_present, stored, lanes_of(0));
    for (int i = 0; i < SUM_COUNT; i++) {
        counted->sums[i] += BY_TYPE(int16_half, lanes_part, lanes_part)(kept, i);
    }
#endif
    counted->counts = lanes_add_where(is_present, counted->counts, lanes_of(1));
    return lanes_where(is_present, MIRROR(stored, self->flip), lanes_of(LOWEST));
}

INLINE reals tally_sum(const tally *self, int part)
{
    return BY_TYPE(int32_half(self->sums[part / 2], part % 2), self->sums[part], self->sums[part]);
}

INLINE reals tally_count(const tally *self, int part)
{
    return lanes_part(self->counts, part);
}

INLINE bool tally_has_any(const tally *self)
{
    const halves counts = {.all = self->counts};
    uint64_t any = 0;
    for (int i = 0; i < VECTOR_BYTES / 8; i++) {
        any |= counts.words[i];
    }
    return any != 0;
}

#endif
