/* The checks of values that every kind of source makes: their range and their scale. */
#ifndef SEAHEAT_SOURCE_SCREEN_H
#define SEAHEAT_SOURCE_SCREEN_H

#include "backend/odd_samples.h"
#include "cf/decoding.h"
#include "source/source.h"

typedef struct {
    const instruction_set *isa;
    const sample_encoding *encoding;
    const value_coding *file; /* that the samples come from */
    sample_limits limits;
    bool can_stray; /* past them, as far as the file's valid range tells */
} screen;

screen make_screen(const instruction_set *isa, const sample_encoding *encoding,
                   const value_coding *file, value_range possible);

/* Whether an impossible value of that file usually marks missing data. The second then lists it. */
bool is_marker(const value_coding *file, double value);
bool take_as_marker(const value_coding *file, double value, marker_list *markers);

/* Makes the impossible samples missing if they are usual markers, and counts them. Stops at one
 * that is none, and returns its index; otherwise `count`. */
size_t screen_samples(const screen *self, void *samples, size_t count, dropped_values *dropped);

/* The first values of water without units vote on its scale. */
typedef struct {
    size_t votes[SCALE_KELVIN + 1];
} scale_poll;

void cast_vote(scale_poll *poll, double value);
bool has_enough_votes(const scale_poll *poll);
temperature_scale polled_scale(const scale_poll *poll);

#endif
