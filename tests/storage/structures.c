/* Each structure that a header may use is either read directly or left to netCDF-C, and both give
 * the same. */
#include <netcdf.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "storage/hdf5_writing.h"

static const int modes[] = {NC_CLOBBER, NC_NETCDF4};

static void assert_described(const char *name, const char *part)
{
    test_file file;
    open_ok(SCRATCH_FILE, READ_DIRECTLY, &file);
    const stored_array array = locate_ok(&file, name);
    assert_contains(array_describe(&array, &file.memory), part);
    close_file(&file);
}

static void assert_left_to_library(const char *why)
{
    assert_true(assert_readers_agree(SCRATCH_FILE) > 0);
    assert_described("sst", why);
}

/* Leaves open a file with short sst(time), of three steps. */
static int create_series(int mode, int *time, int *sst)
{
    int id;
    assert_netcdf(nc_create(SCRATCH_FILE, mode, &id));
    assert_netcdf(nc_def_dim(id, "time", NC_UNLIMITED, time));
    assert_netcdf(nc_def_var(id, "sst", NC_SHORT, 1, time, sst));
    assert_netcdf(nc_enddef(id));
    assert_netcdf(nc_put_vara_short(id, *sst, (size_t[]){0}, (size_t[]){3}, (short[]){7, 8, 9}));
    assert_netcdf(nc_redef(id));
    return id;
}

static void many_variables_and_attributes(void **state)
{
    (void)state;
    static char essay[10000];
    memset(essay, 'x', sizeof essay);
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        int time;
        int sst;
        int other;
        const int id = create_series(modes[m], &time, &sst);
        for (int i = 0; i < 1500; i++) {
            assert_netcdf(nc_put_att_int(id, sst, short_print("a%d", i).text, NC_INT, 1, &i));
        }
        for (int i = 0; i < 150; i++) {
            assert_netcdf(nc_def_var(id, short_print("v%d", i).text, NC_INT, 1, &time, &other));
        }
        for (nc_type type = NC_SHORT; type <= (modes[m] == NC_NETCDF4 ? NC_UINT64 : NC_DOUBLE);
             type++) {
            assert_netcdf(nc_put_att(id, sst, short_print("type%d", type).text, type, 2,
                                     "\201\202\203\204\205\206\207\210\1\2\3\4\5\6\7\10"));
        }
        assert_netcdf(nc_put_att_text(id, sst, "essay", sizeof essay, essay));
        assert_netcdf(nc_put_att_text(id, sst, "no_text", 0, ""));
        assert_netcdf(nc_put_att_int(id, sst, "no_numbers", NC_INT, 0, NULL));
        assert_netcdf(nc_close(id));
        assert_int_equal(assert_readers_agree(SCRATCH_FILE), 0);
    }
}

static void strings_of_both_kinds(void **state)
{
    (void)state;
    for (hdf5_format format = FORMAT_OF_1_6; format <= FORMAT_LATEST; format++) {
        const hid_t file = create_hdf5(format, H5P_DEFAULT);
        const hid_t field = add_field(file, H5P_DEFAULT);
        const hid_t text = H5Tcopy(H5T_C_S1);
        assert_hdf5(H5Tset_size(text, 4));
        add_attribute(field, "fixed", text, 0, "full");
        add_attribute(field, "several_fixed", text, 2, "ab\0\0cde");
        assert_hdf5(H5Tset_size(text, H5T_VARIABLE));
        add_attribute(field, "units", text, 0, (const char *[]){"°C"});
        add_attribute(field, "meanings", text, 3, (const char *[]){"sea", "", "ice"});
        add_attribute(field, "big_endian", H5T_STD_I16BE, 2, "\1\2\377\376");
        create_dataset(file, "label", text, 0, NULL, false, H5P_DEFAULT);
        H5Tclose(text);
        assert_hdf5(H5Fclose(file));
        assert_int_equal(assert_readers_agree(SCRATCH_FILE), 0);

        test_file opened;
        open_ok(SCRATCH_FILE, READ_DIRECTLY, &opened);
        const variable *sst = variable_named(&opened, "sst");
        assert_string_equal(attribute_text(sst, "meanings"), "sea  ice");
        assert_string_equal(attribute_text(sst, "several_fixed"), "ab cde");
        assert_null(attribute_text(sst, "big_endian"));
        assert_true(find_attribute(sst, "big_endian")->numbers[1] == -2);
        assert_null(find_attribute(sst, "DIMENSION_LIST"));
        assert_int_equal(variable_named(&opened, "label")->type, STORED_TEXT);
        close_file(&opened);
    }
}

