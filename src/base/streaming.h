/* Copies to memory that will not be read soon. A plain store first fetches the line that it
 * replaces, which doubles the traffic to main memory. */
#ifndef SEAHEAT_BASE_STREAMING_H
#define SEAHEAT_BASE_STREAMING_H

#include <string.h>

#include "base/numbers.h"

#ifdef __SSE2__
#include <emmintrin.h>

static inline void stream_bytes(char *to, const char *from, size_t bytes)
{
    const size_t line = 64;
    size_t done = size_min(bytes, -(uintptr_t)to % line);
    memcpy(to, from, done);
    for (const size_t end = bytes - (bytes - done) % line; done < end; done += sizeof(__m128i)) {
        _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
    }
    memcpy(to + done, from + done, bytes - done);
}

/* Other threads see what was streamed only after this. */
#define finish_streaming _mm_sfence
#else
#define stream_bytes memcpy
#define finish_streaming() ((void)0)
#endif

#endif
