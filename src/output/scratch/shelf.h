/* Pieces of any size that threads put aside, and fetch later: in the scratch folder or, for a job
 * that has none, in memory. The leader can fetch those of all ranks. */
#ifndef SEAHEAT_OUTPUT_SCRATCH_SHELF_H
#define SEAHEAT_OUTPUT_SCRATCH_SHELF_H

#include <pthread.h>
#include <stdatomic.h>

#include "output/scratch/scratch_file.h"

enum {
    SHELF_FILES = 8 /* of a rank, since a file takes one writer at a time */
};

typedef struct {
    size_t file;
    uint64_t offset;
    size_t bytes;
    char *held; /* in their place */
} shelved;

/* Starts as {0}, and must not move once it is open. */
typedef struct {
    staging *scratch;
    const char *name;
    int rank;
    scratch_file *files; /* of all ranks */
    size_t file_count;
    atomic_uint_least64_t ends[SHELF_FILES];
    pthread_mutex_t lock; /* over what follows */
    shelved *pieces;      /* all that were put, in no order */
    size_t piece_count;
    arena memory;
} shelf;

/* `scratch` may be NULL. Close it in any case. */
seaheat_status shelf_open(shelf *self, staging *scratch, const char *name,
                          const seaheat_run_options *run, seaheat_error *error);
void shelf_close(shelf *self);

/* These three on any thread. The last two take bytes from `offset` on within a piece. */
seaheat_status shelf_put(shelf *self, int thread, const void *data, size_t bytes, shelved *piece,
                         seaheat_error *error);
seaheat_status shelf_get(const shelf *self, const shelved *piece, size_t offset, void *data,
                         size_t bytes, seaheat_error *error);
seaheat_status shelf_change(const shelf *self, const shelved *piece, size_t offset,
                            const void *data, size_t bytes, seaheat_error *error);

/* Collective, after the putting: gives the leader the pieces of all ranks. */
seaheat_status shelf_gather(shelf *self, const seaheat_run_options *run, seaheat_error *error);

#endif