static void global_attributes(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        for (int extras = 0; extras <= 40; extras += 40) {
            int time;
            int sst;
            const int id = create_series(modes[m], &time, &sst);
            assert_netcdf(nc_put_att_text(id, NC_GLOBAL, "title", 4, "Pier"));
            assert_netcdf(nc_put_att_int(id, NC_GLOBAL, "years", NC_INT, 2, (int[]){1991, 2020}));
            for (int i = 0; i < extras; i++) {
                assert_netcdf(
                    nc_put_att_int(id, NC_GLOBAL, short_print("a%d", i).text, NC_FLOAT, 1, &i));
            }
            assert_netcdf(nc_close(id));
            assert_int_equal(assert_readers_agree(SCRATCH_FILE), 0);

            test_file opened;
            open_ok(SCRATCH_FILE, READ_DIRECTLY, &opened);
            const variable globals = globals_of(&opened);
            assert_int_equal(globals.attribute_count, 2 + extras);
            assert_string_equal(attribute_text(&globals, "title"), "Pier");
            assert_true(find_attribute(&globals, "years")->numbers[1] == 2020);
            close_file(&opened);
        }
    }
}

static void an_unusual_global_attribute_leaves_values_direct(void **state)
{
    (void)state;
    const hid_t file = create_hdf5(FORMAT_OF_1_8, H5P_DEFAULT);
    add_field(file, H5P_DEFAULT);
    const hid_t blob = H5Tcreate(H5T_OPAQUE, 2);
    add_attribute(file, "blob", blob, 1, "ab");
    add_attribute(file, "year", H5T_NATIVE_INT, 1, (int[]){1991});
    H5Tclose(blob);
    assert_hdf5(H5Fclose(file));

    test_file opened;
    open_ok(SCRATCH_FILE, READ_DIRECTLY, &opened);
    assert_true(locate_ok(&opened, "sst").is_direct);
    /* That release fails on such an attribute. */
    if (strncmp(nc_inq_libvers(), "4.4.", 4) != 0) {
        const variable globals = globals_of(&opened);
        assert_true(find_attribute(&globals, "year")->numbers[0] == 1991);
    }
    close_file(&opened);
}

/* `expected` has the texts, each followed by a comma. */
static void assert_texts(const char *name, const char *expected)
{
    for (reader_kind kind = READ_DIRECTLY; kind <= READ_THROUGH_LIBRARY; kind++) {
        test_file file;
        open_ok(SCRATCH_FILE, kind, &file);
        const variable *source = variable_named(&file, name);
        array_reader *reader = array_reader_create(0);
        const char *const *texts;
        assert_ok(
            array_read_texts(reader, &file.contents, source, &file.memory, &texts, &file.error),
            file.error);
        const char *found = "";
        for (size_t i = 0; texts && i < source->shape[0]; i++) {
            found = arena_print(&file.memory, "%s%s,", found, texts[i]);
        }
        assert_string_equal(found, expected);
        array_reader_destroy(reader);
        close_file(&file);
    }
}

