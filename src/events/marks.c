#include "events/marks.h"

#include <endian.h>
#include <string.h>

#include "backend/cpu/wide.h"
#include "events/algorithm/runs.h"

enum {
    YEAR_DAYS = 365
};

#define FOUR_BITS(first) 1ULL << (first), 2ULL << (first), 4ULL << (first), 8ULL << (first)
#define SIXTEEN_BITS(first)                                                                        \
    FOUR_BITS(first), FOUR_BITS((first) + 4), FOUR_BITS((first) + 8), FOUR_BITS((first) + 12)

/* Compilers vectorise a loop that looks bits up, but not one that shifts. */
static const cell_set bit_of[STRIP_CELLS] = {SIXTEEN_BITS(0), SIXTEEN_BITS(16), SIXTEEN_BITS(32),
                                             SIXTEEN_BITS(48)};

#define FLAG_PRESENT(type)                                                                         \
    for (size_t i = 0; i < STRIP_CELLS; i++) {                                                     \
        const type sample = ((const type *)samples)[first + i];                                    \
        flags[i] = (sample >= (type)encoding->low) & (sample <= (type)encoding->high) &            \
                   (sample != (type)encoding->marker);                                             \
    }

INLINE cell_set present_cells(const sample_encoding *encoding, sample_type type,
                              const void *samples, size_t first)
{
    uint8_t flags[STRIP_CELLS];
    if (type == SAMPLE_INT16) {
        FLAG_PRESENT(int16_t)
    } else if (type == SAMPLE_FLOAT32) {
        FLAG_PRESENT(float)
    } else {
        FLAG_PRESENT(double)
    }
    cell_set present = 0;
    for (size_t i = 0; i < STRIP_CELLS; i += 8) {
        uint64_t eight;
        memcpy(&eight, &flags[i], sizeof eight);
        /* The product gathers the low bit of each byte in its top byte. */
        present |= (le64toh(eight) * 0x0102040810204080U >> 56) << i;
    }
    return present;
}

INLINE cell_set cells_above(const sample_encoding *encoding, sample_type type, const band_day *day,
                            size_t first)
{
    cell_set above = 0;
    for (size_t i = 0; i < STRIP_CELLS; i++) {
        const double value =
            sample_at(type, day->samples, first + i) * encoding->scale + encoding->offset;
        above |= bit_of[i] & -(cell_set)(value > day->thresholds[first + i]);
    }
    return above;
}

INLINE void compare_strip(const sample_encoding *encoding, sample_type type, const band_day *day,
                          size_t strip)
{
    const size_t first = strip * STRIP_CELLS;
    const cell_set present = present_cells(encoding, type, day->samples, first);
    const cell_set judged = present & day->defined[strip];
    day->present[strip] = present;
    day->hot[strip] = judged ? judged & cells_above(encoding, type, day, first) : 0;
}

INLINE void compare_days_of(const band *self, sample_type type)
{
    const sample_encoding encoding = self->encoding;
    const size_t strip_bytes = STRIP_CELLS * sample_bytes(type);
    const int count = self->window.end - self->window.first;
    /* Days that are a year apart follow each other, to find their thresholds still in the cache. */
    for (int start = 0; start < YEAR_DAYS; start++) {
        for (int i = start; i < count; i += YEAR_DAYS) {
            const int next = i + YEAR_DAYS < count ? i + YEAR_DAYS : (start + 1) % count;
            const char *ahead = self->days[next].samples;
            for (size_t strip = 0; strip < self->strips; strip++) {
                for (size_t byte = 0; byte < strip_bytes; byte += 64) {
                    __builtin_prefetch(ahead + strip * strip_bytes + byte, 0, 2);
                }
                compare_strip(&encoding, type, &self->days[i], strip);
            }
        }
    }
}

INLINE void compare_days(const band *self)
{
    if (self->encoding.type == SAMPLE_INT16) {
        compare_days_of(self, SAMPLE_INT16);
    } else if (self->encoding.type == SAMPLE_FLOAT32) {
        compare_days_of(self, SAMPLE_FLOAT32);
    } else {
        compare_days_of(self, SAMPLE_FLOAT64);
    }
}

WITH_WIDE_VECTORS void compare_days_widely(const band *self)
{
    compare_days(self);
}

void mark_events(const band *self, const instruction_set *isa)
{
    if (has_wide_vectors(isa)) {
        compare_days_widely(self);
    } else {
        compare_days(self);
    }
    mark_inside(self, 0, self->strips);
}

bool has_judged_day(const band *self)
{
    cell_set found = 0;
    for (int day = self->batch.first; day < self->batch.end && !found; day++) {
        for (size_t strip = 0; strip < self->strips; strip++) {
            found |= band_at(self, day)->present[strip] & band_at(self, day)->defined[strip];
        }
    }
    return found;
}
