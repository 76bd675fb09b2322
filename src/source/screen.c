#include "source/screen.h"

#include "base/numbers.h"

enum {
    PIECE = 2048,    /* samples that are looked at one by one, if any of them is impossible */
    ENOUGH_VOTES = 9 /* so that a spike cannot decide */
};

bool is_marker(const value_coding *file, double value)
{
    /* Packed integers may have theirs before unpacking. */
    const double stored = round((value - file->offset) / file->scale);
    return is_usual_marker(value) || (is_packed(file) && is_integer(file->type) &&
                                      fabs(stored) <= UINT16_MAX && is_usual_marker(stored));
}

bool take_as_marker(const value_coding *file, double value, marker_list *markers)
{
    for (size_t i = 0; i < markers->count; i++) {
        if (markers->values[i] == value) {
            return true;
        }
    }
    const bool is_one = is_marker(file, value);
    if (is_one) {
        note_marker(markers, value);
    }
    return is_one;
}

screen make_screen(const instruction_set *isa, const sample_encoding *encoding,
                   const value_coding *file, value_range possible)
{
    const sample_limits limits = limits_of(encoding, possible);
    const value_range valid = unpacked_range(file);
    const bool can_stray = (limits.low > encoding->low || limits.high < encoding->high) &&
                           (valid.low < possible.low || valid.high > possible.high);
    return (screen){isa, encoding, file, limits, can_stray};
}

static size_t drop_markers(const screen *self, void *samples, size_t count, dropped_values *dropped)
{
    const sample_encoding *encoding = self->encoding;

    for (size_t i = 0; i < count; i++) {
        const double sample = sample_at(encoding->type, samples, i);
        const bool is_possible = sample >= self->limits.low && sample <= self->limits.high;
        const double value = is_possible ? NAN : sample_value(encoding, samples, i);
        if (isnan(value)) {
            continue;
        }
        if (!take_as_marker(self->file, value, &dropped->markers)) {
            return i;
        }
        fill_missing(encoding, samples, i, 1);
        dropped->marker_values++;
    }
    return count;
}

size_t screen_samples(const screen *self, void *samples, size_t count, dropped_values *dropped)
{
    const sample_encoding *encoding = self->encoding;
    for (size_t first = 0; self->can_stray && first < count; first += PIECE) {
        void *piece = (char *)samples + first * sample_bytes(encoding->type);
        const size_t length = size_min(PIECE, count - first);
        const bool has_any = has_odd_sample(self->isa, &self->limits, piece, length);
        const size_t odd = has_any ? drop_markers(self, piece, length, dropped) : length;
        if (odd < length) {
            return first + odd;
        }
    }
    return count;
}

void cast_vote(scale_poll *poll, double value)
{
    for (temperature_scale scale = SCALE_CELSIUS; scale <= SCALE_KELVIN; scale++) {
        const value_range possible = water_range(scale);
        poll->votes[scale] += value >= possible.low && value <= possible.high && value != 0;
    }
}

bool has_enough_votes(const scale_poll *poll)
{
    return poll->votes[SCALE_CELSIUS] + poll->votes[SCALE_KELVIN] >= ENOUGH_VOTES;
}

temperature_scale polled_scale(const scale_poll *poll)
{
    return poll->votes[SCALE_KELVIN] > poll->votes[SCALE_CELSIUS] ? SCALE_KELVIN : SCALE_CELSIUS;
}
