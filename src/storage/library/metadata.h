/* What netCDF-C and HDF5 tell of a file. Every function runs under the netCDF lock. */
#ifndef SEAHEAT_STORAGE_LIBRARY_METADATA_H
#define SEAHEAT_STORAGE_LIBRARY_METADATA_H

#include "storage/layout.h"

/* These three ask netCDF-C, and return one of its codes. */

/* Replaces the variables that a parser found, if any. `obstacle` is why it did not suffice. Where
 * variables may be shorter than their dimensions, `unsure` gets their places, and otherwise NULL.
 */
int get_root(int id, const char *obstacle, arena *memory, header *result, placement **unsure);

/* `number` is a variable's, or NC_GLOBAL. */
int get_attributes(int id, int number, arena *memory, variable *result);

int get_strings(int id, const variable *source, arena *memory, const char **strings);

/* The rest, in hdf5_queries.c, ask HDF5 itself. */

/* Fails for a file that is newer than this HDF5, on which netCDF-C would crash. */
seaheat_status hdf5_check_format(const input_file *file, seaheat_error *error);

/* Cuts each of the places, one for each variable, to its dataset's extent. */
seaheat_status hdf5_read_extents(const header *contents, placement *places, seaheat_error *error);

/* Sets `lacks_blocks`, and where that is true lists the numbers of the chunks that were written. */
seaheat_status hdf5_list_written(input_file *file, arena *memory, array_layout *layout,
                                 seaheat_error *error);

#endif
