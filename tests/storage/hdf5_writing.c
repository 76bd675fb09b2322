#include "storage/hdf5_writing.h"

#include <hdf5_hl.h>

hid_t create_hdf5(hdf5_format format, hid_t creation)
{
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (format == FORMAT_LATEST || (format == FORMAT_OF_1_8 && LATEST_IS_OF_1_8)) {
        assert_hdf5(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    }
#if H5_VERSION_GE(1, 10, 2)
    if (format != FORMAT_LATEST) {
        const H5F_libver_t oldest = format == FORMAT_OF_1_8 ? H5F_LIBVER_V18 : H5F_LIBVER_EARLIEST;
        assert_hdf5(H5Pset_libver_bounds(access, oldest, H5F_LIBVER_V18));
    }
#endif
    /* Closing the file then closes all that is open in it. */
    assert_hdf5(H5Pset_fclose_degree(access, H5F_CLOSE_STRONG));
    const hid_t file = H5Fcreate(SCRATCH_FILE, H5F_ACC_TRUNC, creation, access);
    assert_hdf5(file);
    H5Pclose(access);
    return file;
}

hid_t create_dataset(hid_t file, const char *name, hid_t type, int rank, const hsize_t *shape,
                     bool is_unlimited, hid_t creation)
{
    hsize_t limits[H5S_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        limits[axis] = axis == 0 && is_unlimited ? H5S_UNLIMITED : shape[axis];
    }
    const hid_t space = rank > 0 ? H5Screate_simple(rank, shape, limits) : H5Screate(H5S_SCALAR);
    const hid_t dataset = H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    assert_hdf5(dataset);
    H5Sclose(space);
    return dataset;
}

static void write_counting(hid_t dataset, size_t count)
{
    arena memory = {0};
    int *values = arena_array(&memory, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (int)i;
    }
    assert_hdf5(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    arena_free(&memory);
}

void add_dimension(hid_t file, hid_t dataset, int axis, const char *name, hsize_t length,
                   bool is_unlimited)
{
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (is_unlimited) {
        assert_hdf5(H5Pset_chunk(creation, 1, (hsize_t[]){16}));
    }
    const hid_t scale =
        create_dataset(file, name, H5T_NATIVE_FLOAT, 1, &length, is_unlimited, creation);
    write_counting(scale, length);
    assert_hdf5(H5DSset_scale(scale, name));
    assert_hdf5(H5DSattach_scale(dataset, scale, (unsigned)axis));
    H5Dclose(scale);
    H5Pclose(creation);
}

void add_attribute(hid_t dataset, const char *name, hid_t type, hsize_t count, const void *values)
{
    const hid_t space = count > 0 ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    const hid_t added = H5Acreate2(dataset, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    assert_hdf5(H5Awrite(added, type, values));
    H5Aclose(added);
    H5Sclose(space);
}

hid_t add_field(hid_t file, hid_t creation)
{
    const hsize_t shape[] = {FIELD_ROWS, FIELD_COLUMNS};
    const hid_t field = create_dataset(file, "sst", H5T_NATIVE_SHORT, 2, shape, false, creation);
    add_dimension(file, field, 0, "lat", FIELD_ROWS, false);
    add_dimension(file, field, 1, "lon", FIELD_COLUMNS, false);
    write_counting(field, FIELD_ROWS * FIELD_COLUMNS);
    return field;
}

hid_t tiled(void)
{
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    assert_hdf5(H5Pset_chunk(creation, 2, (hsize_t[]){10, 10}));
    return creation;
}
