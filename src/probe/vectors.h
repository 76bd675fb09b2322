/* Vectors on a device whose every element is known, so that copies and sums can be checked. */
#ifndef SEAHEAT_PROBE_VECTORS_H
#define SEAHEAT_PROBE_VECTORS_H

#include "probe/card_queue.h"

typedef enum {
    FIRST_TERMS,
    SECOND_TERMS,
    THEIR_SUMS,
    POISON /* no sum or term equals it */
} pattern;

/* On the host: elements `first` to `first + count` of a pattern. */
void fill_pattern(float *values, pattern which, size_t first, size_t count);
seaheat_status check_pattern(const float *values, pattern which, size_t first, size_t count,
                             seaheat_error *error);

typedef struct {
    card_queue *gpu;
    size_t count;
    float *first; /* these three on the device */
    float *second;
    float *sums;
    float *staging; /* pinned */
    size_t staging_count;
} vectors;

/* Fills the terms, and poisons the sums. `count` is a multiple of 4. */
seaheat_status vectors_create(vectors *self, card_queue *gpu, size_t count, seaheat_error *error);

seaheat_status poison_sums(const vectors *self, seaheat_error *error);
seaheat_status queue_add(const vectors *self, seaheat_error *error);

/* Fails unless the third vector holds that pattern. */
seaheat_status check_sums(const vectors *self, pattern expected, seaheat_error *error);

#endif
