/* Bytes to and from a device, through a small ring of pinned buffers: while one buffer is copied,
 * the thread fills or empties the next. Pinning all that travels would take longer than the job. */
#ifndef SEAHEAT_BACKEND_DEVICE_CHANNEL_H
#define SEAHEAT_BACKEND_DEVICE_CHANNEL_H

#include "backend/device/plugin.h"

/* Starts with its first four members set. */
typedef struct {
    const plugin *calls;
    queue *work;
    char *ring; /* pinned: a buffer for each of QUEUE_MARKS */
    size_t buffer_bytes;

    int turn;
    char *bound_for; /* on the device: where the loaded bytes of this turn's buffer go */
    size_t loaded;   /* a caller that has used less than its room lowers this */
} channel;

/* Gives room for at most a buffer's bytes, which the caller fills before its next call. Loads that
 * follow each other on the device share a copy. */
seaheat_status channel_load(channel *self, void *to, size_t bytes, void **room,
                            seaheat_error *error);

/* Loads any number of bytes. */
seaheat_status channel_send(channel *self, void *to, const void *from, size_t bytes,
                            seaheat_error *error);

/* Queues the copy of what is loaded. */
seaheat_status channel_flush(channel *self, seaheat_error *error);

/* The same, and waits for all that is queued. */
seaheat_status channel_drain(channel *self, seaheat_error *error);

/* Takes `count` items, which have `first` others before them. It must leave the channel alone. */
typedef seaheat_status (*unloader)(void *context, size_t first, size_t count, const void *items,
                                   seaheat_error *error);

/* Fetches items of at most a buffer's bytes each, in order. */
seaheat_status channel_fetch(channel *self, const void *from, size_t item_bytes, size_t count,
                             unloader unload, void *context, seaheat_error *error);

#endif
