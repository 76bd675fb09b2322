/* Seeded layouts, written by netCDF-C and by HDF5: both readers give back what was written. */
#include <netcdf.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "base/text.h"
#include "storage/hdf5_writing.h"
#include "storage/values.h"

enum {
    FILES = 150,
    MOST_AXES = 4
};

/* A variable, and what reading it must give. */
typedef struct {
    uint64_t seed;
    arena memory;
    stored_type type;
    int rank;
    bool is_unlimited;
    bool has_filter_after_checksum;
    size_t shape[MOST_AXES];
    size_t chunk[MOST_AXES];
    size_t extent[MOST_AXES];
    stored_value fill;
    uint8_t *expected;
} sample;

/* The part that is written. */
typedef struct {
    size_t start[MOST_AXES];
    size_t count[MOST_AXES];
    uint8_t *values;
} patch;

static bool one_in(sample *s, size_t chances)
{
    return random_between(&s->seed, 1, chances) == 1;
}

static void choose_shape(sample *s)
{
    s->rank = one_in(s, 20) ? 0 : (int)random_between(&s->seed, 1, MOST_AXES);
    s->is_unlimited = s->rank > 0 && one_in(s, 2);
    /* Large fields cross the sizes at which the readers change their ways. */
    const bool is_large = s->rank == 3 && one_in(s, 3);
    const bool has_whole_fields = is_large && one_in(s, 2);
    for (int axis = 0; axis < s->rank; axis++) {
        const size_t length = is_large && axis > 0 ? random_between(&s->seed, 150, 300)
                                                   : random_between(&s->seed, 1, 9);
        s->shape[axis] = s->extent[axis] = length;
        s->chunk[axis] = has_whole_fields && axis > 0
                             ? length
                             : random_between(&s->seed, length / 9 + 1, length);
    }
    if (s->is_unlimited && one_in(s, 2)) {
        s->extent[0] = random_between(&s->seed, 1, s->shape[0]);
    }
    s->fill = (stored_value){.uint64 = random_next(&s->seed) & 0x3f3f3f3f3f3f3f3f};
}

/* Makes up values for all or part of the extent, and expects `unwritten` in the rest of it. */
static patch choose_patch(sample *s, stored_value unwritten, stored_value beyond_extent)
{
    const size_t bytes = stored_bytes(s->type);
    const bool is_partial = one_in(s, 2);
    patch part = {0};
    for (int axis = 0; axis < s->rank; axis++) {
        part.start[axis] = is_partial ? random_between(&s->seed, 0, s->extent[axis] - 1) : 0;
        part.count[axis] = s->extent[axis] - part.start[axis];
    }
    const size_t count = value_count(s->shape, s->rank);
    s->expected = arena_array(&s->memory, count, bytes);
    fill_values(s->expected, count, bytes, beyond_extent);
    fill_values(s->expected, value_count(s->extent, s->rank), bytes, unwritten);

    /* Some compress, and some do not. */
    const uint64_t mask = one_in(s, 2) ? UINT64_MAX : 0x0101010101010103;
    part.values = arena_array(&s->memory, count, bytes);
    size_t within[MOST_AXES] = {0};
    for (size_t i = 0; i < value_count(part.count, s->rank); i++) {
        size_t index = 0;
        for (int axis = 0; axis < s->rank; axis++) {
            index = index * s->shape[axis] + part.start[axis] + within[axis];
        }
        for (int axis = s->rank - 1; axis >= 0 && ++within[axis] == part.count[axis]; axis--) {
            within[axis] = 0;
        }
        const uint64_t bits = random_next(&s->seed) & mask;
        memcpy(part.values + i * bytes, &bits, bytes);
        memcpy(s->expected + index * bytes, &bits, bytes);
    }
    return part;
}

/* netCDF 4.4.1 opens no file with a user block, and not all with a filter after the checksum. */
static bool library_is_old(void)
{
    return strverscmp(nc_inq_libvers(), "4.8") < 0;
}

static void assert_library_reads_back(sample *s, const header *direct)
{
    if (s->has_filter_after_checksum && library_is_old()) {
        return;
    }
    test_file library;
    open_ok(SCRATCH_FILE, READ_THROUGH_LIBRARY, &library);
    assert_same_headers(direct, &library.contents);
    assert_false(locate_ok(&library, "values").is_direct);
    assert_boxes_match(&library, "values", s->expected, &s->seed);
    close_file(&library);
}

