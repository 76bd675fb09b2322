#include "archive/screen.h"

#include "backend/cpu/wide.h"
#include "base/numbers.h"

enum {
    PIECE = 2048 /* samples that are looked at one by one, if any of them is impossible */
};

/* Without a branch, and in the samples' own width, so that the loop fills whole vectors. */
#define DEFINE_STRAY_TEST(name, type, flag_type)                                                   \
    INLINE bool name(const sample_encoding *encoding, value_range range, const type *samples,      \
                     size_t count)                                                                 \
    {                                                                                              \
        const type low = (type)encoding->low;                                                      \
        const type high = (type)encoding->high;                                                    \
        const type marker = (type)encoding->marker;                                                \
        const type least = (type)range.low;                                                        \
        const type most = (type)range.high;                                                        \
        flag_type found = 0;                                                                       \
        for (size_t i = 0; i < count; i++) {                                                       \
            const type x = samples[i];                                                             \
            const bool is_present = (x >= low) & (x <= high) & (x != marker);                      \
            found |= is_present & ((x < least) | (x > most)) ? -1 : 0;                             \
        }                                                                                          \
        return found;                                                                              \
    }
DEFINE_STRAY_TEST(has_stray_int16, int16_t, int16_t)
DEFINE_STRAY_TEST(has_stray_float32, float, int32_t)
DEFINE_STRAY_TEST(has_stray_float64, double, int64_t)

INLINE bool has_stray(const sample_encoding *encoding, value_range range, const void *samples,
                      size_t count)
{
    return encoding->type == SAMPLE_INT16     ? has_stray_int16(encoding, range, samples, count)
           : encoding->type == SAMPLE_FLOAT32 ? has_stray_float32(encoding, range, samples, count)
                                              : has_stray_float64(encoding, range, samples, count);
}

WITH_WIDE_VECTORS bool has_stray_wide(const sample_encoding *encoding, value_range range,
                                      const void *samples, size_t count)
{
    return has_stray(encoding, range, samples, count);
}

/* The samples that stand for possible values, between two that their type holds. */
static value_range in_samples(const sample_encoding *encoding, value_range possible)
{
    const double one = (possible.low - encoding->offset) / encoding->scale;
    const double other = (possible.high - encoding->offset) / encoding->scale;
    const double low = fmax(fmin(one, other), encoding->low);
    const double high = fmin(fmax(one, other), encoding->high);
    if (low > high) {
        return (value_range){1, 0};
    }
    return encoding->type == SAMPLE_INT16     ? (value_range){ceil(low), floor(high)}
           : encoding->type == SAMPLE_FLOAT32 ? (value_range){(float)low, (float)high}
                                              : (value_range){low, high};
}

/* Packed data may have its marker before or after unpacking. */
static bool is_marker(const value_rules *file, double value)
{
    const double stored = round((value - file->offset) / file->scale);
    const bool may_be_stored =
        is_packed(file) && is_integer(file->type) && fabs(stored) <= UINT16_MAX;
    return is_usual_marker(value) || (may_be_stored && is_usual_marker(stored));
}

static size_t drop_markers(const screen *self, value_range range, void *samples, size_t count,
                           dropped_values *dropped)
{
    const sample_encoding *encoding = self->encoding;
    double last_marker = NAN;
    for (size_t i = 0; i < count; i++) {
        const double sample = sample_at(encoding->type, samples, i);
        const bool is_possible = sample >= range.low && sample <= range.high;
        const double value = is_possible ? NAN : sample_value(encoding, samples, i);
        if (isnan(value)) {
            continue;
        }
        if (value != last_marker) {
            if (!is_marker(self->file, value)) {
                return i;
            }
            note_marker(&dropped->markers, value);
            last_marker = value;
        }
        fill_missing(encoding, samples, i, 1);
        dropped->marker_values++;
    }
    return count;
}

size_t screen_samples(const screen *self, void *samples, size_t first, size_t end,
                      dropped_values *dropped)
{
    const sample_encoding *encoding = self->encoding;
    const value_range range = in_samples(encoding, self->possible);
    const bool can_stray = range.low > encoding->low || range.high < encoding->high;
    for (; can_stray && first < end; first += PIECE) {
        void *piece = (char *)samples + first * sample_bytes(encoding->type);
        const size_t length = size_min(PIECE, end - first);
        const bool has_any = has_wide_vectors(self->isa)
                                 ? has_stray_wide(encoding, range, piece, length)
                                 : has_stray(encoding, range, piece, length);
        const size_t odd = has_any ? drop_markers(self, range, piece, length, dropped) : length;
        if (odd < length) {
            return first + odd;
        }
    }
    return end;
}
