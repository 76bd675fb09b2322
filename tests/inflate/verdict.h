/* What the host makes of a chunk, with libdeflate and the reader's own filters. */
#ifndef SEAHEAT_TESTS_INFLATE_VERDICT_H
#define SEAHEAT_TESTS_INFLATE_VERDICT_H

#include <libdeflate.h>
#include <stdbool.h>

#include "kernel/inflate/chunks.h"

/* Devices bend the format as libdeflate 1.14 does. Later releases refuse a little more, so with
 * those nothing is asked of a device where they refuse a block. */
#define HOST_IS_LENIENT (LIBDEFLATE_VERSION_MAJOR == 1 && LIBDEFLATE_VERSION_MINOR == 14)

#define MOST_PLAIN_BYTES 300000

#define ONLY(status) (1U << (status))

/* Has a bit for each status that agrees with the host, and fills the values if that is only
 * CHUNK_OK. The chunk is in host memory, and needs no scratch. */
unsigned judge_chunk(const deflated_chunk *chunk);

/* If the blocks of a zlib stream inflate, gives it their Adler-32 and says to how many bytes. */
bool seal_stream(uint8_t *stream, size_t count, uint32_t *plain_bytes);

#endif
