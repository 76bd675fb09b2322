/* Writes small files that use every structure the parsers know, into seeds/classic/ and
 * seeds/hdf5/ of the working folder. */
#include <netcdf.h>
#include <stdio.h>

#include "base/text.h"
#include "storage/hdf5_writing.h"

static void add_attributes(int id, int owner, int count)
{
    static const char essay[5000] = "too long for a block of the heap";
    for (int i = 0; i < count; i++) {
        const nc_type type = i % 2 == 0 ? NC_SHORT : NC_DOUBLE;
        assert_netcdf(nc_put_att_int(id, owner, short_print("a%d", i).text, type, 1, &i));
    }
    assert_netcdf(nc_put_att_text(id, owner, "comment", count > 20 ? sizeof essay : 5, essay));
}

static void write_with_netcdf(const char *path, int mode, int extras)
{
    int id;
    int axes[3];
    int sst;
    int other;
    assert_netcdf(nc_create(path, mode, &id));
    assert_netcdf(nc_def_dim(id, "time", NC_UNLIMITED, &axes[0]));
    assert_netcdf(nc_def_dim(id, "y", 2, &axes[1]));
    assert_netcdf(nc_def_dim(id, "x", 3, &axes[2]));
    assert_netcdf(nc_def_var(id, "sst", NC_SHORT, 3, axes, &sst));
    assert_netcdf(nc_put_att_short(id, sst, "_FillValue", NC_SHORT, 1, (short[]){-999}));
    add_attributes(id, sst, extras);
    add_attributes(id, NC_GLOBAL, 1);
    if (mode & NC_NETCDF4) {
        assert_netcdf(nc_def_var_deflate(id, sst, 1, 1, 1));
        assert_netcdf(nc_put_att_string(id, sst, "flags", 2, (const char *[]){"sea", "ice"}));
        assert_netcdf(nc_def_var(id, "station", NC_STRING, 1, &axes[1], &other));
        assert_netcdf(nc_put_var_string(id, other, (const char *[]){"pier", "buoy"}));
    }
    for (int i = 0; i < extras / 6; i++) {
        assert_netcdf(nc_def_var(id, short_print("v%d", i).text, NC_FLOAT, 0, NULL, &other));
    }
    assert_netcdf(nc_def_var(id, "y", NC_FLOAT, 2, &axes[1], &other));
    assert_netcdf(nc_def_var(id, "x", NC_DOUBLE, 1, axes, &other));
    assert_netcdf(nc_enddef(id));
    assert_netcdf(nc_put_vara_short(id, sst, (size_t[]){0, 0, 0}, (size_t[]){2, 2, 3},
                                    (short[12]){1, 2, 3, 4, 5}));
    assert_netcdf(nc_close(id));
}

static void write_with_hdf5(hdf5_format format, const char *filters)
{
    const hid_t small_nodes = H5Pcreate(H5P_FILE_CREATE);
    assert_hdf5(H5Pset_istore_k(small_nodes, 2));
    assert_hdf5(H5Pset_sym_k(small_nodes, 1, 1));
    const hid_t creation = filters[0] ? tiled() : H5Pcreate(H5P_DATASET_CREATE);
    add_filters(creation, filters);
    const hid_t file = create_hdf5(format, small_nodes);
    add_attribute(add_field(file, creation), "range", H5T_STD_I16BE, 2, "\0\1\0\2");
    assert_hdf5(H5Fclose(file));
    H5Pclose(creation);
    H5Pclose(small_nodes);
    assert_int_equal(rename(SCRATCH_FILE, short_print("seeds/hdf5/%d%s", format, filters).text), 0);
}

static void write_index(const char *name, hsize_t most_rows, hsize_t most_columns,
                        const char *filters, hid_t creation)
{
    add_filters(creation, filters);
    write_indexed((hsize_t[]){9, 4}, (hsize_t[]){most_rows, most_columns}, 4, creation);
    assert_int_equal(rename(SCRATCH_FILE, short_print("seeds/hdf5/%s", name).text), 0);
}

int main(void)
{
    write_with_netcdf("seeds/classic/1", NC_CLOBBER, 2);
    write_with_netcdf("seeds/classic/2", NC_64BIT_OFFSET, 12);
#ifdef NC_FORMAT_CDF5
    write_with_netcdf("seeds/classic/5", NC_64BIT_DATA, 2);
#endif
    write_with_netcdf("seeds/hdf5/compact", NC_NETCDF4, 2);
    write_with_netcdf("seeds/hdf5/dense", NC_NETCDF4, 40);
    write_with_hdf5(FORMAT_OF_1_6, "");
    write_with_hdf5(FORMAT_OF_1_6, "sdf");
    write_with_hdf5(FORMAT_OF_1_8, "fsd");
    write_with_hdf5(FORMAT_OF_1_8, "ds");
    write_with_hdf5(FORMAT_OF_1_8, "f");
    write_with_hdf5(FORMAT_LATEST, "d");
    write_with_hdf5(FORMAT_OF_1_8, "sz");
    write_with_hdf5(FORMAT_LATEST, "b");
    const hid_t allocated = in_chunks(2, 3);
    assert_hdf5(H5Pset_alloc_time(allocated, H5D_ALLOC_TIME_EARLY));
    write_index("implicit", 9, 6, "", allocated);
    write_index("single", 9, 4, "d", in_chunks(9, 4));
    write_index("pages", 300, 4, "", in_chunks(1, 1));
    write_index("extensible", H5S_UNLIMITED, 40, "f", in_chunks(1, 1));
    write_index("extensible_pages", H5S_UNLIMITED, 34000, "", in_chunks(2, 1));
    write_index("btree", H5S_UNLIMITED, H5S_UNLIMITED, "f", in_chunks(1, 1));
    return 0;
}
