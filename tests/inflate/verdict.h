/* What the host makes of a chunk, with libdeflate and the reader's own filters. */
#ifndef SEAHEAT_TESTS_INFLATE_VERDICT_H
#define SEAHEAT_TESTS_INFLATE_VERDICT_H

#include <libdeflate.h>
#include <stdbool.h>

#include "kernel/inflate/chunks.h"

/* Devices bend the format as libdeflate 1.14 does. Later releases refuse a little more. */
#define HOST_IS_LENIENT (LIBDEFLATE_VERSION_MAJOR == 1 && LIBDEFLATE_VERSION_MINOR == 14)

#define MOST_PLAIN_BYTES 300000

/* Has a bit for each status that agrees with the host. CHUNK_OK is the only one or none of them,
 * and then the values are filled. The chunk is in host memory, and needs no scratch. */
unsigned judge_chunk(const deflated_chunk *chunk);

/* If the blocks of a zlib stream inflate, gives it their Adler-32 and says to how many bytes. */
bool seal_stream(uint8_t *stream, size_t count, uint32_t *plain_bytes);

#endif
