#include <string.h>

#include "backend/one_lane.h"
#include "fuzz/fuzz.h"
#include "inflate/verdict.h"

static void compare(const uint8_t *stream, size_t count, uint32_t plain_bytes)
{
    const deflated_chunk on_host = {stream,          NULL,        malloc(plain_bytes),
                                    (uint32_t)count, plain_bytes, 1U << count % 4,
                                    FLETCHER_NONE};
    deflated_chunk own = on_host;
    own.shuffled = malloc(plain_bytes);
    own.values = malloc(plain_bytes);
    inflater_memory shared;
    const chunk_status status = inflate_chunk(&own, &shared);
    const unsigned verdict = judge_chunk(&on_host);
    require(verdict & ONLY(status));
    require(verdict != ONLY(CHUNK_OK) || memcmp(own.values, on_host.values, plain_bytes) == 0);
    free(own.shuffled);
    free(own.values);
    free(on_host.values);
}

/* A zlib stream: as it is, and then with the checksum and the size that its blocks call for. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    uint32_t plain_bytes = 2000;
    compare(bytes, count, plain_bytes);
    uint8_t *sealed = memcpy(malloc(count), bytes, count);
    if (seal_stream(sealed, count, &plain_bytes)) {
        compare(sealed, count, plain_bytes);
    }
    free(sealed);
    return 0;
}
