/* The list of a variable's chunks. Private to this folder. */
#ifndef SEAHEAT_STORAGE_CHUNKS_H
#define SEAHEAT_STORAGE_CHUNKS_H

#include "storage/placement.h"

#define MOST_CHUNKS UINT32_MAX

/* 16 bytes, as a job may hold millions. */
typedef struct {
    uint64_t address : 56;
    uint64_t skipped_filters : 8; /* a bit for each of the variable's filters */
    uint32_t bytes;
    uint32_t number; /* in C order, in the grid of chunks that covers the extent */
} stored_chunk;

/* The chunks that were written, by number. */
typedef struct {
    const stored_chunk *chunks;
    size_t count;
    size_t largest_bytes;
} chunk_index;

/* In the grid that covers the extent, whether written or not. Stops at UINT64_MAX. */
uint64_t chunk_count(const placement *place, int rank);

/* NULL if it was never written. */
const stored_chunk *find_chunk(const chunk_index *index, uint64_t number);

#endif
