/* A band's samples on all searched days: in the team's cube or, where that takes them in batches,
 * gathered from there and from scratch files. */
#ifndef SEAHEAT_PASS_EVENTS_CUBE_STORE_H
#define SEAHEAT_PASS_EVENTS_CUBE_STORE_H

#include "pass/events/pass.h"

enum {
    MAX_CUBE_FILES = 32 /* several, since a file takes one writer at a time */
};

/* Starts as {0}. */
typedef struct {
    const event_pass *pass;
    scratch_file files[MAX_CUBE_FILES];
    size_t file_count;
} cube_store;

uint64_t bytes_aside(const event_pass *pass, const plan_shape *shape);

/* The room that a thread needs for the last two functions. */
size_t cube_reader_bytes(const event_pass *pass, const plan_shape *shape);

/* Close it in any case. */
seaheat_status cube_store_open(cube_store *self, const event_pass *pass, seaheat_error *error);
void cube_store_close(cube_store *self);

/* For the task of any batch but the last, and for that of the last. */
seaheat_status put_batch_aside(const cube_store *self, const band_task *task, char *room,
                               seaheat_error *error);
seaheat_status gather_cube(const cube_store *self, const band_task *task, char *room,
                           day_rows *cube, seaheat_error *error);

#endif
