/* Descriptors, threads, paths and the cache. */
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/threads.h"
#include "storage/hdf5_writing.h"

enum {
    FILES = 11000,
    THREADS = 300,
    DESCRIPTORS = 256,
    FIELD_CELLS = FIELD_ROWS * FIELD_COLUMNS
};

static const array_box whole_field = {.rows = FIELD_ROWS, .columns = FIELD_COLUMNS};

static int write_field(void **state)
{
    (void)state;
    const hid_t creation = tiled();
    assert_hdf5(H5Pset_deflate(creation, 1));
    const hid_t file = create_hdf5(FORMAT_OF_1_8, H5P_DEFAULT);
    add_field(file, creation);
    H5Pclose(creation);
    return H5Fclose(file);
}

static rlim_t limit_descriptors(rlim_t count)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    const rlim_t before = limit.rlim_cur;
    limit.rlim_cur = count;
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
    return before;
}

typedef struct {
    input_file *files[FILES];
    array_reader *readers[THREADS];
} crowd;

static seaheat_status check_field(input_file *file, reader_kind kind, array_reader *reader,
                                  arena *memory, seaheat_error *error)
{
    header contents;
    double *values;
    TRY(header_read(file, kind, memory, &contents, error));
    TRY(array_read_all(reader, &contents, find_variable(&contents, "sst"), memory, &values, error));
    for (int i = 0; i < FIELD_CELLS; i++) {
        if (values[i] != i) {
            return FAIL(error, SEAHEAT_ERROR_INPUT, "value %d is %g", i, values[i]);
        }
    }
    return SEAHEAT_OK;
}

/* Two tasks in a row take the same file, so that threads race to open it. */
static seaheat_status check_task(void *context, size_t task, int thread, seaheat_error *error)
{
    crowd *all = context;
    arena memory = {0};
    const reader_kind kind = task % 97 == 0 ? READ_THROUGH_LIBRARY : READ_DIRECTLY;
    const seaheat_status status =
        check_field(all->files[task / 2], kind, all->readers[thread], &memory, error);
    arena_free(&memory);
    return status;
}

static void more_files_and_threads_than_descriptors(void **state)
{
    (void)state;
    static crowd all;
    const rlim_t before = limit_descriptors(DESCRIPTORS);
    file_pool *pool = file_pool_create(FILES, 16);
    assert_true(file_pool_holds(pool, DESCRIPTORS / 2));
    assert_false(file_pool_holds(pool, DESCRIPTORS));
    for (size_t i = 0; i < FILES; i++) {
        all.files[i] = file_pool_add(pool, SCRATCH_FILE);
    }
    for (size_t i = 0; i < THREADS; i++) {
        all.readers[i] = array_reader_create(KIB);
    }
    const seaheat_run_options run = {.threads = THREADS};
    seaheat_error error;
    assert_ok(parallel_for(&run, "reading", 2 * FILES, check_task, &all, &error), error);
    for (size_t i = 0; i < THREADS; i++) {
        array_reader_destroy(all.readers[i]);
    }
    file_pool_destroy(pool);
    limit_descriptors(before);
}

static void a_lack_of_descriptors_is_not_damage(void **state)
{
    (void)state;
    const int first_free = open(".", O_RDONLY);
    close(first_free);
    for (int spare = 0; spare <= 1; spare++) {
        /* The pool takes a spare one, and then the library lacks its own. */
        file_pool *pool = file_pool_create(1, 0);
        arena memory = {0};
        header contents;
        seaheat_error error;
        const rlim_t before = limit_descriptors((rlim_t)first_free + (rlim_t)spare);
        const seaheat_status status = header_read(file_pool_add(pool, SCRATCH_FILE),
                                                  READ_THROUGH_LIBRARY, &memory, &contents, &error);
        limit_descriptors(before);
        assert_int_equal(status, SEAHEAT_ERROR_MEMORY);
        assert_contains(error.message, "too many open files");
        arena_free(&memory);
        file_pool_destroy(pool);
    }
}

static void odd_paths_name_plain_files(void **state)
{
    (void)state;
    assert_int_equal(mkdir("file:", 0700), 0);
    static const char *const paths[] = {"file://sst.nc", " 海温 data.nc", "[x]#mode=zarr",
                                        "back\\slash.nc"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_int_equal(link(SCRATCH_FILE, paths[i]), 0);
        test_file file;
        void *values;
        open_ok(paths[i], READ_THROUGH_LIBRARY, &file);
        assert_ok(try_read_whole(&file, "sst", &values), file.error);
        close_file(&file);
    }
}

static uint64_t bytes_for_two_passes(const stored_array *array, size_t cache_bytes)
{
    array_reader *reader = array_reader_create(cache_bytes);
    short values[FIELD_CELLS];
    seaheat_error error;
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(array_read(reader, array, &whole_field, values, FIELD_COLUMNS, &error), error);
    }
    const uint64_t bytes = array_reader_bytes_read(reader);
    array_reader_destroy(reader);
    return bytes;
}

static void the_cache_holds_as_much_as_asked_and_no_more(void **state)
{
    (void)state;
    test_file file;
    open_ok(SCRATCH_FILE, READ_DIRECTLY, &file);
    const stored_array array = locate_ok(&file, "sst");
    assert_int_equal(array.block_rows, 10);
    assert_int_equal(array.block_bytes, 10 * 10 * sizeof(short));
    const size_t field_bytes = FIELD_CELLS * sizeof(short);
    const uint64_t once = array_box_bytes(&array, &whole_field);
    assert_int_equal(bytes_for_two_passes(&array, field_bytes), once);
    assert_int_equal(bytes_for_two_passes(&array, field_bytes - 1), 2 * once);
    assert_in_range(array_reader_bytes(&array, field_bytes), field_bytes, MIB);
    close_file(&file);
}

static void a_box_outside_the_variable_is_refused(void **state)
{
    (void)state;
    test_file file;
    open_ok(SCRATCH_FILE, READ_DIRECTLY, &file);
    const stored_array array = locate_ok(&file, "sst");
    array_reader *reader = array_reader_create(0);
    short values[2];
    const array_box box = {{0, FIELD_COLUMNS - 1}, 1, 2};
    assert_int_equal(array_read(reader, &array, &box, values, 2, NULL), SEAHEAT_ERROR_INPUT);
    array_reader_destroy(reader);
    close_file(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(more_files_and_threads_than_descriptors, write_field),
        cmocka_unit_test_setup(a_lack_of_descriptors_is_not_damage, write_field),
        cmocka_unit_test_setup(odd_paths_name_plain_files, write_field),
        cmocka_unit_test_setup(the_cache_holds_as_much_as_asked_and_no_more, write_field),
        cmocka_unit_test_setup(a_box_outside_the_variable_is_refused, write_field),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
