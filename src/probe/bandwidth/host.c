/* The host's memory. */
#include <string.h>

#include "probe/bandwidth/bandwidth.h"
#include "probe/bandwidth/rate.h"

/* Of all threads together, to be beyond any cache. */
#define TOTAL_BYTES GIB
#define STEP_BYTES (2 * MIB)

static seaheat_status copy(void *bytes, racer *self, seaheat_error *error)
{
    const size_t half = *(const size_t *)bytes / (2 * STEP_BYTES) * STEP_BYTES;
    char *buffer = arena_pages(&self->memory, 2 * half);
    TRY(ALLOCATED(buffer, error));
    memset(buffer, 1, 2 * half);
    for (; is_racing(self, SEAHEAT_OK); self->amount += STEP_BYTES) {
        memcpy(buffer + half + self->amount % half, buffer + self->amount % half, STEP_BYTES);
    }
    return SEAHEAT_OK;
}

static seaheat_status touch(void *bytes, racer *self, seaheat_error *error)
{
    const size_t size = *(const size_t *)bytes / (2 * STEP_BYTES) * (2 * STEP_BYTES);
    char *buffer = arena_pages(&self->memory, size);
    TRY(ALLOCATED(buffer, error));
    while (is_racing(self, SEAHEAT_OK)) {
        const size_t end = size_min(self->amount + STEP_BYTES, size);
        for (; self->amount < end; self->amount += 4 * KIB) {
            buffer[self->amount] = 1;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status time_test(probe *self, const char *name, race_function test, int threads,
                                finding *rows, seaheat_error *error)
{
    size_t each;
    rate bytes;
    TRY(share_memory(self, threads, size_max(TOTAL_BYTES / (size_t)threads, 2 * STEP_BYTES), &each,
                     error));
    TRY(measure_rate(self, name, threads, test, &each, &bytes, error));
    finding *row = add_group(rows, NULL);
    add_text(row, "test", name);
    add_number(row, "threads", threads);
    add_number(row, "size_bytes", (double)each * threads);
    add_number(row, "bytes_per_second", bytes.per_second);
    return SEAHEAT_OK;
}

seaheat_status time_host_memory(probe *self, finding *rows, seaheat_error *error)
{
    TRY(time_test(self, "first touch", touch, self->run.threads, rows, error));
    if (self->run.threads > 1) {
        TRY(time_test(self, "copy", copy, 1, rows, error));
    }
    return time_test(self, "copy", copy, self->run.threads, rows, error);
}