static void text_variables(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        int axes[3];
        int number;
        const int id = create_series(modes[m], &axes[0], &number);
        assert_netcdf(nc_def_dim(id, "letter", 4, &axes[1]));
        assert_netcdf(nc_def_dim(id, "station", 3, &axes[2]));
        int rows;
        int records;
        assert_netcdf(nc_def_var(id, "rows", NC_CHAR, 2, (int[]){axes[2], axes[1]}, &rows));
        assert_netcdf(nc_def_var(id, "records", NC_CHAR, 2, axes, &records));
        assert_netcdf(nc_def_var(id, "word", NC_CHAR, 1, &axes[1], &number));
        assert_netcdf(nc_enddef(id));
        assert_netcdf(nc_put_var_text(id, rows, "piera b c\0xx"));
        assert_netcdf(
            nc_put_vara_text(id, records, (size_t[]){0, 0}, (size_t[]){2, 4}, "one twos"));
        if (modes[m] == NC_NETCDF4) {
            const char *names[] = {"Tromsø ", "", "buoy"};
            assert_netcdf(nc_def_var(id, "strings", NC_STRING, 1, &axes[2], &number));
            assert_netcdf(nc_put_var_string(id, number, names));
            assert_netcdf(nc_def_var(id, "chunked", NC_STRING, 1, &axes[0], &number));
            assert_netcdf(nc_put_vara_string(id, number, (size_t[]){0}, (size_t[]){3}, names));
            assert_netcdf(nc_def_var(id, "unwritten", NC_STRING, 1, &axes[2], &number));
        }
        assert_netcdf(nc_close(id));
        assert_texts("rows", "pier,a b,c,");
        assert_texts("records", "one,twos,,");
        assert_texts("word", "");
        assert_texts("sst", "");
        if (modes[m] == NC_NETCDF4) {
            assert_texts("strings", "Tromsø ,,buoy,");
            assert_texts("chunked", "Tromsø ,,buoy,");
            assert_texts("unwritten", ",,,");
        }
    }
}

static void variables_named_like_dimensions(void **state)
{
    (void)state;
    int id;
    int axes[2];
    int number;
    const int values[] = {1, 2, 3, 4, 5, 6};
    assert_netcdf(nc_create(SCRATCH_FILE, NC_NETCDF4, &id));
    assert_netcdf(nc_def_dim(id, "y", 2, &axes[0]));
    assert_netcdf(nc_def_dim(id, "x", 3, &axes[1]));
    assert_netcdf(nc_def_dim(id, "unused", 5, &number));
    assert_netcdf(nc_def_var(id, "y", NC_INT, 2, axes, &number));
    assert_netcdf(nc_put_var_int(id, number, values));
    assert_netcdf(nc_def_var(id, "x", NC_INT, 1, axes, &number));
    assert_netcdf(nc_put_var_int(id, number, values));
    assert_netcdf(nc_def_var(id, "never_written", NC_FLOAT, 2, axes, &number));
    assert_netcdf(nc_close(id));
    assert_int_equal(assert_readers_agree(SCRATCH_FILE), 0);
}

static void more_dimensions_than_fit(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        int axes[MAX_RANK + 1];
        int number;
        const int id = create_series(modes[m], &axes[0], &number);
        for (int axis = 1; axis <= MAX_RANK; axis++) {
            assert_netcdf(nc_def_dim(id, short_print("axis%d", axis).text, 2, &axes[axis]));
        }
        assert_netcdf(nc_def_var(id, "cube", NC_INT, MAX_RANK + 1, axes, &number));
        assert_netcdf(nc_close(id));
        assert_readers_agree(SCRATCH_FILE);

        test_file file;
        open_ok(SCRATCH_FILE, READ_DIRECTLY, &file);
        assert_int_equal(variable_named(&file, "cube")->type, STORED_OTHER);
        assert_int_equal(variable_named(&file, "cube")->rank, 0);
        close_file(&file);
    }
}

static void groups_and_user_types_go_to_the_library(void **state)
{
    (void)state;
    int time;
    int number;
    int group;
    int id = create_series(NC_NETCDF4, &time, &number);
    assert_netcdf(nc_def_grp(id, "inner", &group));
    assert_netcdf(nc_def_var(group, "longer", NC_INT, 1, &time, &number));
    assert_netcdf(nc_put_var1_int(group, number, (size_t[]){9}, (int[]){1}));
    assert_netcdf(nc_close(id));
    assert_left_to_library("groups");

    nc_type blob;
    id = create_series(NC_NETCDF4, &time, &number);
    assert_netcdf(nc_def_opaque(id, 5, "blob", &blob));
    assert_netcdf(nc_close(id));
    assert_left_to_library("user-defined types");
}

