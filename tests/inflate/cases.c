#include "inflate/cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "inflate/odd_streams.h"
#include "inflate/verdict.h"

typedef struct {
    uint64_t random;
    arena *memory;
    uint8_t *stored;
    deflated_chunk chunk;
} maker;

static uint32_t draw(maker *self, size_t low, size_t high)
{
    return (uint32_t)random_between(&self->random, low, high);
}

static uint8_t *new_bytes(maker *self, size_t count)
{
    uint8_t *bytes = arena_array(self->memory, count + 1, 1);
    if (!bytes) {
        abort();
    }
    return bytes;
}

/* In stretches of noise, of ever rarer bytes, of one byte, and of earlier stretches. */
static void draw_plain(maker *self, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count;) {
        const uint32_t kind = draw(self, 0, 7);
        const size_t back = draw(self, 1, kind == 4 ? 70 : kind == 5 ? 33000 : 1);
        for (size_t end = size_min(i + draw(self, 1, count / 8 + 300), count); i < end; i++) {
            bytes[i] = kind == 3              ? (uint8_t)(-4 * log(1 - random_unit(&self->random)))
                       : kind == 7            ? UINT8_MAX
                       : kind < 3 || back > i ? (uint8_t)draw(self, 0, 255)
                                              : bytes[i - back];
        }
    }
}

static void append_fletcher(uint8_t *bytes, size_t count)
{
    uint32_t sum = 0;
    uint32_t sum_of_sums = 0;
    for (size_t i = 0; i < count; i += 2) {
        sum = (sum + 256U * bytes[i] + (i + 1 < count ? bytes[i + 1] : 0)) % 65535;
        sum_of_sums = (sum_of_sums + sum) % 65535;
    }
    /* HDF5 writes a sum of 0 so, unless all bytes are 0. */
    const uint32_t both = (sum_of_sums ? sum_of_sums : 65535) << 16 | (sum ? sum : 65535);
    for (size_t i = 0; i < FLETCHER_BYTES; i++) {
        bytes[count + i] = (uint8_t)(both >> 8 * i);
    }
}

static void compress_values(maker *self, size_t most_bytes)
{
    deflated_chunk *chunk = &self->chunk;
    const size_t count =
        draw(self, 0, 3) ? draw(self, most_bytes / 2, most_bytes) : draw(self, 0, 70);
    uint8_t *values = new_bytes(self, count + FLETCHER_BYTES);
    uint8_t *shuffled = new_bytes(self, count + FLETCHER_BYTES);
    draw_plain(self, values, count);
    chunk->plain_bytes = (uint32_t)count;
    if (chunk->fletcher == FLETCHER_OF_VALUES) {
        append_fletcher(values, count);
        chunk->plain_bytes += FLETCHER_BYTES;
    }
    const size_t width = chunk->shuffle_width;
    const size_t whole = chunk->plain_bytes / width;
    for (size_t i = 0; i < chunk->plain_bytes; i++) {
        shuffled[i < whole * width ? i % width * whole + i / width : i] = values[i];
    }
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor((int)draw(self, 0, 9));
    const size_t room = libdeflate_zlib_compress_bound(compressor, chunk->plain_bytes);
    self->stored = new_bytes(self, room + FLETCHER_BYTES);
    chunk->stored_bytes = (uint32_t)libdeflate_zlib_compress(
        compressor, shuffled, chunk->plain_bytes, self->stored, room);
    libdeflate_free_compressor(compressor);
}

static maker begin_chunk(uint64_t seed, size_t most_bytes, bool is_sound, arena *memory)
{
    maker self = {seed, .memory = memory};
    deflated_chunk *chunk = &self.chunk;
    chunk->shuffle_width = 1U << draw(&self, 0, 3);
    if (draw(&self, 0, 1)) {
        chunk->fletcher = (fletcher_place)draw(&self, FLETCHER_NONE, FLETCHER_OF_VALUES);
        compress_values(&self, most_bytes);
    } else {
        chunk->fletcher = (fletcher_place)draw(&self, FLETCHER_NONE, FLETCHER_OF_STREAM);
        self.stored = new_bytes(&self, MOST_ODD_BYTES);
        chunk->stored_bytes = (uint32_t)write_odd_stream(&self.random, self.stored, !is_sound);
        seal_stream(self.stored, chunk->stored_bytes, &chunk->plain_bytes);
    }
    return self;
}

static void add_trailer(maker *self)
{
    if (self->chunk.fletcher == FLETCHER_OF_STREAM) {
        append_fletcher(self->stored, self->chunk.stored_bytes);
        self->chunk.stored_bytes += FLETCHER_BYTES;
    }
}

static deflated_chunk finish_chunk(maker *self)
{
    self->chunk.stored = self->stored;
    self->chunk.values = new_bytes(self, self->chunk.plain_bytes);
    return self->chunk;
}

/* The large ones have several stored blocks, the farthest matches, and sums that need reducing. */
deflated_chunk draw_sound_chunk(uint64_t seed, arena *memory)
{
    maker self =
        begin_chunk(seed, seed % 16 ? 6000 : MOST_PLAIN_BYTES - FLETCHER_BYTES, true, memory);
    add_trailer(&self);
    return finish_chunk(&self);
}

/* Half of the places lie among the first block's codes. */
static void damage(maker *self)
{
    deflated_chunk *chunk = &self->chunk;
    const size_t last = chunk->stored_bytes - 1;
    const uint32_t place = draw(self, 0, draw(self, 0, 1) ? last : size_min(last, 40));
    switch (draw(self, 0, 9)) {
    case 0:
        chunk->stored_bytes = place;
        break;
    case 1:
        chunk->stored_bytes -= draw(self, 1, 6);
        break;
    case 2:
        chunk->plain_bytes = draw(self, 0, 1) ? chunk->plain_bytes + 1 : chunk->plain_bytes * 7 / 8;
        break;
    case 3:
        memset(self->stored + place, draw(self, 0, 1) ? 0 : UINT8_MAX, last + 1 - place);
        break;
    case 4: /* a header that passes its own check */
        self->stored[0] ^= (uint8_t)(1U << draw(self, 0, 8));
        self->stored[1] = (uint8_t)(draw(self, 0, 7) << 5);
        self->stored[1] += (31 - (self->stored[0] * 256 + self->stored[1]) % 31) % 31;
        break;
    default:
        self->stored[place] ^= (uint8_t)(1U << draw(self, 0, 7));
    }
}

deflated_chunk draw_damaged_chunk(uint64_t seed, arena *memory)
{
    maker self = begin_chunk(~seed, 3000, false, memory);
    if (seed % 2 == 0) {
        add_trailer(&self);
        damage(&self);
        return finish_chunk(&self);
    }
    damage(&self);
    if (seed % 4 == 1) {
        seal_stream(self.stored, self.chunk.stored_bytes, &self.chunk.plain_bytes);
    }
    add_trailer(&self);
    return finish_chunk(&self);
}
