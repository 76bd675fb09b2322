/* Writing netCDF-4 with HDF5 alone, as other programs than netCDF-C do. */
#ifndef SEAHEAT_TESTS_STORAGE_HDF5_WRITING_H
#define SEAHEAT_TESTS_STORAGE_HDF5_WRITING_H

#include <hdf5.h>

#include "storage/checks.h"

typedef enum {
    FORMAT_OF_1_6, /* symbol tables and headers without checksums */
    FORMAT_OF_1_8,
    FORMAT_LATEST
} hdf5_format;

#if H5_VERSION_GE(1, 10, 0)
#define LATEST_IS_OF_1_8 false
#else
#define LATEST_IS_OF_1_8 true
#endif

/* Creates SCRATCH_FILE. `creation` may be H5P_DEFAULT. */
hid_t create_hdf5(hdf5_format format, hid_t creation);

/* Leaves the dataset open. Where `is_unlimited`, its first axis is. */
hid_t create_dataset(hid_t file, const char *name, hid_t type, int rank, const hsize_t *shape,
                     bool is_unlimited, hid_t creation);

/* Adds a coordinate of 0, 1, 2 ... as the dimension of one axis. */
void add_dimension(hid_t file, hid_t dataset, int axis, const char *name, hsize_t length,
                   bool is_unlimited);

/* A `count` of 0 makes a scalar. */
void add_attribute(hid_t dataset, const char *name, hid_t type, hsize_t count, const void *values);

enum {
    FIELD_ROWS = 20,
    FIELD_COLUMNS = 30
};

/* Adds and leaves open short sst(lat, lon), whose values count up from 0. */
hid_t add_field(hid_t file, hid_t creation);

/* Each letter is the first of a filter's name: shuffle, deflate, fletcher32, zstd or blosc. The
 * last two are made known to HDF5 here, or left out where the build lacks them: then false. */
bool add_filters(hid_t creation, const char *letters);

/* Writes short sst(y, x) in the latest format, with such limits. It gets every `step`th row. */
void write_indexed(const hsize_t shape[2], const hsize_t limits[2], hsize_t step, hid_t creation);

/* Properties for a field in chunks of 10 x 10. */
hid_t tiled(void);
hid_t in_chunks(hsize_t rows, hsize_t columns);

#endif
