/* Smooth random patterns on the globe, at nodes on its whole degrees. */
#ifndef SEAHEAT_JOBS_SYNTH_NOISE_H
#define SEAHEAT_JOBS_SYNTH_NOISE_H

#include <stdint.h>

#include "base/random.h"

enum {
    NODE_ROWS = 181,   /* from the South Pole */
    NODE_COLUMNS = 360 /* eastward from Greenwich */
};

/* A key that depends on both, and bears no likeness to those of neighbouring numbers. */
static inline uint64_t noise_key(uint64_t key, int64_t number)
{
    uint64_t state = key + (uint64_t)number * 0xd1342543de82ef95U;
    return random_next(&state);
}

/* In [-1, 1). */
static inline double noise_value(uint64_t key, int64_t number)
{
    return (double)(noise_key(key, number) >> 11) * 0x1p-52 - 1;
}

static inline double blend(double from, double to, double weight)
{
    return from + (to - from) * weight;
}

/* Adds one row of the pattern that `key` picks. Its features are `degrees` wide, which divides 360,
 * and at most `amplitude` high or deep. */
void noise_add(uint64_t key, int degrees, double amplitude, int row, double nodes[NODE_COLUMNS]);

#endif
