/* Sends files to the disk while they are still being written, so that the sync at the end, or after
 * SIGTERM, finds little left to do. Linux by itself waits for half a minute. */
#ifndef SEAHEAT_OUTPUT_WRITE_BACK_H
#define SEAHEAT_OUTPUT_WRITE_BACK_H

#include <stdatomic.h>

#include "base/threads.h"
#include "output/mapping.h"

typedef struct output_file {
    const char *path; /* where it is written; it need not exist yet */
    const char *final_path;
    const struct output_file *next;
} output_file;

/* Starts as {0}. Files may be added to the front of the list at any time. */
typedef struct {
    const output_file *_Atomic files;
    const mapping *_Atomic mapped; /* of the only file, if it has one */
    ticker *thread;
    atomic_bool is_stopping;
    atomic_int cause; /* the errno value of a failed write, which a later sync may not hear of */
} write_back;

seaheat_status write_back_start(write_back *self, seaheat_error *error);

/* Sends off all that is written so far, and does not wait for it to arrive. */
void write_back_now(write_back *self);

void write_back_stop(write_back *self);

#endif
