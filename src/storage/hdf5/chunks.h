/* A dataset's chunks: where they are. */
#ifndef SEAHEAT_STORAGE_HDF5_CHUNKS_H
#define SEAHEAT_STORAGE_HDF5_CHUNKS_H

#include "storage/filters.h"
#include "storage/hdf5/checksum.h"

/* For a grid of at most MOST_CHUNKS. Checks that each lies within the file, and has a length that
 * its filters can have given it. */
seaheat_status chunk_index_read(input_file *file, arena *memory, array_layout *layout,
                                seaheat_error *error);

#endif
