/* A queue on one device, and memory that is released with it. */
#ifndef SEAHEAT_PROBE_CARD_QUEUE_H
#define SEAHEAT_PROBE_CARD_QUEUE_H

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
} card_queue;

/* It reaches the memory of its peer, where they have a link. A card may be its own peer. Close it
 * even after a failure. */
seaheat_status card_queue_open(card_queue *self, const plugin *calls, int number, int peer,
                               seaheat_error *error);
void card_queue_close(card_queue *self);

/* Makes its device the thread's, as opening and allocating also do. */
seaheat_status card_queue_select(const card_queue *self, seaheat_error *error);

typedef enum {
    AS_DATA,
    AS_MAILBOX
} memory_use;

seaheat_status card_queue_allocate(card_queue *self, memory_kind kind, memory_use use, size_t bytes,
                                   void **memory, seaheat_error *error);

/* Both wait for all that is queued. */
seaheat_status card_queue_wait(const card_queue *self, seaheat_error *error);
seaheat_status card_queue_copy(const card_queue *self, copy_kind kind, void *to, const void *from,
                               size_t bytes, seaheat_error *error);

#endif
