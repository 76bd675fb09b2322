/* A slab's rows to a device, and its curves back. */
#ifndef SEAHEAT_BACKEND_DEVICE_TRANSFER_H
#define SEAHEAT_BACKEND_DEVICE_TRANSFER_H

#include "backend/device/channel.h"
#include "base/numbers.h"

#define BUFFER_BYTES (2 * MIB)
#define RING_BYTES (QUEUE_MARKS * BUFFER_BYTES)

/* A row of this many cells fits a buffer. */
#define MOST_ROW_CELLS (BUFFER_BYTES / 16)

/* On the device a row is as long as its cells, padded. */
static inline size_t device_stride(size_t cells)
{
    return round_up(cells, CELL_ALIGNMENT);
}

/* Queues the slab's columns from `first` on, counted within the slab, for their place in `to`. They
 * arrive packed in `landing`, which is one buffer on the device. */
seaheat_status send_columns(channel *link, const reduction *order, const slab *samples, int first,
                            char *landing, void *to, uint64_t *bytes_sent, seaheat_error *error);

/* Fetches the pools in `from`, which is on the device and has them in order. */
seaheat_status receive_curves(channel *link, const reduction *order, const slab *samples,
                              const curves *from, const curves *to, seaheat_error *error);

#endif
