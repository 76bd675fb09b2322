/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef SEAHEAT_BASE_RANDOM_H
#define SEAHEAT_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15U;
    uint64_t bits = *state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Adds the text, with its end, to a hash that starts as 0. */
static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    do {
        hash = random_next(&hash) ^ (unsigned char)*text;
    } while (*text++);
    return hash;
}

/* In [0, 1). */
static inline double random_unit(uint64_t *state)
{
    return (double)(random_next(state) >> 11) / 9007199254740992.0;
}

/* From `low` to `high`, both included. */
static inline size_t random_between(uint64_t *state, size_t low, size_t high)
{
    return low + (size_t)(random_next(state) % (high - low + 1));
}

#endif
