/* Chunks as they are stored, for a device to inflate. */
#ifndef SEAHEAT_STORAGE_DEFLATED_H
#define SEAHEAT_STORAGE_DEFLATED_H

#include "kernel/values/placing.h"
#include "storage/file.h"

/* The part of a box that lies in one chunk, as a device takes it. */
typedef struct {
    input_file *file;
    uint64_t address;
    deflated_chunk chunk; /* without its memory */
    chunk_piece cells;    /* without its chunk and its row */
} deflated_piece;

/* Pieces beyond its room are only counted. */
typedef struct {
    deflated_piece *pieces;
    size_t room;
    size_t count;
    size_t stored_bytes;
    size_t inflated_bytes; /* their inflating_room */
} deflated_list;

/* Some of the stored bytes of its chunk. */
seaheat_status fetch_deflated(const deflated_piece *from, size_t first, size_t count, void *bytes,
                              seaheat_error *error);

#endif
