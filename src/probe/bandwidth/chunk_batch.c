#include "probe/bandwidth/chunk_batch.h"

#include <string.h>

#include "base/numbers.h"

#define ALIGNMENT 128
#define POISON_BYTE 0xa5

/* A copy is its stored bytes, its values and its scratch. */
static size_t values_offset(const deflated_chunk *chunk)
{
    return round_up(chunk->stored_bytes, ALIGNMENT);
}

static size_t scratch_offset(const deflated_chunk *chunk)
{
    return values_offset(chunk) + round_up(chunk->plain_bytes, ALIGNMENT);
}

size_t chunk_footprint(const deflated_chunk *chunk)
{
    return scratch_offset(chunk) + round_up(chunk->plain_bytes, ALIGNMENT);
}

static const deflated_chunk *original_of(const chunk_batch *self, size_t copy)
{
    return &self->originals[copy % self->original_count];
}

static seaheat_status lay_out(chunk_batch *self, seaheat_error *error)
{
    size_t total = 0;
    size_t largest = 0;
    for (size_t i = 0; i < self->count; i++) {
        total += chunk_footprint(original_of(self, i));
        largest = size_max(largest, scratch_offset(original_of(self, i)));
    }
    void *memory;
    TRY(card_queue_allocate(self->gpu, MEMORY_PINNED, AS_DATA, largest, &memory, error));
    self->staging = memory;
    TRY(card_queue_allocate(self->gpu, MEMORY_DEVICE, AS_DATA, total, &memory, error));
    uint8_t *next = memory;
    for (size_t i = 0; i < self->count; i++) {
        deflated_chunk *copy = &self->copies[i];
        *copy = *original_of(self, i);
        copy->stored = next;
        copy->values = next + values_offset(copy);
        copy->shuffled = next + scratch_offset(copy);
        next += chunk_footprint(copy);
        self->stored_bytes += copy->stored_bytes;
        self->plain_bytes += copy->plain_bytes;
    }
    return SEAHEAT_OK;
}

/* Copies that shared their stored bytes would find them in the cache. */
static seaheat_status fill_copy(const chunk_batch *self, size_t index, seaheat_error *error)
{
    const deflated_chunk *original = original_of(self, index);
    const size_t bytes = scratch_offset(original);
    void *to = (void *)self->copies[index].stored;
    if (index >= self->original_count) {
        return self->gpu->calls->copy(self->gpu->work, COPY_ON_DEVICE, to,
                                      self->copies[index % self->original_count].stored, bytes,
                                      error);
    }
    memset(self->staging, POISON_BYTE, bytes);
    memcpy(self->staging, original->stored, original->stored_bytes);
    return card_queue_copy(self->gpu, COPY_TO_DEVICE, to, self->staging, bytes, error);
}

static seaheat_status send_table(const chunk_batch *self, const void *table, size_t item_bytes,
                                 void **sent, seaheat_error *error)
{
    const size_t bytes = self->count * item_bytes;
    TRY(card_queue_allocate(self->gpu, MEMORY_DEVICE, AS_DATA, bytes, sent, error));
    return card_queue_copy(self->gpu, COPY_TO_DEVICE, *sent, table, bytes, error);
}

seaheat_status chunk_batch_send(chunk_batch *self, arena *memory, seaheat_error *error)
{
    TRY(ALLOCATE(memory, self->copies, self->count, error));
    TRY(ALLOCATE(memory, self->statuses, self->count, error));
    TRY(lay_out(self, error));
    for (size_t i = 0; i < self->count; i++) {
        TRY(fill_copy(self, i, error));
    }
    void *chunks;
    void *statuses;
    memset(self->statuses, POISON_BYTE, self->count * sizeof *self->statuses);
    TRY(send_table(self, self->copies, sizeof *self->copies, &chunks, error));
    TRY(send_table(self, self->statuses, sizeof *self->statuses, &statuses, error));
    self->order = (inflation){chunks, statuses, self->count};
    return SEAHEAT_OK;
}

seaheat_status queue_inflating(const chunk_batch *self, seaheat_error *error)
{
    return self->gpu->calls->inflate(self->gpu->work, &self->order, error);
}

seaheat_status chunk_batch_check(const chunk_batch *self, seaheat_error *error)
{
    TRY(card_queue_copy(self->gpu, COPY_TO_HOST, self->statuses, self->order.statuses,
                        self->count * sizeof *self->statuses, error));
    for (size_t i = 0; i < self->count; i++) {
        const deflated_chunk *copy = &self->copies[i];
        if (self->statuses[i] != CHUNK_OK) {
            return FAIL(error, SEAHEAT_ERROR_BACKEND,
                        "wrong result: chunk %zu is sound, but was refused with status %d", i,
                        (int)self->statuses[i]);
        }
        TRY(card_queue_copy(self->gpu, COPY_TO_HOST, self->staging, copy->values, copy->plain_bytes,
                            error));
        if (memcmp(self->staging, original_of(self, i)->values, copy->plain_bytes) != 0) {
            return FAIL(error, SEAHEAT_ERROR_BACKEND,
                        "wrong result: chunk %zu inflated to other values than it holds", i);
        }
    }
    return SEAHEAT_OK;
}
