/* What netCDF-C does not tell, asked of HDF5 itself. Every function runs under the netCDF lock.
 * Private to this folder. */
#ifndef SEAHEAT_STORAGE_LIBRARY_HDF5_QUERIES_H
#define SEAHEAT_STORAGE_LIBRARY_HDF5_QUERIES_H

#include "storage/layout.h"

/* Fails for a file that is newer than this HDF5, on which netCDF-C would crash. */
seaheat_status hdf5_check_format(const input_file *file, seaheat_error *error);

/* Cuts each of the places, one for each variable, to its dataset's extent. */
seaheat_status hdf5_read_extents(const header *contents, placement *places, seaheat_error *error);

/* Sets `lacks_blocks`, and where that is true lists the numbers of the chunks that were written. */
seaheat_status hdf5_list_written(input_file *file, arena *memory, array_layout *layout,
                                 seaheat_error *error);

#endif
