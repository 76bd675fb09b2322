/* The columns that a band will bring again, kept on a device for all of its workers. */
#ifndef SEAHEAT_BACKEND_DEVICE_OVERLAP_H
#define SEAHEAT_BACKEND_DEVICE_OVERLAP_H

#include <pthread.h>
#include <stdatomic.h>

#include "backend/device/plugin.h"

typedef struct {
    void *columns;          /* on the device */
    atomic_bool is_claimed; /* one band of two tiles may be under way at once */
    bool is_filled;
    size_t tile;
    int first_column;
} overlap;

typedef struct {
    pthread_mutex_t lock;
    int users;
    size_t bands;
    overlap *overlaps;
    void *memory;
} overlap_store;

/* The first to join makes room for `bands`, and the last to leave frees it. A store that finds no
 * memory keeps nothing, and the columns are sent again. */
void overlaps_join(overlap_store *store, const plugin *calls, queue *work, size_t bands,
                   size_t band_bytes);
void overlaps_leave(overlap_store *store, const plugin *calls, queue *work);

/* For one who has joined, and who later clears `is_claimed`. NULL where the band is not kept. */
overlap *overlap_claim(overlap_store *store, size_t band);

#endif
