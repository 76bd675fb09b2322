/* A stream's bits, through a window in shared memory. Beyond the stream's end they are zeros. */
#ifndef SEAHEAT_KERNEL_INFLATE_BITS_H
#define SEAHEAT_KERNEL_INFLATE_BITS_H

#include <stdbool.h>

#include "kernel/reals.h"

enum {
    WINDOW_WORDS = 256,
    /* How far one may look after keep_up: a byte for each of 64 lanes, a match and a word. */
    REACH_BITS = 64 * 8 + 48 + 64
};

typedef struct {
    const uint8_t *bytes;
    uint32_t count;
    uint32_t *window;
    uint32_t start; /* the window's first byte */
    uint32_t at;    /* the next bit, from there */
} bit_reader;

INLINE void load_window(bit_reader *self)
{
    self->start += self->at / 8;
    self->at %= 8;
    wave_barrier();
    for (uint32_t word = own_lane(); word < WINDOW_WORDS; word += WAVE_LANES) {
        uint32_t value = 0;
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t place = self->start + 4 * word + i;
            value |= place < self->count ? (uint32_t)self->bytes[place] << 8 * i : 0;
        }
        self->window[word] = value;
    }
    wave_barrier();
}

/* The first of which no bit has been taken. */
INLINE uint32_t next_byte(const bit_reader *self)
{
    return self->start + (self->at + 7) / 8;
}

INLINE bool has_overrun(const bit_reader *self)
{
    return next_byte(self) > self->count;
}

/* Fails within a window of the stream's end, which ends every loop that takes bits. */
INLINE bool keep_up(bit_reader *self)
{
    if (self->at < WINDOW_WORDS * 32 - REACH_BITS) {
        return true;
    }
    load_window(self);
    return !has_overrun(self);
}

/* The 32 bits from `ahead` bits on, with the first as the lowest. */
INLINE uint32_t peek_bits(const bit_reader *self, uint32_t ahead)
{
    const uint32_t at = self->at + ahead;
    const uint32_t *words = &self->window[at / 32];
    return (uint32_t)(((uint64_t)words[1] << 32 | words[0]) >> at % 32);
}

INLINE uint32_t low_bits(uint32_t bits, uint32_t count)
{
    return bits & ~(UINT32_MAX << count);
}

INLINE uint32_t take_bits(bit_reader *self, uint32_t count)
{
    const uint32_t bits = low_bits(peek_bits(self, 0), count);
    self->at += count;
    return bits;
}

#endif
