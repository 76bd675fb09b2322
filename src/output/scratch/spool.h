/* The pieces of a table, which wait until all are known and so each has its place. They come in any
 * order, on any thread and rank. They stay in memory while it has room, and otherwise, or when the
 * journal is to tell of them, go to scratch files of the journal's author. */
#ifndef SEAHEAT_OUTPUT_SCRATCH_SPOOL_H
#define SEAHEAT_OUTPUT_SCRATCH_SPOOL_H

#include "output/journal.h"
#include "output/scratch/scratch_file.h"

enum {
    SPOOL_FILES = 4 /* of each author, since one thread at a time can write a file */
};

/* In the file it comes before the piece's bytes. */
typedef struct {
    uint64_t key; /* pieces are in the order of this, and then in that of their coming */
    uint64_t rows;
    uint64_t bytes;
    uint64_t earlier; /* the chain as it was before this piece */
} piece_head;

typedef struct {
    piece_head head;
    uint64_t place; /* of the head: its offset times SPOOL_FILES, plus the number of its file */
    uint32_t author;
    bool is_own;      /* this rank is to write it */
    const char *held; /* NULL where it is only in the file */

    /* Once gathered. */
    uint64_t rows_before;
    uint64_t bytes_before;
} spool_piece;

/* Starts as {0}. */
typedef struct {
    staging *scratch;
    uint32_t author;
    scratch_file *files; /* of each author up to this one */
    uint64_t room;       /* the memory that it may still take; none, until its owner says */

    pthread_mutex_t lock; /* over what follows */
    uint64_t ends[SPOOL_FILES];
    char *free_bytes;
    size_t free_count;
    spool_piece *pieces;
    size_t count;
    size_t saved;
    arena memory;

    /* Once gathered. */
    spool_piece *in_order; /* of all ranks and runs */
    size_t total;
    uint64_t rows;
    uint64_t bytes;
} spool;

/* For that many pieces, beside their bytes. */
size_t spool_bytes(size_t pieces);

/* Without a journal it holds all in memory. */
seaheat_status spool_open(spool *self, journal *log, seaheat_error *error);
void spool_close(spool *self);

/* A chain starts as 0, and leads to all pieces that were added with it. A journal's entry keeps one
 * for a later run. */
seaheat_status spool_add(spool *self, uint64_t *chain, piece_head head, const void *bytes,
                         seaheat_error *error);

/* Collective, once all are added. Deals out the pieces of earlier runs, and puts all in order. */
seaheat_status spool_gather(spool *self, entry_list earlier, const seaheat_run_options *run,
                            seaheat_error *error);

/* One of this rank's own, on any thread. */
seaheat_status spool_read(const spool *self, const spool_piece *piece, void *bytes,
                          seaheat_error *error);

#endif
