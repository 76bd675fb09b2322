/* Rows to and from a device, through a small ring of pinned buffers: while one buffer is copied,
 * the thread fills or empties the next. Pinning a whole slab would take longer than the job. */
#ifndef SEAHEAT_BACKEND_DEVICE_TRANSFER_H
#define SEAHEAT_BACKEND_DEVICE_TRANSFER_H

#include "backend/device/plugin.h"
#include "base/numbers.h"

#define BUFFER_BYTES (2 * MIB)
#define RING_BYTES (QUEUE_MARKS * BUFFER_BYTES)

/* A row of this many cells fits a buffer. */
#define MOST_ROW_CELLS (BUFFER_BYTES / 16)

typedef struct {
    const plugin *calls;
    queue *work;
    char *ring;    /* pinned */
    char *landing; /* one buffer on the device */
    int turn;
} channel;

/* On the device a row is as long as its cells, padded. */
static inline size_t device_stride(size_t cells)
{
    return round_up(cells, CELL_ALIGNMENT);
}

/* Queues the slab's columns from `first` on, counted within the slab, for their place in `to`. */
seaheat_status send_columns(channel *link, const reduction *order, const slab *samples, int first,
                            void *to, uint64_t *bytes_sent, seaheat_error *error);

/* Fetches the pools in `from`, which is on the device and has them in order. */
seaheat_status receive_curves(channel *link, const reduction *order, const slab *samples,
                              const curves *from, const curves *to, seaheat_error *error);

/* Waits for all that is queued. */
seaheat_status drain(const channel *link, seaheat_error *error);

#endif
