#include "pass/events/event_days.h"

#include <endian.h>
#include <string.h>

#include "backend/cpu/wide.h"
#include "kernel/events/runs.h"

enum {
    YEAR_DAYS = 365
};

#define FOUR_BITS(first) 1ULL << (first), 2ULL << (first), 4ULL << (first), 8ULL << (first)
#define SIXTEEN_BITS(first)                                                                        \
    FOUR_BITS(first), FOUR_BITS((first) + 4), FOUR_BITS((first) + 8), FOUR_BITS((first) + 12)

/* Compilers vectorise a loop that looks bits up, but not one that shifts. */
static const cell_set bit_of[STRIP_CELLS] = {SIXTEEN_BITS(0), SIXTEEN_BITS(16), SIXTEEN_BITS(32),
                                             SIXTEEN_BITS(48)};

INLINE void mark_slot_strips(const band *self, double *restrict means, double *restrict thresholds,
                             cell_set *restrict marks)
{
    const ice_rules ice = self->ice;
    const double sign = self->sign;
    for (size_t strip = 0; strip < self->strips; strip++) {
        cell_set defined = 0;
        cell_set classed = 0;
        for (size_t i = 0, cell = strip * STRIP_CELLS; i < STRIP_CELLS; i++, cell++) {
            const double mean = sign * means[cell];
            const double threshold = threshold_in_use(&ice, sign, mean, sign * thresholds[cell]);
            means[cell] = mean;
            thresholds[cell] = threshold;
            defined |= bit_of[i] & -(cell_set)!isunordered(mean, threshold);
            classed |= bit_of[i] & -(cell_set)has_classes(mean, threshold);
        }
        marks[strip] = defined & ~(cell_set)0 >> (STRIP_CELLS - strip_cells(self, strip));
        marks[self->strips + strip] = ~classed;
    }
}

WITH_WIDE_VECTORS void mark_slot_widely(const band *self, double *means, double *thresholds,
                                        cell_set *marks)
{
    mark_slot_strips(self, means, thresholds, marks);
}

void mark_slot(const band *self, double *means, double *thresholds, cell_set *marks,
               const instruction_set *isa)
{
    if (has_wide_vectors(isa)) {
        mark_slot_widely(self, means, thresholds, marks);
    } else {
        mark_slot_strips(self, means, thresholds, marks);
    }
}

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

/* `can_freeze` is a constant, so that heatwaves pay nothing for that rule. */
INLINE cell_set cells_above(const sample_encoding *encoding, sample_type type, bool can_freeze,
                            double frozen, const band_day *day, size_t first)
{
    cell_set above = 0;
    for (size_t i = 0; i < STRIP_CELLS; i++) {
        const double value =
            sample_at(type, day->samples, first + i) * encoding->scale + encoding->offset;
        const bool is_liquid = !can_freeze || value <= frozen;
        above |= bit_of[i] & -(cell_set)((value > day->thresholds[first + i]) & is_liquid);
    }
    return above;
}

/* Those of the cells that are above their thresholds by rounding at most. */
static cell_set barely_above(const band *self, const band_day *day, size_t first, cell_set cells)
{
    for (cell_set left = cells; left; left &= left - 1) {
        const size_t bit = (size_t)__builtin_ctzll(left);
        const size_t cell = first + bit;
        if (is_clearly_above(band_value(self, day, cell), day->means[cell], day->thresholds[cell],
                             self->least_slack)) {
            cells &= ~bit_of[bit];
        }
    }
    return cells;
}

INLINE void compare_strip(const band *self, const sample_encoding *encoding, sample_type type,
                          double frozen, const band_day *day, size_t strip)
{
    const size_t first = strip * STRIP_CELLS;
    const cell_set present = present_cells(encoding, type, day->samples, first);
    cell_set hot = present & day->defined[strip];
    if (hot) {
        hot &= frozen < INFINITY ? cells_above(encoding, type, true, frozen, day, first)
                                 : cells_above(encoding, type, false, frozen, day, first);
    }
    if (hot & day->classless[strip]) {
        hot &= ~barely_above(self, day, first, hot & day->classless[strip]);
    }
    day->present[strip] = present;
    day->hot[strip] = hot;
}

INLINE void compare_days_of(const band *self, sample_type type)
{
    const sample_encoding encoding = self->encoding;
    const double frozen = self->ice.frozen;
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
                compare_strip(self, &encoding, type, frozen, &self->days[i], strip);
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
    const day_span days = reported_days(self);
    for (int day = days.first; day < days.end && !found; day++) {
        for (size_t strip = 0; strip < self->strips; strip++) {
            found |= band_at(self, day)->present[strip] & band_at(self, day)->defined[strip];
        }
    }
    return found;
}
