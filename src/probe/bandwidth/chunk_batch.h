/* Many copies of a few chunks on a device, whose values are known, so that inflating can be timed
 * and checked. */
#ifndef SEAHEAT_PROBE_BANDWIDTH_CHUNK_BATCH_H
#define SEAHEAT_PROBE_BANDWIDTH_CHUNK_BATCH_H

#include "base/arena.h"
#include "probe/card_queue.h"

/* The caller sets the first four. */
typedef struct {
    card_queue *gpu;
    const deflated_chunk *originals; /* on the host, with their values; they take turns */
    size_t original_count;
    size_t count;

    double stored_bytes; /* of all */
    double plain_bytes;
    deflated_chunk *copies; /* on the host, pointing to the device */
    chunk_status *statuses;
    uint8_t *staging; /* pinned */
    inflation order;
} chunk_batch;

/* What a copy takes of the device's memory. */
size_t chunk_footprint(const deflated_chunk *chunk);

/* Sends the stored bytes, and poisons the values and statuses. */
seaheat_status chunk_batch_send(chunk_batch *self, arena *memory, seaheat_error *error);

seaheat_status queue_inflating(const chunk_batch *self, seaheat_error *error);

/* Fails unless every copy has all the values of its original. */
seaheat_status chunk_batch_check(const chunk_batch *self, seaheat_error *error);

#endif
