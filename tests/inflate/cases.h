/* Seeded chunks in host memory, each with room for its values. They abort when memory runs out. */
#ifndef SEAHEAT_TESTS_INFLATE_CASES_H
#define SEAHEAT_TESTS_INFLATE_CASES_H

#include "base/arena.h"
#include "kernel/inflate/chunks.h"

deflated_chunk draw_sound_chunk(uint64_t seed, arena *memory);

/* Some get checksums that fit their damage, and may then be sound again. */
deflated_chunk draw_damaged_chunk(uint64_t seed, arena *memory);

#endif
