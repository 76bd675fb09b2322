/* The files under the paths that a user gave. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_PATHS_H
#define SEAHEAT_SOURCE_ARCHIVE_PATHS_H

#include <sys/types.h>

#include "base/arena.h"

typedef struct {
    const char *path;
    bool is_named; /* by the user, rather than found in a folder */
    ino_t inode;   /* a hint: some file systems list another number than they stat */
} found_file;

typedef struct {
    found_file *items; /* sorted by path */
    size_t count;
    const char **superseded; /* preliminary ones, whose final versions are among the items */
    size_t superseded_count;
} file_list;

/* Searches folders recursively, following links and passing over hidden names. */
seaheat_status list_files(const char *const *paths, size_t path_count, arena *memory,
                          file_list *files, seaheat_error *error);

#endif