static void unusual_hdf5_goes_to_the_library(void **state)
{
    (void)state;
    hid_t creation = tiled();
    assert_hdf5(H5Pset_scaleoffset(creation, H5Z_SO_INT, H5Z_SO_INT_MINBITS_DEFAULT));
    hid_t file = create_hdf5(FORMAT_OF_1_8, H5P_DEFAULT);
    add_field(file, creation);
    assert_hdf5(H5Fclose(file));
    H5Pclose(creation);
    assert_left_to_library("chunks of 10 x 10, through netCDF-C (a filter");

    creation = H5Pcreate(H5P_FILE_CREATE);
    assert_hdf5(H5Pset_shared_mesg_nindexes(creation, 1));
    assert_hdf5(H5Pset_shared_mesg_index(creation, 0, H5O_SHMESG_ALL_FLAG, 1));
    file = create_hdf5(FORMAT_OF_1_8, creation);
    add_field(file, H5P_DEFAULT);
    assert_hdf5(H5Fclose(file));
    H5Pclose(creation);
    assert_left_to_library("shared");

    file = create_hdf5(FORMAT_OF_1_6, H5P_DEFAULT);
    create_dataset(file, "sst", H5T_NATIVE_INT, 2, (hsize_t[]){3, 4}, false, H5P_DEFAULT);
    assert_hdf5(H5Fclose(file));
    assert_left_to_library("without netCDF dimensions");

    for (hdf5_format format = FORMAT_OF_1_6; format <= FORMAT_OF_1_8; format++) {
        file = create_hdf5(format, H5P_DEFAULT);
        add_field(file, H5P_DEFAULT);
        assert_hdf5(H5Lcreate_soft("sst", file, "alias", H5P_DEFAULT, H5P_DEFAULT));
        assert_hdf5(H5Fclose(file));
        assert_left_to_library("symbolic links");
    }
}

static void chunks_that_skipped_a_filter(void **state)
{
    (void)state;
#if H5_VERSION_GE(1, 10, 3)
    const hid_t creation = tiled();
    assert_hdf5(H5Pset_shuffle(creation));
    assert_hdf5(H5Pset_deflate(creation, 4));
    const hid_t file = create_hdf5(FORMAT_OF_1_8, H5P_DEFAULT);
    const hid_t field = add_field(file, creation);
    assert_hdf5(H5Fflush(file, H5F_SCOPE_LOCAL));
    uint8_t bytes[10 * 10 * sizeof(short) + 1];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)i;
    }
    const size_t length = sizeof bytes - 1;
    assert_hdf5(H5Dwrite_chunk(field, H5P_DEFAULT, 2, (hsize_t[]){0, 10}, length, bytes));
    assert_hdf5(H5Dwrite_chunk(field, H5P_DEFAULT, 3, (hsize_t[]){10, 0}, length, bytes + 1));
    assert_hdf5(H5Fclose(file));
    H5Pclose(creation);
    assert_int_equal(assert_readers_agree(SCRATCH_FILE), 0);
    assert_described("sst", "chunks of 10 x 10, shuffle, deflate");
#else
    skip();
#endif
}

/* netCDF-C 4.9.0 misplaces these values, if it is asked for all at once. */
static void a_short_variable_with_time_last(void **state)
{
    (void)state;
    int id;
    int axes[2];
    int sst;
    int time;
    assert_netcdf(nc_create(SCRATCH_FILE, NC_NETCDF4, &id));
    assert_netcdf(nc_def_dim(id, "station", 2, &axes[0]));
    assert_netcdf(nc_def_dim(id, "time", NC_UNLIMITED, &axes[1]));
    assert_netcdf(nc_def_var(id, "time", NC_INT, 1, &axes[1], &time));
    assert_netcdf(nc_def_var(id, "sst", NC_SHORT, 2, axes, &sst));
    assert_netcdf(nc_put_att_short(id, sst, "_FillValue", NC_SHORT, 1, (short[]){-1}));
    assert_netcdf(
        nc_put_vara_short(id, sst, (size_t[]){0, 0}, (size_t[]){2, 2}, (short[]){1, 2, 3, 4}));
    assert_netcdf(nc_put_var1_int(id, time, (size_t[]){3}, (int[]){3}));
    assert_netcdf(nc_close(id));
    uint64_t seed = 1;
    for (reader_kind reader = READ_DIRECTLY; reader <= READ_THROUGH_LIBRARY; reader++) {
        test_file file;
        open_ok(SCRATCH_FILE, reader, &file);
        assert_boxes_match(&file, "sst", (short[]){1, 2, -1, -1, 3, 4, -1, -1}, &seed);
        close_file(&file);
    }
}

