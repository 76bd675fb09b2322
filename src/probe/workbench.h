/* A queue on one device, and memory that is released with it. */
#ifndef SEAHEAT_PROBE_WORKBENCH_H
#define SEAHEAT_PROBE_WORKBENCH_H

#include "backend/device/probes.h"

#define MOST_HELD 8

/* Starts as {0}, in which state it may also be closed. */
typedef struct {
    const plugin *calls;
    int number;
    queue *work;
    struct {
        memory_kind kind;
        void *memory;
    } held[MOST_HELD];
    int held_count;
} workbench;

/* Close it even after a failure. */
seaheat_status workbench_open(workbench *self, const plugin *calls, int number,
                              seaheat_error *error);
void workbench_close(workbench *self);

/* Makes its device the thread's, as opening and allocating also do. */
seaheat_status workbench_select(const workbench *self, seaheat_error *error);

seaheat_status workbench_allocate(workbench *self, memory_kind kind, size_t bytes, void **memory,
                                  seaheat_error *error);
seaheat_status workbench_mailbox(workbench *self, memory_kind kind, size_t bytes,
                                 uint64_t **mailbox, seaheat_error *error);

/* Both wait for all that is queued. */
seaheat_status workbench_wait(const workbench *self, seaheat_error *error);
seaheat_status workbench_copy(const workbench *self, copy_kind kind, void *to, const void *from,
                              size_t bytes, seaheat_error *error);

/* Two devices. A card may be listed twice, and is then its own peer. */
typedef struct {
    workbench from;
    workbench to;
} workbench_pair;

/* Lets each reach the other's memory, where they have a link. Close it even after a failure. */
seaheat_status pair_open(workbench_pair *self, const plugin *calls, int from, int to,
                         seaheat_error *error);
void pair_close(workbench_pair *self);

#endif
