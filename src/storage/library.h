/* Reading through netCDF-C. Every function takes the lock itself, through the guard that keeps HDF5
 * from locking files. Private to this folder. */
#ifndef SEAHEAT_STORAGE_LIBRARY_H
#define SEAHEAT_STORAGE_LIBRARY_H

#include "base/write_guard.h"
#include "storage/layout.h"

/* `obstacle` is a literal that says why the file is not read directly. `parsed` has the file, and
 * any variables that were found in it without netCDF-C. */
seaheat_status library_header(const header *parsed, const char *obstacle, arena *memory,
                              header *result, seaheat_error *error);

/* For an array that is unmapped: see hdf5_list_written. */
seaheat_status library_list_written(input_file *file, arena *memory, array_layout *layout,
                                    seaheat_error *error);

/* The file that a reader used last. Starts as {0}. */
typedef struct {
    uint64_t identity;
    int id;
    write_guard guard;
} library_file;

/* Reads `count` values along each axis from `start`, in the stored type. */
seaheat_status library_read(library_file *last, const stored_array *array, const size_t *start,
                            const size_t *count, void *values, seaheat_error *error);

void library_close(library_file *last);

#endif
