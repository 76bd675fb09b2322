#include "probe/vectors.h"

#include "base/numbers.h"

#define MOST_STAGED (4 * MIB)

/* Whole numbers of 22 bits, whose sums a float holds exactly. */
static float term(size_t index, uint32_t multiplier)
{
    return (float)(int32_t)((((uint32_t)index + 1) * multiplier) >> 10);
}

static float element(pattern which, size_t index)
{
    const float first = term(index, 0x9e3779b1U);
    const float second = term(index, 0x85ebca6bU);
    return which == FIRST_TERMS    ? first
           : which == SECOND_TERMS ? second
           : which == THEIR_SUMS   ? first + second
                                   : -1;
}

void fill_pattern(float *values, pattern which, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = element(which, first + i);
    }
}

seaheat_status check_pattern(const float *values, pattern which, size_t first, size_t count,
                             seaheat_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i] != element(which, first + i)) {
            return FAIL(error, SEAHEAT_ERROR_BACKEND, "wrong result: element %zu is %.9g, not %.9g",
                        first + i, values[i], element(which, first + i));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status send_pattern(const vectors *self, float *to, pattern which,
                                   seaheat_error *error)
{
    for (size_t done = 0; done < self->count; done += self->staging_count) {
        const size_t count = size_min(self->staging_count, self->count - done);
        fill_pattern(self->staging, which, done, count);
        TRY(card_queue_copy(self->gpu, COPY_TO_DEVICE, to + done, self->staging,
                            count * sizeof(float), error));
    }
    return SEAHEAT_OK;
}

seaheat_status vectors_create(vectors *self, card_queue *gpu, size_t count, seaheat_error *error)
{
    const size_t staged = size_min(count, MOST_STAGED);
    void *all;
    void *staging;
    TRY(card_queue_allocate(gpu, MEMORY_DEVICE, AS_DATA, 3 * count * sizeof(float), &all, error));
    TRY(card_queue_allocate(gpu, MEMORY_PINNED, AS_DATA, staged * sizeof(float), &staging, error));
    float *first = all;
    *self = (vectors){gpu, count, first, first + count, first + 2 * count, staging, staged};
    TRY(send_pattern(self, self->first, FIRST_TERMS, error));
    TRY(send_pattern(self, self->second, SECOND_TERMS, error));
    return poison_sums(self, error);
}

seaheat_status poison_sums(const vectors *self, seaheat_error *error)
{
    return send_pattern(self, self->sums, POISON, error);
}

seaheat_status queue_add(const vectors *self, seaheat_error *error)
{
    const card_queue *gpu = self->gpu;
    return gpu->calls->probes->add(gpu->work, self->first, self->second, self->sums, self->count,
                                   error);
}

seaheat_status check_sums(const vectors *self, pattern expected, seaheat_error *error)
{
    for (size_t done = 0; done < self->count; done += self->staging_count) {
        const size_t count = size_min(self->staging_count, self->count - done);
        TRY(card_queue_copy(self->gpu, COPY_TO_HOST, self->staging, self->sums + done,
                            count * sizeof(float), error));
        TRY(check_pattern(self->staging, expected, done, count, error));
    }
    return SEAHEAT_OK;
}
