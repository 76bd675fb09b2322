/* Undoing the filters of a chunk. */
#ifndef SEAHEAT_STORAGE_HDF5_FILTERS_H
#define SEAHEAT_STORAGE_HDF5_FILTERS_H

#include "storage/file_access.h"
#include "storage/hdf5/checksum.h"
#include "storage/hdf5/chunk_index.h"

typedef struct {
    uint8_t *bytes;
    size_t capacity;
} byte_buffer;

/* What one thread reuses from chunk to chunk. Starts as {0}. */
typedef struct {
    struct libdeflate_decompressor *inflater;
    byte_buffer stored;
    byte_buffer halfway;
} chunk_decoder;

typedef struct {
    input_file *file;
    const char *name; /* the variable's */
    const filter_list *filters;
    size_t value_bytes;
    size_t chunk_bytes; /* decoded */
} chunk_format;

bool chunk_length_is_possible(const filter_list *filters, const stored_chunk *chunk,
                              size_t chunk_bytes);

/* `values` has room for the chunk and CHECKSUM_BYTES more. Where unshuffling would be the last
 * step, it is left to the caller, who may want only a part: the chunk then `is_shuffled`. */
seaheat_status chunk_decode(chunk_decoder *decoder, const chunk_format *format,
                            const stored_chunk *chunk, uint8_t *values, bool *is_shuffled,
                            seaheat_error *error);

/* The most memory that a decoder takes for such chunks. */
size_t chunk_decoder_bytes(const chunk_format *format, size_t largest_stored_bytes);

void chunk_decoder_free(chunk_decoder *decoder);

#endif
