/* Sends files to the disk while they are still being written, so that the sync at the end, or after
 * SIGTERM, finds little left to do. Linux by itself waits for half a minute. */
#ifndef SEAHEAT_OUTPUT_WRITE_BACK_H
#define SEAHEAT_OUTPUT_WRITE_BACK_H

#include <stdatomic.h>

#include "base/arena.h"
#include "base/ticker.h"

/* Starts as {0}. */
typedef struct {
    struct written_file *_Atomic files;
    ticker *thread;
    atomic_bool is_stopping;
    atomic_int cause; /* the errno value of a failed write, which a later sync may not hear of */
} write_back;

/* The file need not exist yet. `path` and `memory` must last until the stop. False when memory runs
 * out. */
bool write_back_add(write_back *self, const char *path, arena *memory);

seaheat_status write_back_start(write_back *self, seaheat_error *error);

/* Sends off all that is written so far, and does not wait for it to arrive. */
void write_back_now(write_back *self);

void write_back_stop(write_back *self);

#endif
