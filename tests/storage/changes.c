/* Files that change while they are read. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "storage/hdf5_writing.h"

static const struct timespec long_ago[] = {{.tv_sec = 1000}, {.tv_sec = 1000}};

static void write_old_field(void)
{
    const hid_t file = create_hdf5(FORMAT_OF_1_8, H5P_DEFAULT);
    add_field(file, H5P_DEFAULT);
    assert_hdf5(H5Fclose(file));
    assert_int_equal(utimensat(AT_FDCWD, SCRATCH_FILE, long_ago, 0), 0);
}

/* By one of the same length and age. */
static void replace(void)
{
    assert_int_equal(rename(SCRATCH_FILE, "before"), 0);
    write_old_field();
}

static void overwrite_last_value(void)
{
    const int descriptor = open(SCRATCH_FILE, O_WRONLY);
    assert_true(lseek(descriptor, -1, SEEK_END) > 0);
    assert_int_equal(write(descriptor, "x", 1), 1);
    close(descriptor);
}

static void cut_keeping_age(void)
{
    assert_int_equal(truncate(SCRATCH_FILE, 100), 0);
    assert_int_equal(utimensat(AT_FDCWD, SCRATCH_FILE, long_ago, 0), 0);
}

static void remove_file(void)
{
    assert_int_equal(unlink(SCRATCH_FILE), 0);
}

static const struct {
    void (*make)(void);
    const char *message;
} changes[] = {
    {replace, "was replaced during the job"},
    {overwrite_last_value, "was changed during the job"},
    {cut_keeping_age, "was changed during the job"},
    {remove_file, "was removed during the job"},
};

static void a_file_is_not_opened_again_once_changed(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        for (reader_kind reader = READ_DIRECTLY; reader <= READ_THROUGH_LIBRARY; reader++) {
            write_old_field();
            test_file file = {.pool = file_pool_keeping_none()};
            input_file *handle = file_pool_add(file.pool, SCRATCH_FILE);
            assert_ok(header_read(handle, reader, &file.memory, &file.contents, &file.error),
                      file.error);
            void *values;
            assert_ok(try_read_whole(&file, "sst", &values), file.error);
            changes[i].make();
            assert_int_equal(try_read_whole(&file, "sst", &values), SEAHEAT_ERROR_INPUT);
            assert_contains(file.error.message, changes[i].message);
            close_file(&file);
        }
    }
}

static void the_last_check_finds_a_change_of_an_open_file(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        write_old_field();
        test_file file;
        open_ok(SCRATCH_FILE, READ_DIRECTLY, &file);
        assert_non_null(file_pool_add(file.pool, "never opened"));
        assert_int_equal(chmod(SCRATCH_FILE, 0600), 0);
        assert_ok(file_pool_check_unchanged(file.pool, &file.error), file.error);
        changes[i].make();
        assert_int_equal(file_pool_check_unchanged(file.pool, &file.error), SEAHEAT_ERROR_INPUT);
        assert_contains(file.error.message, changes[i].message);
        close_file(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_not_opened_again_once_changed),
        cmocka_unit_test(the_last_check_finds_a_change_of_an_open_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
