#include "storage/hdf5_writing.h"

#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_BLOSC
#include <blosc.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "base/numbers.h"
#include "storage/codecs.h"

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

hid_t in_chunks(hsize_t rows, hsize_t columns)
{
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    assert_hdf5(H5Pset_chunk(creation, 2, (hsize_t[]){rows, columns}));
    return creation;
}

hid_t tiled(void)
{
    return in_chunks(10, 10);
}

/* Its one setting is its letter. */
static size_t run_codec(unsigned flags, size_t setting_count, const unsigned *settings,
                        size_t bytes, size_t *capacity, void **buffer)
{
    const bool expands = flags & H5Z_FLAG_REVERSE;
    *capacity = expands ? 8 * MIB : 2 * bytes + KIB;
    void *result = malloc(*capacity);
    size_t count = 0;
    assert_true(setting_count == 1 && settings[0] != 0);
#ifdef HAVE_ZSTD
    if (settings[0] == 'z') {
        count = expands ? ZSTD_decompress(result, *capacity, *buffer, bytes)
                        : ZSTD_compress(result, *capacity, *buffer, bytes, 1);
    }
#endif
#ifdef HAVE_BLOSC
    if (settings[0] == 'b') {
        count = (size_t)(expands ? blosc_decompress_ctx(*buffer, result, *capacity, 1)
                                 : blosc_compress_ctx(5, BLOSC_SHUFFLE, 2, bytes, *buffer, result,
                                                      *capacity, "lz4", 0, 1));
    }
#endif
    free(*buffer);
    *buffer = result;
    return count <= *capacity ? count : 0;
}

static bool add_codec(hid_t creation, unsigned letter)
{
    if (!codecs[letter == 'z' ? CODEC_ZSTD : CODEC_BLOSC].expand) {
        return false;
    }
    const H5Z_class2_t filter = {H5Z_CLASS_T_VERS,   letter == 'z' ? 32015 : 32001, 1, 1, "codec",
                                 .filter = run_codec};
    assert_hdf5(H5Zregister(&filter));
    assert_hdf5(H5Pset_filter(creation, filter.id, H5Z_FLAG_MANDATORY, 1, &letter));
    return true;
}

bool add_filters(hid_t creation, const char *letters)
{
    bool has_all = true;
    for (const char *letter = letters; *letter; letter++) {
        if (strchr("zb", *letter)) {
            has_all &= add_codec(creation, (unsigned)*letter);
        } else {
            assert_hdf5(*letter == 's'   ? H5Pset_shuffle(creation)
                        : *letter == 'd' ? H5Pset_deflate(creation, 1)
                                         : H5Pset_fletcher32(creation));
        }
    }
    return has_all;
}

void write_indexed(const hsize_t shape[2], const hsize_t limits[2], hsize_t step, hid_t creation)
{
    const hid_t file = create_hdf5(FORMAT_LATEST, H5P_DEFAULT);
    const hid_t space = H5Screate_simple(2, shape, limits);
    assert_hdf5(H5Pset_fill_value(creation, H5T_NATIVE_SHORT, &(short){-1}));
    const hid_t field =
        H5Dcreate2(file, "sst", H5T_NATIVE_SHORT, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    add_dimension(file, field, 0, "y", shape[0], limits[0] == H5S_UNLIMITED);
    add_dimension(file, field, 1, "x", shape[1], limits[1] == H5S_UNLIMITED);
    const hid_t in_memory = H5Screate_simple(1, &shape[1], NULL);
    short *values = malloc(shape[1] * sizeof *values);
    for (hsize_t row = 0; row < shape[0]; row += step) {
        for (hsize_t column = 0; column < shape[1]; column++) {
            values[column] = (short)((row * shape[1] + column) % INT16_MAX);
        }
        assert_hdf5(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){row, 0}, NULL,
                                        (hsize_t[]){1, shape[1]}, NULL));
        assert_hdf5(H5Dwrite(field, H5T_NATIVE_SHORT, in_memory, space, H5P_DEFAULT, values));
    }
    free(values);
    H5Sclose(in_memory);
    H5Sclose(space);
    H5Pclose(creation);
    assert_hdf5(H5Fclose(file));
}
