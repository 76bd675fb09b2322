/* The compressed chunks of a product's files, made while its values are written.
 *
 * Values gather in a slot of memory until their chunk is whole. The thread that completes it
 * deflates it, and appends it to its process's log. Log 0 is the output files themselves, behind
 * the room for their heads; so one process that is not stopped writes each chunk once, and nothing
 * else.
 *
 * What finds no slot, or has not become whole by a checkpoint or by the end, goes to the spill: a
 * sparse file of all chunks, uncompressed, that ranks and runs share. Thus every finished value
 * lies in a whole chunk of some log, or else in the spill.
 *
 * At the end the ranks deflate the chunks that no log has, and move the other logs into the files.
 * The leader adds the heads and the indexes. */
#ifndef SEAHEAT_OUTPUT_NETCDF_CHUNK_STORE_H
#define SEAHEAT_OUTPUT_NETCDF_CHUNK_STORE_H

#include <pthread.h>

#include "output/netcdf/chunk_writer.h"
#include "output/netcdf/files.h"
#include "output/scratch/scratch_file.h"

enum {
    CHUNK_LOCKS = 1024,
    BATCH_CHUNKS = 256,
    SUPERBLOCK_BYTES = 52, /* that hold its file's end, in any version */
    NO_SLOT = 0,           /* slots count from 1 */
    SPILLED = -1
};

typedef struct {
    uint64_t offset;
    uint32_t bytes; /* 0 until it is in a log */
    uint32_t log;
} chunk_place;

/* Chunks are numbered by variable, step, row and column. None spans two of the grid's layers. */
typedef struct {
    chunk_place place;
    uint32_t cells; /* that this process has written */
    int32_t slot;
    bool is_unsaved; /* this process has placed it, and no checkpoint has recorded that */
    bool is_syncing; /* the current checkpoint is to */
    bool is_untold;  /* other ranks may not know its place */
} chunk_state;

/* One thread at a time deflates with it. Chunks go out in batches, since threads queue on a file.
 */
typedef struct {
    pthread_mutex_t lock;
    chunk_packer *packer;
    char *values; /* of a chunk that is read back */
    char *batch;
    size_t batch_bytes;
    size_t file;
    size_t count;
    size_t numbers[BATCH_CHUNKS];
    uint32_t lengths[BATCH_CHUNKS];
} deflater;

typedef struct chunk_store {
    file_set *set;
    size_t chunk_cells;
    size_t across;    /* chunks in a row of them */
    size_t down;      /* such rows in one of the grid's layers */
    size_t per_layer; /* and in one step of a variable */
    size_t count;
    size_t first_chunks[MAX_PRODUCT_VARIABLES + 1]; /* of each variable, and the end */
    uint64_t spill_offsets[MAX_PRODUCT_VARIABLES];
    size_t widths[MAX_PRODUCT_VARIABLES];
    size_t most_chunk_bytes;
    size_t batch_room; /* which holds any chunk */

    chunk_state *states; /* each under one of the locks */
    pthread_mutex_t locks[CHUNK_LOCKS];
    deflater *deflaters;
    size_t deflater_count;
    _Atomic int cause; /* of a batch that was lost, with chunks that others count as finished */

    pthread_mutex_t slot_lock;
    arena slot_memory;
    char *slots; /* each with a chunk's values, and then a mark for each that is there */
    int32_t *free_slots;
    size_t free_count;

    uint32_t log;
    scratch_file log_file; /* unless that is 0 */
    _Atomic uint64_t log_bytes;
    const char *records_path;
    scratch_file spill;
    uint8_t superblock[SUPERBLOCK_BYTES]; /* of the frame */
    arena memory;
} chunk_store;

typedef struct {
    int which;
    size_t step;
    size_t file;
    rectangle area; /* within the grid */
} chunk_site;

static inline pthread_mutex_t *lock_of(chunk_store *self, size_t number)
{
    return &self->locks[number % CHUNK_LOCKS];
}

/* In chunk_store.c. The first is false for a product that is not to be compressed, or cannot be. */
bool choose_chunks(const product_table *contents, size_t shape[2]);
chunk_site locate_chunk(const chunk_store *self, size_t number);
seaheat_status open_chunks(file_set *set, bool exists, seaheat_error *error);
size_t lend_to_chunks(chunk_store *self, uint64_t spare_bytes);
void close_chunks(chunk_store *self); /* takes NULL */

/* In chunk_gathering.c, all for any thread. */
seaheat_status gather_span(chunk_store *self, int which, size_t step, const cell_span *cells,
                           const void *values, seaheat_error *error);

/* Without `values` they come from the spill. */
seaheat_status deflate_chunk(chunk_store *self, size_t number, const void *values,
                             seaheat_error *error);

/* Afterwards all that was written before is in a log or in the spill. */
seaheat_status flush_chunks(chunk_store *self, seaheat_error *error);

/* In chunk_logs.c. Unless the files `exist`, this process has log 0. */
seaheat_status open_log(chunk_store *self, bool exists, seaheat_error *error);
short_text log_name(uint32_t log);

/* Learns the places that checkpoints have recorded. */
seaheat_status load_records(chunk_store *self, seaheat_error *error);

/* Of a chunk's several places, all with the same values, every rank must choose the same. */
void learn_place(chunk_store *self, size_t number, chunk_place place, bool is_untold);

/* In chunk_joining.c: completes the files. Collective. */
seaheat_status join_chunks(chunk_store *self, const seaheat_run_options *run, seaheat_error *error);

/* In chunk_index.c: fails unless the frame has indexes of the expected kind. Reads its superblock.
 */
seaheat_status check_indexes(chunk_store *self, seaheat_error *error);

/* Gives a file that has all its chunks, at those `addresses`, its head and its
 * indexes. Moves its end. */
seaheat_status index_chunks(const chunk_store *self, size_t file, const uint64_t *addresses,
                            seaheat_error *error);

#endif
