#include "backend/device/overlap.h"

#include <stdlib.h>

static void make_room(overlap_store *store, const plugin *calls, queue *work, size_t bands,
                      size_t band_bytes)
{
    seaheat_error ignored;
    store->overlaps = calloc(bands, sizeof *store->overlaps);
    if (!store->overlaps || calls->allocate(work, MEMORY_DEVICE, bands * band_bytes, &store->memory,
                                            &ignored) != SEAHEAT_OK) {
        return;
    }
    store->bands = bands;
    for (size_t band = 0; band < bands; band++) {
        store->overlaps[band].columns = (char *)store->memory + band * band_bytes;
    }
}

void overlaps_join(overlap_store *store, const plugin *calls, queue *work, size_t bands,
                   size_t band_bytes)
{
    pthread_mutex_lock(&store->lock);
    if (store->users++ == 0 && bands > 0) {
        make_room(store, calls, work, bands, band_bytes);
    }
    pthread_mutex_unlock(&store->lock);
}

void overlaps_leave(overlap_store *store, const plugin *calls, queue *work)
{
    pthread_mutex_lock(&store->lock);
    if (--store->users == 0) {
        calls->release(work, MEMORY_DEVICE, store->memory);
        free(store->overlaps);
        store->memory = NULL;
        store->overlaps = NULL;
        store->bands = 0;
    }
    pthread_mutex_unlock(&store->lock);
}

overlap *overlap_claim(overlap_store *store, size_t band)
{
    const bool is_free =
        band < store->bands && !atomic_exchange(&store->overlaps[band].is_claimed, true);
    return is_free ? &store->overlaps[band] : NULL;
}
