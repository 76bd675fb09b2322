/* Holding every sample to the range that its quantity can have. */
#ifndef SEAHEAT_SOURCE_SCREEN_H
#define SEAHEAT_SOURCE_SCREEN_H

#include "backend/cpu/isa.h"
#include "base/dropped.h"
#include "base/water.h"
#include "cf/decoding.h"

typedef struct {
    const instruction_set *isa;
    const sample_encoding *encoding;
    const value_rules *file; /* that the samples come from */
    value_range possible;
} screen;

/* Whether an impossible value of that file usually marks missing data. */
bool is_marker(const value_rules *file, double value);

/* Makes the impossible samples missing if they are usual markers, and counts them. Stops at one
 * that is none, and returns its index; otherwise `count`. */
size_t screen_samples(const screen *self, void *samples, size_t count, dropped_values *dropped);

#endif
