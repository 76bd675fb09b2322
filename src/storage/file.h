/* Input files, read on any thread, within the limit on open files. */
#ifndef SEAHEAT_STORAGE_FILE_H
#define SEAHEAT_STORAGE_FILE_H

#include <stdio.h>

#include "seaheat.h"

/* A pool keeps files open for as long as the process's limit leaves descriptors to spare; the
 * rest are opened for each read. */
typedef struct file_pool file_pool;
typedef struct input_file input_file;

/* For about `expected_files`, leaving `reserved` descriptors to the rest of the job, in which a
 * reader that goes through netCDF-C may hold one. NULL when memory runs out. */
file_pool *file_pool_create(size_t expected_files, size_t reserved);

/* For one thread. It need not count the descriptors in use, which takes long where they are many.
 */
file_pool *file_pool_keeping_none(void);

/* Has the listing of very many chunks fail, before the process holds more than that. */
void file_pool_limit_memory(file_pool *pool, uint64_t bytes);

/* Whether it is a folder that counts as one file: a Zarr store. */
bool is_store(const char *path);

/* Opens nothing yet, and copies `path`. Not thread-safe. NULL when memory runs out. */
input_file *file_pool_add(file_pool *pool, const char *path);

/* Whether every one of `count` files can stay open. */
bool file_pool_holds(const file_pool *pool, size_t count);

void file_pool_destroy(file_pool *pool);

/* While no thread reads it. The next read opens it again. */
void file_close(input_file *file);

const char *file_path(const input_file *file);

/* Whether reading its middle would wait for the disk. False where the system does not tell. */
bool file_is_cold(const input_file *file);

/* What tells that a file has changed. */
typedef struct {
    uint64_t bytes;
    int64_t nanoseconds; /* when it was last written, from 1970 */
} file_version;

/* As it is now; {0} where there is no such file, or the path is NULL. */
file_version version_at(const char *path);

/* As of when it was opened, or {0}. */
file_version file_last_version(const input_file *file);

/* Both fail if a file was changed, replaced or removed since this process first opened it. So does
 * opening it again. */
seaheat_status file_check_unchanged(const input_file *file, seaheat_error *error);
seaheat_status file_pool_check_unchanged(const file_pool *pool, seaheat_error *error);

/* One line. */
void print_version(FILE *text, const char *path, file_version version);

#endif
