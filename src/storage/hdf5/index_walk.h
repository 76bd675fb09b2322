/* A chunk index while it is read. It may be far larger than any header, so the parser forgets each
 * of its parts before the next. */
#ifndef SEAHEAT_STORAGE_HDF5_INDEX_WALK_H
#define SEAHEAT_STORAGE_HDF5_INDEX_WALK_H

#include "storage/hdf5/chunks.h"

#define CORRUPT_INDEX(walk, offset) CORRUPT(&(walk)->p, "chunk index", offset)

typedef struct {
    parser p;
    const array_layout *layout;
    size_t chunk_bytes;
    arena branches; /* the parts that lead to others */
    arena *memory;
    stored_chunk *chunks;
    size_t capacity;
    size_t count;
    size_t largest_bytes;
    bool may_be_unordered;
} index_walk;

typedef struct {
    uint64_t address;
    uint64_t bytes;
    uint64_t skipped_filters;
} chunk_entry;

/* Once, before the first chunk: the index has no more than `most`. */
seaheat_status expect_chunks(index_walk *walk, uint64_t most);

/* Reads all of an entry, as the indexes of HDF5 1.10 have it. */
seaheat_status read_entry(index_walk *walk, cursor stored, chunk_entry *entry);

/* `position` is counted in chunks. `offset` is where the file says so. */
seaheat_status add_chunk(index_walk *walk, const uint64_t *position, chunk_entry entry,
                         uint64_t offset);

/* In chunk_arrays.c: the indexes that have a place for every chunk. */
seaheat_status walk_implicit(index_walk *walk, uint64_t address);
seaheat_status walk_fixed_array(index_walk *walk, uint64_t address);
seaheat_status walk_extensible_array(index_walk *walk, uint64_t address);

#endif
