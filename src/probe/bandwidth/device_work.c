/* Sizing and timing the work of a device test. */
#include "base/machine.h"
#include "probe/bandwidth/bandwidth.h"
#include "probe/bandwidth/rate.h"
#include "probe/probe.h"

#define USUAL_ELEMENTS (16 * MIB)
#define BATCHES 5
#define MOST_IN_BATCH 1000

seaheat_status usual_elements(const probe *self, const device *card, size_t *count,
                              seaheat_error *error)
{
    const size_t host_vectors = 4;
    const size_t device_vectors = 8; /* with room to spare, and for a card that is listed twice */
    size_t host_bytes;
    TRY(share_memory(self, 1, host_vectors * USUAL_ELEMENTS * sizeof(float), &host_bytes, error));
    const size_t bytes =
        size_min(host_bytes / host_vectors, card->facts.free_bytes / device_vectors);
    *count = size_max(bytes / sizeof(float) / KIB, 1) * KIB;
    return SEAHEAT_OK;
}

seaheat_status copy_once(const device_work *self, seaheat_error *error)
{
    const card_queue *gpu = self->terms->gpu;
    return gpu->calls->copy(gpu->work, self->kind, self->to, self->from,
                            self->terms->count * sizeof(float), error);
}

static const card_queue *queue_of(const device_work *work)
{
    return work->terms ? work->terms->gpu : work->chunks->gpu;
}

static seaheat_status time_batch(const device_work *work, int count, double *seconds,
                                 seaheat_error *error)
{
    const double start = seconds_now();
    for (int i = 0; i < count; i++) {
        TRY(work->queue_once(work, error));
    }
    TRY(card_queue_wait(queue_of(work), error));
    TRY(work->second ? card_queue_wait(work->second, error) : SEAHEAT_OK);
    *seconds = (seconds_now() - start) / count;
    return SEAHEAT_OK;
}

seaheat_status time_device_work(const probe *self, const device_work *work, double *seconds,
                                seaheat_error *error)
{
    double once;
    double batches[BATCHES];
    TRY(card_queue_select(queue_of(work), error));
    TRY(time_batch(work, 1, &once, error));
    TRY(time_batch(work, 1, &once, error));
    const int count = (int)fmin(1 + self->options.seconds / BATCHES / once, MOST_IN_BATCH);
    for (int i = 0; i < BATCHES; i++) {
        TRY(check_stopping(self, error));
        TRY(time_batch(work, count, &batches[i], error));
    }
    *seconds = summarise(batches, BATCHES).median;
    return SEAHEAT_OK;
}
