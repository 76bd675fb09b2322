/* Adler-32 and Fletcher-32. Both are a sum and a sum of its running values. The second weighs each
 * item by its distance from the end, so lanes can add the items up in any order. */
#ifndef SEAHEAT_KERNEL_INFLATE_CHECKSUMS_H
#define SEAHEAT_KERNEL_INFLATE_CHECKSUMS_H

#include <stdbool.h>

#include "kernel/reals.h"

enum {
    ADLER_MODULUS = 65521,
    FLETCHER_MODULUS = 65535,
    SUMMED_AT_ONCE = 16 /* by a lane, which would otherwise wait for memory at every item */
};

typedef struct {
    uint32_t plain;
    uint32_t weighted;
} two_sums;

INLINE uint32_t wave_total(uint32_t own)
{
    uint32_t total = 0;
    ROLLED
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
        total += from_lane(own, lane);
    }
    return total;
}

INLINE uint32_t big_endian(const uint8_t *bytes, uint32_t width)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < width; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

/* Of `count` big-endian items, not yet fully reduced. */
INLINE two_sums sum_items(const uint8_t *bytes, uint32_t count, uint32_t width, uint32_t modulus)
{
    uint32_t plain = 0;
    uint64_t weighted = 0;
    for (uint32_t first = own_lane(); first < count; first += SUMMED_AT_ONCE * WAVE_LANES) {
        const uint8_t *own = bytes + (size_t)first * width;
        const uint32_t left = count - first;
        uint32_t items[SUMMED_AT_ONCE];
        for (uint32_t i = 0; i < SUMMED_AT_ONCE; i++) {
            const size_t ahead = (size_t)i * WAVE_LANES;
            items[i] = ahead < left ? big_endian(own + ahead * width, width) : 0;
        }
        for (uint32_t i = 0; i < SUMMED_AT_ONCE; i++) {
            plain += items[i];
            weighted += (uint64_t)items[i] * (left - i * WAVE_LANES);
        }
        plain %= modulus;
        weighted %= modulus;
    }
    const two_sums sums = {wave_total(plain), wave_total((uint32_t)weighted)};
    return sums;
}

INLINE uint32_t adler_of(const uint8_t *bytes, uint32_t count)
{
    const two_sums sums = sum_items(bytes, count, 1, ADLER_MODULUS);
    return (sums.weighted + count) % ADLER_MODULUS << 16 | (sums.plain + 1) % ADLER_MODULUS;
}

/* The checksum follows the bytes, with its lowest byte first. An odd byte is padded with a zero. */
INLINE bool fletcher_holds(const uint8_t *bytes, uint32_t count)
{
    two_sums sums = sum_items(bytes, count / 2, 2, FLETCHER_MODULUS);
    if (count % 2 == 1) {
        sums.plain += (uint32_t)bytes[count - 1] << 8;
        sums.weighted += sums.plain;
    }
    const uint8_t *stated = bytes + count;
    const uint32_t plain = stated[0] | (uint32_t)stated[1] << 8;
    const uint32_t weighted = stated[2] | (uint32_t)stated[3] << 8;
    return plain % FLETCHER_MODULUS == sums.plain % FLETCHER_MODULUS &&
           weighted % FLETCHER_MODULUS == sums.weighted % FLETCHER_MODULUS;
}

#endif
