/* Reading where a variable's chunks are. */
#ifndef SEAHEAT_STORAGE_HDF5_CHUNK_INDEX_H
#define SEAHEAT_STORAGE_HDF5_CHUNK_INDEX_H

#include "storage/layout.h"

/* For a grid of at most MOST_CHUNKS. Checks that each lies within the file, and has a length that
 * its filters can have given it. */
seaheat_status chunk_index_read(input_file *file, arena *memory, array_layout *layout,
                                seaheat_error *error);

#endif
