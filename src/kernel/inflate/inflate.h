/* One wave takes a chunk from its stored bytes to its values. Whatever those bytes are, it stays
 * within the chunk's three buffers, and ends in a time that grows only with their sizes.
 *
 * The includer first defines the wave, as backend/gpu/wave.h does. */
#ifndef SEAHEAT_KERNEL_INFLATE_INFLATE_H
#define SEAHEAT_KERNEL_INFLATE_INFLATE_H

#include "kernel/inflate/blocks.h"
#include "kernel/inflate/checksums.h"
#include "kernel/values/bytes.h"

enum {
    ZLIB_HEADER_BYTES = 2,
    ADLER_BYTES = 4,
    UNSHUFFLED_AT_ONCE = 16 /* bytes that a lane asks for before it stores any */
};

/* RFC 1950: deflate, a window of up to 32 KiB, no dictionary, and a multiple of 31. */
INLINE bool is_zlib_header(uint32_t header)
{
    return (header & 0x8f20) == 0x0800 && header % 31 == 0;
}

/* Bytes after the stream's Adler-32 are ignored. */
INLINE chunk_status inflate_stream(const uint8_t *stream, uint32_t count, uint8_t *output,
                                   uint32_t size, inflater_memory *shared)
{
    if (count < ZLIB_HEADER_BYTES + ADLER_BYTES) {
        return CHUNK_CUT_SHORT;
    }
    if (!is_zlib_header(big_endian(stream, ZLIB_HEADER_BYTES))) {
        return CHUNK_BAD_HEADER;
    }
    inflater self = {{stream, count - ADLER_BYTES, shared->window, ZLIB_HEADER_BYTES, 0},
                     shared,
                     output,
                     size,
                     0};
    load_window(&self.input);
    const chunk_status status = inflate_blocks(&self);
    if (status != CHUNK_OK) {
        return status;
    }
    wave_barrier();
    const uint32_t stated = big_endian(stream + next_byte(&self.input), ADLER_BYTES);
    return adler_of(output, size) == stated ? CHUNK_OK : CHUNK_BAD_ADLER;
}

/* Bytes that make no whole value stay at the end. */
INLINE void unshuffle_values(const uint8_t *shuffled, uint32_t size, uint32_t width,
                             uint8_t *values)
{
    const uint32_t count = size / width;
    const uint32_t at_once = UNSHUFFLED_AT_ONCE / width;
    for (size_t first = own_lane(); first < count; first += at_once * WAVE_LANES) {
        const uint32_t left = count - (uint32_t)first;
        uint64_t gathered[UNSHUFFLED_AT_ONCE / 2];
        for (uint32_t i = 0; i < at_once; i++) {
            const uint32_t ahead = i * WAVE_LANES;
            gathered[i] = ahead < left ? gather_bytes(&shuffled[first + ahead], count, width) : 0;
        }
        for (uint32_t i = 0; i < at_once; i++) {
            if (i * WAVE_LANES < left) {
                store_bits(values, width, first + i * WAVE_LANES, gathered[i]);
            }
        }
    }
    ROLLED
    for (uint32_t i = count * width + own_lane(); i < size; i += WAVE_LANES) {
        values[i] = shuffled[i];
    }
}

INLINE void unshuffle_chunk(const deflated_chunk *chunk)
{
    if (chunk->shuffle_width == 2) {
        unshuffle_values(chunk->shuffled, chunk->plain_bytes, 2, chunk->values);
    } else if (chunk->shuffle_width == 4) {
        unshuffle_values(chunk->shuffled, chunk->plain_bytes, 4, chunk->values);
    } else if (chunk->shuffle_width == 8) {
        unshuffle_values(chunk->shuffled, chunk->plain_bytes, 8, chunk->values);
    }
    wave_barrier();
}

INLINE bool ends_in_fletcher(const uint8_t *bytes, uint32_t count)
{
    return count >= FLETCHER_BYTES && fletcher_holds(bytes, count - FLETCHER_BYTES);
}

INLINE chunk_status inflate_chunk(const deflated_chunk *chunk, inflater_memory *shared)
{
    uint32_t stream_bytes = chunk->stored_bytes;
    if (chunk->fletcher == FLETCHER_OF_STREAM) {
        if (!ends_in_fletcher(chunk->stored, chunk->stored_bytes)) {
            return CHUNK_BAD_FLETCHER;
        }
        stream_bytes -= FLETCHER_BYTES;
    }
    uint8_t *output = chunk->shuffle_width == 1 ? chunk->values : chunk->shuffled;
    const chunk_status status =
        inflate_stream(chunk->stored, stream_bytes, output, chunk->plain_bytes, shared);
    if (status != CHUNK_OK) {
        return status;
    }
    unshuffle_chunk(chunk);
    const bool is_spoilt = chunk->fletcher == FLETCHER_OF_VALUES &&
                           !ends_in_fletcher(chunk->values, chunk->plain_bytes);
    return is_spoilt ? CHUNK_BAD_FLETCHER : CHUNK_OK;
}

#endif
