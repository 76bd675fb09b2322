/* What the storage tests share: a scratch file, and ways to hold a reader to what was written. */
#ifndef SEAHEAT_TESTS_STORAGE_CHECKS_H
#define SEAHEAT_TESTS_STORAGE_CHECKS_H

#include "storage/array.h"
#include "support/unit.h"

#define assert_netcdf(call) assert_int_equal(call, NC_NOERR)
#define assert_hdf5(call) assert_true((call) >= 0)

/* A group's set-up and tear-down: its tests run inside an empty folder. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* The file that a test writes, unless it needs several. */
#define SCRATCH_FILE "scratch.nc"

typedef struct {
    file_pool *pool;
    arena memory;
    header contents;
    seaheat_error error;
} test_file;

/* Either way, the file is to be closed. */
seaheat_status try_open(const char *path, reader_kind reader, test_file *file);
void open_ok(const char *path, reader_kind reader, test_file *file);
void close_file(test_file *file);

/* Fails the test where there is none. */
const variable *variable_named(const test_file *file, const char *name);

variable globals_of(test_file *file);

/* With the last axis as columns, the one before as rows, and the one before that as steps. */
stored_array locate_ok(test_file *file, const char *name);

size_t value_count(const size_t *shape, int rank);

/* All of a variable in C order, in the file's memory. */
seaheat_status try_read_whole(test_file *file, const char *name, void **values);

void assert_same_headers(const header *direct, const header *library);

/* Reads random boxes, along random axes and with random caches, and compares them with the whole
 * variable in C order. */
void assert_boxes_match(test_file *file, const char *name, const void *expected, uint64_t *seed);

/* Both readers give the same header, and the values of netCDF-C's own nc_get_var. Returns how many
 * numeric variables were not read directly. */
size_t assert_readers_agree(const char *path);

void assert_contains(const char *text, const char *part);

#endif