static void assert_first_value(reader_kind reader, short expected)
{
    test_file file;
    open_ok(SCRATCH_FILE, reader, &file);
    const stored_array array = locate_ok(&file, "sst");
    array_reader *values = array_reader_create(0);
    short found = 0;
    const array_box box = {.rows = 1, .columns = 1};
    assert_ok(array_read(values, &array, &box, &found, 1, &file.error), file.error);
    assert_int_equal(found, expected);
    array_reader_destroy(values);
    close_file(&file);
}

/* 10^11 cells, in a file that has no fill for them. */
static void a_vast_unwritten_variable_reads_as_missing(void **state)
{
    (void)state;
    int id;
    int axes[2];
    int sst;
    int old_mode;
    assert_netcdf(nc_create(SCRATCH_FILE, NC_NETCDF4, &id));
    assert_netcdf(nc_set_fill(id, NC_NOFILL, &old_mode));
    assert_netcdf(nc_def_dim(id, "lat", 100000, &axes[0]));
    assert_netcdf(nc_def_dim(id, "lon", 1000000, &axes[1]));
    assert_netcdf(nc_def_var(id, "sst", NC_SHORT, 2, axes, &sst));
    assert_netcdf(nc_def_var_chunking(id, sst, NC_CHUNKED, (size_t[]){100, 100}));
    assert_netcdf(nc_put_att_short(id, sst, "_FillValue", NC_SHORT, 1, (short[]){-999}));
    assert_netcdf(nc_close(id));
    assert_first_value(READ_DIRECTLY, -999);
    assert_first_value(READ_THROUGH_LIBRARY, -999);
}

static void values_can_be_written_in_place(void **state)
{
    (void)state;
    const hid_t file = create_hdf5(FORMAT_OF_1_8, H5P_DEFAULT);
    const haddr_t expected = H5Dget_offset(add_field(file, H5P_DEFAULT));
    create_dataset(file, "unwritten", H5T_NATIVE_INT, 0, NULL, false, H5P_DEFAULT);
    assert_hdf5(H5Fclose(file));
    test_file opened;
    open_ok(SCRATCH_FILE, READ_DIRECTLY, &opened);
    uint64_t offset = 0;
    assert_true(variable_offset(variable_named(&opened, "sst"), &offset, NULL));
    assert_int_equal(offset, expected);
    assert_false(variable_offset(variable_named(&opened, "unwritten"), &offset, NULL));
    assert_false(locate_ok(&opened, "sst").is_blocked);
    close_file(&opened);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_variables_and_attributes),
        cmocka_unit_test(strings_of_both_kinds),
        cmocka_unit_test(global_attributes),
        cmocka_unit_test(an_unusual_global_attribute_leaves_values_direct),
        cmocka_unit_test(text_variables),
        cmocka_unit_test(variables_named_like_dimensions),
        cmocka_unit_test(more_dimensions_than_fit),
        cmocka_unit_test(groups_and_user_types_go_to_the_library),
        cmocka_unit_test(unusual_hdf5_goes_to_the_library),
        cmocka_unit_test(chunks_that_skipped_a_filter),
        cmocka_unit_test(a_short_variable_with_time_last),
        cmocka_unit_test(a_vast_unwritten_variable_reads_as_missing),
        cmocka_unit_test(values_can_be_written_in_place),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
