/* What devices have an instruction for. */
#ifndef SEAHEAT_TESTS_BACKEND_REVERSE_BITS_H
#define SEAHEAT_TESTS_BACKEND_REVERSE_BITS_H

#include <stdint.h>

static inline uint32_t reverse_bits(uint32_t bits)
{
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(bits);
}

#endif
