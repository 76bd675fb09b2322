/* A dataset's chunks: where they are, and undoing their filters. */
#ifndef SEAHEAT_STORAGE_HDF5_CHUNKS_H
#define SEAHEAT_STORAGE_HDF5_CHUNKS_H

#include "storage/block_cache.h"
#include "storage/hdf5/checksum.h"
#include "storage/layout.h"

/* For a grid of at most MOST_CHUNKS. Checks that each lies within the file, and has a length that
 * its filters can have given it. */
seaheat_status chunk_index_read(input_file *file, arena *memory, array_layout *layout,
                                seaheat_error *error);

typedef struct {
    uint8_t *bytes;
    size_t capacity;
} byte_buffer;

/* What one thread reuses from chunk to chunk. Starts as {0}. */
typedef struct {
    codec_state codecs;
    byte_buffer stored;
    byte_buffer halfway;
} chunk_decoder;

bool chunk_length_is_possible(const filter_list *filters, const stored_chunk *chunk,
                              size_t chunk_bytes);

/* `state` is a decoder. Where unshuffling would be the last step, it is left to the caller, who may
 * want only a part: the block then `is_shuffled`. */
seaheat_status chunk_decode(void *state, const stored_array *array, const piece *part,
                            cached_block *block, seaheat_error *error);

/* The most memory that a decoder takes for such chunks. */
size_t chunk_decoder_bytes(const stored_array *array);

void chunk_decoder_clear(void *state);

#endif
