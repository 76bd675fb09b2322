/* The chunk indexes of HDF5 1.10, in every shape that their blocks and pages take. */
#include "base/numbers.h"
#include "storage/hdf5_writing.h"
#include "storage/layout.h"

#if H5_VERSION_GE(1, 10, 0)
#define NONE H5S_UNLIMITED

typedef struct {
    index_kind kind;
    hsize_t shape[2];
    hsize_t limits[2];
    hsize_t chunk[2];
    hsize_t step;
} indexed_field;

static const indexed_field fields[] = {
    {INDEX_SINGLE_CHUNK, {7, 9}, {7, 9}, {7, 9}, 1},
    {INDEX_IMPLICIT, {7, 9}, {7, 9}, {2, 4}, 1},
    {INDEX_IMPLICIT, {7, 9}, {11, 20}, {2, 4}, 1},
    {INDEX_FIXED_ARRAY, {7, 9}, {7, 9}, {1, 4}, 2},
    {INDEX_FIXED_ARRAY, {7, 9}, {11, 20}, {2, 4}, 1},
    {INDEX_FIXED_ARRAY, {32, 32}, {32, 32}, {1, 1}, 31},    /* as long as a page */
    {INDEX_FIXED_ARRAY, {401, 50}, {401, 50}, {1, 2}, 100}, /* pages, some unwritten */
    {INDEX_EXTENSIBLE_ARRAY, {3, 1}, {NONE, 1}, {1, 1}, 1},
    {INDEX_EXTENSIBLE_ARRAY, {61, 21}, {NONE, 30}, {2, 2}, 1},
    {INDEX_EXTENSIBLE_ARRAY, {21, 61}, {30, NONE}, {2, 2}, 1},
    {INDEX_EXTENSIBLE_ARRAY, {3001, 4}, {NONE, 400}, {1, 2}, 37}, /* up to blocks of four pages */
    {INDEX_BTREE, {7, 9}, {NONE, NONE}, {2, 4}, 1},
    {INDEX_BTREE, {161, 80}, {NONE, NONE}, {1, 1}, 2}, /* three levels */
};

static void assert_field(const indexed_field *field, reader_kind reader)
{
    test_file file;
    open_ok(SCRATCH_FILE, reader, &file);
    const stored_array array = locate_ok(&file, "sst");
    assert_int_equal(array.is_direct, reader == READ_DIRECTLY);
    assert_int_equal(array.layout->place.indexing.kind, field->kind);
    const array_box box = {.rows = field->shape[0], .columns = field->shape[1]};
    void *read;
    assert_ok(try_read_whole(&file, "sst", &read), file.error);
    array_blank_unwritten(&array, &box, read, box.columns, &(short){-2}, sizeof(short));
    const short *values = read;
    for (size_t i = 0; i < box.rows * box.columns; i++) {
        /* Only chunks of one row are left out. */
        assert_int_equal(values[i],
                         i / box.columns % field->step == 0 ? (short)(i % INT16_MAX) : -2);
    }
    close_file(&file);
}

static void write_field(const indexed_field *field, const char *filters, bool has_plain_edges)
{
    const hid_t creation = in_chunks(field->chunk[0], field->chunk[1]);
    add_filters(creation, filters);
    if (field->kind == INDEX_IMPLICIT) {
        assert_hdf5(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    }
    if (has_plain_edges) {
        assert_hdf5(H5Pset_chunk_opts(creation, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS));
    }
    write_indexed(field->shape, field->limits, field->step, creation);
}

static void every_index_gives_what_was_written(void **state)
{
    (void)state;
    for (const indexed_field *field = fields; field < fields + COUNT_OF(fields); field++) {
        write_field(field, "", false);
        assert_field(field, READ_DIRECTLY);
        if (field->shape[0] < 100) {
            assert_field(field, READ_THROUGH_LIBRARY);
        }
        for (int has_plain_edges = 0; field->kind != INDEX_IMPLICIT && has_plain_edges <= 1;
             has_plain_edges++) {
            write_field(field, "sf", has_plain_edges);
            assert_field(field, READ_DIRECTLY);
        }
    }
}
#else
static void every_index_gives_what_was_written(void **state)
{
    (void)state;
    skip();
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_index_gives_what_was_written)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