static void assert_reads_back(sample *s, bool is_direct)
{
    test_file file;
    open_ok(SCRATCH_FILE, READ_DIRECTLY, &file);
    const variable *found = variable_named(&file, "values");
    assert_int_equal(found->type, s->type);
    assert_int_equal(found->rank, s->rank);
    assert_memory_equal(found->shape, s->shape, (size_t)s->rank * sizeof(size_t));
    assert_int_equal(locate_ok(&file, "values").is_direct, is_direct);
    assert_boxes_match(&file, "values", s->expected, &s->seed);
    assert_library_reads_back(s, &file.contents);
    close_file(&file);
    arena_free(&s->memory);
}

static void choose_netcdf4_storage(sample *s, int id, int number)
{
    if (s->rank > 0 && (s->is_unlimited || one_in(s, 2))) {
        assert_netcdf(nc_def_var_chunking(id, number, NC_CHUNKED, s->chunk));
        const bool is_shuffled = one_in(s, 2);
        assert_netcdf(nc_def_var_deflate(id, number, is_shuffled, one_in(s, 2), 1));
        if (one_in(s, 3)) {
            assert_netcdf(nc_def_var_fletcher32(id, number, NC_FLETCHER32));
        }
    }
    if (stored_bytes(s->type) > 1 && one_in(s, 3)) {
        assert_netcdf(nc_def_var_endian(id, number, NC_ENDIAN_BIG));
    }
}

static void write_with_netcdf(sample *s, int mode, nc_type last_type)
{
    nc_type type = (nc_type)random_between(&s->seed, NC_BYTE, (size_t)last_type);
    type = type == NC_CHAR ? NC_SHORT : type;
    s->type = type_from_netcdf(type);
    choose_shape(s);
    int id;
    int number;
    int dimensions[MOST_AXES];
    assert_netcdf(nc_create(SCRATCH_FILE, mode, &id));
    for (int axis = 0; axis < s->rank; axis++) {
        const size_t length = axis == 0 && s->is_unlimited ? NC_UNLIMITED : s->shape[axis];
        assert_netcdf(nc_def_dim(id, short_print("axis%d", axis).text, length, &dimensions[axis]));
    }
    /* It sets the length of an unlimited dimension, and makes classic records padded. */
    int companion = -1;
    if (s->rank > 0 && (s->extent[0] < s->shape[0] || one_in(s, 2))) {
        const char *name = one_in(s, 2) ? "axis0" : "other";
        assert_netcdf(nc_def_var(id, name, NC_BYTE, 1, dimensions, &companion));
    }
    assert_netcdf(nc_def_var(id, "values", type, s->rank, dimensions, &number));
    if (mode & NC_NETCDF4) {
        choose_netcdf4_storage(s, id, number);
    }
    if (one_in(s, 2)) {
        assert_netcdf(nc_put_att(id, number, "_FillValue", type, 1, &s->fill));
    } else {
        s->fill = default_fill(s->type);
    }
    assert_netcdf(nc_put_att_text(id, number, "units", random_between(&s->seed, 0, 6), "kelvin"));
    assert_netcdf(nc_enddef(id));

    const patch part = choose_patch(s, s->fill, s->fill);
    assert_netcdf(nc_put_vara(id, number, part.start, part.count, part.values));
    if (companion >= 0) {
        assert_netcdf(nc_put_var1_int(id, companion, (size_t[]){s->shape[0] - 1}, (int[]){1}));
    }
    assert_netcdf(nc_close(id));
}

static void classic_files(void **state)
{
    (void)state;
    static const struct {
        int mode;
        nc_type last_type;
    } kinds[] = {
        {NC_CLOBBER, NC_DOUBLE},
        {NC_64BIT_OFFSET, NC_DOUBLE},
#ifdef NC_FORMAT_CDF5
        {NC_64BIT_DATA, NC_UINT64},
#endif
    };
    for (uint64_t i = 0; i < FILES; i++) {
        sample s = {.seed = i};
        write_with_netcdf(&s, kinds[i % COUNT_OF(kinds)].mode,
                          kinds[i % COUNT_OF(kinds)].last_type);
        assert_reads_back(&s, true);
    }
}

static void netcdf4_files(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < FILES; i++) {
        sample s = {.seed = 1000 + i};
        if (i % 3 == 0) {
            write_with_netcdf(&s, NC_NETCDF4 | NC_CLASSIC_MODEL, NC_DOUBLE);
        } else {
            write_with_netcdf(&s, NC_NETCDF4, NC_UINT64);
        }
        assert_reads_back(&s, true);
    }
}

