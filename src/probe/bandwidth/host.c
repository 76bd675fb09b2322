/* The host's memory. */
#include <string.h>

#include "probe/bandwidth/bandwidth.h"
#include "probe/bandwidth/rate.h"

/* Of all threads together, to be beyond any cache. */
#define TOTAL_BYTES GIB
#define STEP_BYTES (2 * MIB)

typedef struct {
    char *bytes;
    size_t size;
    size_t done;
} buffer;

static seaheat_status map_buffer(void *context, int thread, arena *memory, void *state,
                                 seaheat_error *error)
{
    (void)thread;
    buffer *self = state;
    self->size = *(const size_t *)context / (2 * STEP_BYTES) * (2 * STEP_BYTES);
    self->bytes = arena_pages(memory, self->size);
    return self->bytes ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status fill_buffer(void *context, int thread, arena *memory, void *state,
                                  seaheat_error *error)
{
    const buffer *self = state;
    TRY(map_buffer(context, thread, memory, state, error));
    memset(self->bytes, 1, self->size);
    return SEAHEAT_OK;
}

static seaheat_status copy_step(void *state, double *amount, seaheat_error *error)
{
    (void)error;
    buffer *self = state;
    const size_t half = self->size / 2;
    memcpy(self->bytes + half + self->done, self->bytes + self->done, STEP_BYTES);
    self->done = (self->done + STEP_BYTES) % half;
    *amount = STEP_BYTES;
    return SEAHEAT_OK;
}

static seaheat_status touch_step(void *state, double *amount, seaheat_error *error)
{
    (void)error;
    buffer *self = state;
    const size_t end = size_min(self->done + STEP_BYTES, self->size);
    *amount = (double)(end - self->done);
    for (; self->done < end; self->done += 4 * KIB) {
        self->bytes[self->done] = 1;
    }
    return SEAHEAT_OK;
}

static seaheat_status time_test(const probe *self, workload work, int threads, finding *rows,
                                seaheat_error *error)
{
    size_t each;
    rate bytes;
    TRY(share_memory(self, threads, size_max(TOTAL_BYTES / (size_t)threads, 2 * STEP_BYTES), &each,
                     error));
    work.threads = threads;
    work.context = &each;
    work.state_bytes = sizeof(buffer);
    TRY(measure_rate(self, &work, &bytes, error));
    finding *row = add_group(rows, NULL);
    add_text(row, "test", work.name);
    add_number(row, "threads", threads);
    add_number(row, "size_bytes", (double)each * threads);
    add_number(row, "bytes_per_second", bytes.per_second);
    return SEAHEAT_OK;
}

seaheat_status time_host_memory(const probe *self, finding *rows, seaheat_error *error)
{
    const workload touch = {"first touch", .prepare = map_buffer, .step = touch_step};
    const workload copy = {"copy", .prepare = fill_buffer, .step = copy_step};
    TRY(time_test(self, touch, self->run.threads, rows, error));
    if (self->run.threads > 1) {
        TRY(time_test(self, copy, 1, rows, error));
    }
    return time_test(self, copy, self->run.threads, rows, error);
}
