/* Compressed chunks for a device to inflate, and what becomes of each. */
#ifndef SEAHEAT_KERNEL_INFLATE_CHUNKS_H
#define SEAHEAT_KERNEL_INFLATE_CHUNKS_H

#include <stddef.h>
#include <stdint.h>

#define FLETCHER_BYTES 4

/* What HDF5's Fletcher-32 covers. It follows those bytes. */
typedef enum {
    FLETCHER_NONE,
    FLETCHER_OF_STREAM, /* as h5py writes it */
    FLETCHER_OF_VALUES  /* as netCDF 4.8 does, which shuffles and deflates it with them */
} fletcher_place;

/* A zlib stream. Both sizes count the Fletcher-32 that they hold, and are below 2 GiB. */
typedef struct {
    const uint8_t *stored; /* with any alignment, and no padding */
    uint8_t *shuffled;     /* scratch of plain_bytes; unused where shuffle_width is 1 */
    uint8_t *values;       /* gets plain_bytes; aligned to shuffle_width */
    uint32_t stored_bytes;
    uint32_t plain_bytes;
    uint32_t shuffle_width; /* 2, 4 or 8 bytes a value, or 1 to leave the bytes in their order */
    fletcher_place fletcher;
} deflated_chunk;

/* For its values, and after them its scratch. */
static inline size_t inflating_room(const deflated_chunk *chunk)
{
    const size_t unit = 256;
    const size_t bytes = (chunk->plain_bytes + unit - 1) / unit * unit;
    return chunk->shuffle_width == 1 ? bytes : 2 * bytes;
}

/* Of several faults it names one. The values of a faulty chunk hold anything. */
typedef enum {
    CHUNK_OK,
    CHUNK_BAD_HEADER,
    CHUNK_BAD_BLOCK, /* its kind, its stored length, its codes or a distance */
    CHUNK_CUT_SHORT,
    CHUNK_WRONG_SIZE,
    CHUNK_BAD_ADLER,
    CHUNK_BAD_FLETCHER
} chunk_status;

/* All that it points to is on the device. A card is busy from some thousands of chunks on. */
typedef struct {
    const deflated_chunk *chunks;
    chunk_status *statuses;
    size_t count;
} inflation;

#endif