static void widen(const size_t *sizes, hsize_t *wide)
{
    for (int axis = 0; axis < MOST_AXES; axis++) {
        wide[axis] = sizes[axis];
    }
}

static void choose_hdf5_storage(sample *s, hid_t creation)
{
    if (s->rank == 0 || (!s->is_unlimited && one_in(s, 3))) {
        if (value_count(s->shape, s->rank) < 1000 && one_in(s, 2)) {
            assert_hdf5(H5Pset_layout(creation, H5D_COMPACT));
        }
        return;
    }
    hsize_t chunk[MOST_AXES];
    widen(s->chunk, chunk);
    assert_hdf5(H5Pset_chunk(creation, s->rank, chunk));
    const size_t first = random_between(&s->seed, 0, 2);
    const size_t stride = random_between(&s->seed, 1, 2);
    for (size_t i = 0, count = random_between(&s->seed, 0, 3); i < count; i++) {
        const size_t filter = (first + i * stride) % 3;
        s->has_filter_after_checksum |= filter == 2 && i + 1 < count;
        const char *const packings[] = {"d", "z", "b"};
        add_filters(creation, filter == 0   ? "s"
                              : filter == 1 ? packings[random_between(&s->seed, 0, 2)]
                                            : "f");
    }
}

static void write_patch(hid_t dataset, hid_t type, int rank, const patch *part)
{
    hsize_t start[MOST_AXES];
    hsize_t count[MOST_AXES];
    widen(part->start, start);
    widen(part->count, count);
    const hid_t in_memory = rank > 0 ? H5Screate_simple(rank, count, NULL) : H5Screate(H5S_SCALAR);
    const hid_t in_file = H5Dget_space(dataset);
    if (rank > 0) {
        assert_hdf5(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, count, NULL));
    }
    assert_hdf5(H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, part->values));
    H5Sclose(in_file);
    H5Sclose(in_memory);
}

static void write_with_hdf5(sample *s, hid_t file)
{
    const hid_t types[] = {H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                           H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                           H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
    s->type = (stored_type)random_between(&s->seed, STORED_INT8, STORED_FLOAT64);
    choose_shape(s);
    const hid_t type = H5Tcopy(types[s->type]);
    assert_hdf5(H5Tset_order(type, one_in(s, 2) ? H5T_ORDER_BE : H5T_ORDER_LE));
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    choose_hdf5_storage(s, creation);
    const bool has_fill = one_in(s, 2);
    if (has_fill) {
        assert_hdf5(H5Pset_fill_value(creation, types[s->type], &s->fill));
    } else {
        assert_hdf5(H5Pset_fill_time(creation, H5D_FILL_TIME_ALLOC));
    }
    hsize_t extent[MOST_AXES];
    widen(s->extent, extent);
    const hid_t dataset =
        create_dataset(file, "values", type, s->rank, extent, s->is_unlimited, creation);
    for (int axis = 0; axis < s->rank; axis++) {
        add_dimension(file, dataset, axis, short_print("axis%d", axis).text, s->shape[axis],
                      axis == 0 && s->is_unlimited);
    }
    const patch part = has_fill
                           ? choose_patch(s, s->fill, s->fill)
                           : choose_patch(s, (stored_value){.uint64 = 0}, default_fill(s->type));
    write_patch(dataset, types[s->type], s->rank, &part);
    H5Pclose(creation);
    H5Tclose(type);
}

static void hdf5_files(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 2 * FILES; i++) {
        sample s = {.seed = 2000 + i};
        const hid_t creation = H5Pcreate(H5P_FILE_CREATE);
        const bool has_user_block = one_in(&s, 15) && !library_is_old();
        assert_hdf5(H5Pset_userblock(creation, has_user_block ? 1024 : 0));
        if (one_in(&s, 2)) {
            /* Nodes of two or four entries make deep trees of few chunks. */
            assert_hdf5(H5Pset_istore_k(creation, 2));
            assert_hdf5(H5Pset_sym_k(creation, 2, 1));
        }
        const hdf5_format format = (hdf5_format)(i % 3);
        const hid_t file = create_hdf5(format, creation);
        write_with_hdf5(&s, file);
        assert_hdf5(H5Fclose(file));
        H5Pclose(creation);
        assert_reads_back(&s, !has_user_block);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_files),
        cmocka_unit_test(netcdf4_files),
        cmocka_unit_test(hdf5_files),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
