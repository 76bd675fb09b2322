/* An output is written in a hidden folder next to its place, and moves there only when complete.
 * What a killed run leaves in that folder, the next one removes. */
#ifndef SEAHEAT_OUTPUT_STAGING_H
#define SEAHEAT_OUTPUT_STAGING_H

#include "seaheat.h"

typedef struct staging staging;

typedef enum {
    OUTPUT_FILE,
    OUTPUT_FOLDER /* the staged files replace their namesakes; other files stay */
} output_kind;

/* Fails if the output cannot be written, or another run is writing it. */
seaheat_status staging_open(const char *path, output_kind kind, staging **opened,
                            seaheat_error *error);

/* Fails unless the output's file system has that much free. */
seaheat_status staging_check_space(const staging *self, uint64_t bytes, seaheat_error *error);

/* Where to write the output file (`name` is then NULL), or a file of the output folder. Neither
 * function is thread-safe; both return NULL when memory runs out. */
const char *staging_add(staging *self, const char *name);

/* A path for a working file, which is never part of the output. */
const char *staging_scratch(staging *self, const char *name);

/* Where the first file that was added lies until the commit. */
const char *staging_first_file(const staging *self);

/* The output's path as the user gave it, for messages. */
const char *staging_target(const staging *self);

/* Moves every added file into place. */
seaheat_status staging_commit(staging *self, const seaheat_run_options *run, seaheat_error *error);

/* Removes whatever was not committed. Takes NULL. */
void staging_close(staging *self);

/* "PATH: cannot write: " and what the errno value means. */
seaheat_status cannot_write(const char *path, int cause, seaheat_error *error);

/* Returns 0 or an errno value. */
int write_all(int descriptor, const void *data, size_t count, uint64_t offset);

#endif
