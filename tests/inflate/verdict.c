#include "inflate/verdict.h"

#include <endian.h>
#include <string.h>

#include "storage/codecs.h"
#include "storage/hdf5/checksum.h"
#include "storage/values.h"

enum {
    HEADER_BYTES = 2,
    WRAPPING_BYTES = 6
};

static codec_state state;
static uint8_t plain[MOST_PLAIN_BYTES + 1];

static bool reader_takes(const uint8_t *stream, size_t count, size_t plain_bytes)
{
    return codecs[CODEC_DEFLATE].expand(&state, (byte_span){(uint8_t *)stream, count},
                                        (byte_span){plain, plain_bytes}, NULL) == SEAHEAT_OK;
}

static bool reader_takes_header(const uint8_t *stream)
{
    const uint8_t empty[] = {stream[0], stream[1], 3, 0, 0, 0, 0, 1};
    return reader_takes(empty, sizeof empty, 0);
}

/* A wrong size or Adler-32 must not stand in for a rule that the device failed to apply. */
static unsigned judge_stream(const uint8_t *stream, size_t count, size_t plain_bytes)
{
    if (reader_takes(stream, count, plain_bytes)) {
        return ONLY(CHUNK_OK);
    }
    if (count < WRAPPING_BYTES) {
        return ONLY(CHUNK_CUT_SHORT);
    }
    if (!reader_takes_header(stream)) {
        return ONLY(CHUNK_BAD_HEADER);
    }
    switch (libdeflate_deflate_decompress(state.deflate, stream + HEADER_BYTES,
                                          count - WRAPPING_BYTES, plain, plain_bytes, NULL)) {
    case LIBDEFLATE_SUCCESS:
        return ONLY(CHUNK_BAD_ADLER);
    case LIBDEFLATE_SHORT_OUTPUT:
        return ONLY(CHUNK_WRONG_SIZE);
    case LIBDEFLATE_INSUFFICIENT_SPACE:
        return ONLY(CHUNK_WRONG_SIZE) | ONLY(CHUNK_CUT_SHORT);
    default:
        return HOST_IS_LENIENT ? ONLY(CHUNK_BAD_BLOCK) | ONLY(CHUNK_CUT_SHORT) : ~0U;
    }
}

static bool fails_fletcher(const uint8_t *bytes, size_t count)
{
    return count < FLETCHER_BYTES || !fletcher32_holds(bytes, count - FLETCHER_BYTES);
}

unsigned judge_chunk(const deflated_chunk *chunk)
{
    const bool has_trailer = chunk->fletcher == FLETCHER_OF_STREAM;
    if (has_trailer && fails_fletcher(chunk->stored, chunk->stored_bytes)) {
        return ONLY(CHUNK_BAD_FLETCHER);
    }
    const size_t stream_bytes = chunk->stored_bytes - (has_trailer ? FLETCHER_BYTES : 0);
    const unsigned verdict = judge_stream(chunk->stored, stream_bytes, chunk->plain_bytes);
    if (verdict != ONLY(CHUNK_OK)) {
        return verdict;
    }
    const size_t count = chunk->plain_bytes / chunk->shuffle_width;
    memcpy(chunk->values, plain, chunk->plain_bytes);
    pack_values((scattered_values){plain, 1, count}, count, chunk->shuffle_width, chunk->values);
    const bool is_spoilt =
        chunk->fletcher == FLETCHER_OF_VALUES && fails_fletcher(chunk->values, chunk->plain_bytes);
    return is_spoilt ? ONLY(CHUNK_BAD_FLETCHER) : verdict;
}

bool seal_stream(uint8_t *stream, size_t count, uint32_t *plain_bytes)
{
    size_t taken;
    size_t given;
    state.deflate = state.deflate ? state.deflate : libdeflate_alloc_decompressor();
    if (count < WRAPPING_BYTES ||
        libdeflate_deflate_decompress_ex(state.deflate, stream + HEADER_BYTES,
                                         count - WRAPPING_BYTES, plain, MOST_PLAIN_BYTES, &taken,
                                         &given) != LIBDEFLATE_SUCCESS) {
        return false;
    }
    const uint32_t adler = htobe32(libdeflate_adler32(1, plain, given));
    memcpy(stream + HEADER_BYTES + taken, &adler, sizeof adler);
    *plain_bytes = (uint32_t)given;
    return true;
}
