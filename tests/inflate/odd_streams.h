/* Streams that libdeflate reads, but that no compressor writes. */
#ifndef SEAHEAT_TESTS_INFLATE_ODD_STREAMS_H
#define SEAHEAT_TESTS_INFLATE_ODD_STREAMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_ODD_BYTES 16384

/* Fills zeroed bytes with blocks of all kinds, and returns their count. It has yet to be sealed.
 * The rule, which chance hardly breaks alone, is that a block's lengths begin with no repeat. */
size_t write_odd_stream(uint64_t *random, uint8_t *bytes, bool may_break_rule);

#endif
