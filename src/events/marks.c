#include "events/marks.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define FOUR_BITS(first) 1ULL << (first), 2ULL << (first), 4ULL << (first), 8ULL << (first)
#define SIXTEEN_BITS(first)                                                                        \
    FOUR_BITS(first), FOUR_BITS((first) + 4), FOUR_BITS((first) + 8), FOUR_BITS((first) + 12)

/* Compilers vectorise a loop that looks bits up, but not one that shifts. */
static const cell_set bit_of[STRIP_CELLS] = {SIXTEEN_BITS(0), SIXTEEN_BITS(16), SIXTEEN_BITS(32),
                                             SIXTEEN_BITS(48)};

ALWAYS_INLINE void compare_strip(const sample_encoding *encoding, sample_type type,
                                 const band_day *day, size_t strip)
{
    const size_t first = strip * STRIP_CELLS;
    cell_set present = 0;
    cell_set hot = 0;
    for (size_t i = 0; i < STRIP_CELLS; i++) {
        const double sample = sample_at(type, day->samples, first + i);
        const bool is_present =
            (sample >= encoding->low) & (sample <= encoding->high) & (sample != encoding->marker);
        const bool is_above =
            sample * encoding->scale + encoding->offset > day->thresholds[first + i];
        present |= bit_of[i] & -(cell_set)is_present;
        hot |= bit_of[i] & -(cell_set)is_above;
    }
    day->present[strip] = present;
    day->hot[strip] = hot & present & day->defined[strip];
}

ALWAYS_INLINE void compare_days_of(const band *self, sample_type type)
{
    const sample_encoding encoding = self->encoding;
    const size_t strip_bytes = STRIP_CELLS * sample_bytes(type);
    for (int day = self->window.first; day < self->window.end; day++) {
        /* Days are too far apart for the processor to foresee. */
        const char *next = band_at(self, day + 1 < self->window.end ? day + 1 : day)->samples;
        for (size_t strip = 0; strip < self->strips; strip++) {
            for (size_t byte = 0; byte < strip_bytes; byte += 64) {
                __builtin_prefetch(next + strip * strip_bytes + byte, 0, 2);
            }
            compare_strip(&encoding, type, band_at(self, day), strip);
        }
    }
}

ALWAYS_INLINE void compare_days(const band *self)
{
    if (self->encoding.type == SAMPLE_INT16) {
        compare_days_of(self, SAMPLE_INT16);
    } else if (self->encoding.type == SAMPLE_FLOAT32) {
        compare_days_of(self, SAMPLE_FLOAT32);
    } else {
        compare_days_of(self, SAMPLE_FLOAT64);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2")))
#endif
static void
compare_days_widely(const band *self)
{
    compare_days(self);
}

static void keep_long_runs(const band *self)
{
    const int length = self->job->rules->min_duration;
    for (int day = self->window.first; day < self->window.end; day++) {
        memset(band_at(self, day)->inside, 0, self->strips * sizeof(cell_set));
    }
    for (int day = self->window.first; day + length <= self->window.end; day++) {
        const band_day *days = band_at(self, day);
        for (size_t strip = 0; strip < self->strips; strip++) {
            cell_set stays_hot = ~(cell_set)0;
            for (int i = 0; i < length; i++) {
                stays_hot &= days[i].hot[strip];
            }
            for (int i = 0; i < length; i++) {
                days[i].inside[strip] |= stays_hot;
            }
        }
    }
}

/* For the runs that end on days[0]. `reach` days follow that one in the window. */
static void join_next_runs(const band_day *days, size_t strip, int max_gap, int reach)
{
    cell_set waiting = days[0].inside[strip];
    for (int gap = 1; gap <= max_gap && gap < reach && waiting; gap++) {
        waiting &= ~days[gap].inside[strip] & days[gap].defined[strip];
        const cell_set joined = waiting & days[gap + 1].inside[strip];
        for (int i = 1; i <= gap; i++) {
            days[i].inside[strip] |= joined;
        }
    }
}

void mark_events(const band *self, const instruction_set *isa)
{
    if (isa->vector_bytes >= 32) {
        compare_days_widely(self);
    } else {
        compare_days(self);
    }
    keep_long_runs(self);
    for (int day = self->window.first; day < self->batch.end; day++) {
        for (size_t strip = 0; strip < self->strips; strip++) {
            join_next_runs(band_at(self, day), strip, self->job->rules->max_gap,
                           self->window.end - 1 - day);
        }
    }
}
