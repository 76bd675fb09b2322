#include "backend/device/workspace.h"

#include "base/numbers.h"

struct workspace_block {
    struct workspace_block *next;
    memory_kind kind;
    void *memory;
};

enum {
    BLOCK_ALIGNMENT = 256,
    TABLE_BYTES = 256 * KIB
};

depot make_depot(int shares, size_t device_bytes, size_t pinned_bytes)
{
    return (depot){PTHREAD_MUTEX_INITIALIZER,
                   shares,
                   {[MEMORY_DEVICE] = round_up(device_bytes + TABLE_BYTES, BLOCK_ALIGNMENT),
                    [MEMORY_PINNED] = round_up(pinned_bytes, BLOCK_ALIGNMENT)},
                   .users = 0};
}

static seaheat_status stock_up(const workspace *self, seaheat_error *error)
{
    depot *stock = self->stock;
    for (memory_kind kind = 0; kind < MEMORY_KINDS; kind++) {
        const size_t bytes = (size_t)stock->shares * stock->share_bytes[kind];
        void *memory;
        if (!stock->memory[kind] && bytes > 0) {
            TRY(self->card->calls->allocate(self->work, kind, bytes, &memory, error));
            stock->memory[kind] = memory;
        }
    }
    return SEAHEAT_OK;
}

seaheat_status workspace_open(workspace *self, seaheat_error *error)
{
    TRY(self->card->calls->open_queue(self->card->number, &self->work, error));
    if (!self->stock) {
        return SEAHEAT_OK;
    }
    pthread_mutex_lock(&self->stock->lock);
    self->has_joined = true;
    self->stock->users++;
    const seaheat_status status = stock_up(self, error);
    pthread_mutex_unlock(&self->stock->lock);
    return status;
}

static void leave_depot(const workspace *self, seaheat_status status)
{
    depot *stock = self->stock;
    if (status != SEAHEAT_OK) { /* and work may still be under way */
        workspace_await(self, &(seaheat_error){""});
    }
    pthread_mutex_lock(&stock->lock);
    stock->users--;
    for (memory_kind kind = 0; kind < MEMORY_KINDS && stock->users == 0; kind++) {
        self->card->calls->release(self->work, kind, stock->memory[kind]);
        stock->memory[kind] = NULL;
    }
    pthread_mutex_unlock(&stock->lock);
}

seaheat_status workspace_close(workspace *self, seaheat_status status, seaheat_error *error)
{
    if (self->has_joined) {
        leave_depot(self, status);
    }
    for (const struct workspace_block *block = self->blocks; block; block = block->next) {
        self->card->calls->release(self->work, block->kind, block->memory);
    }
    if (self->work) {
        self->card->calls->close_queue(self->work);
    }
    arena_free(&self->memory);
    if (status == SEAHEAT_ERROR_BACKEND) {
        const seaheat_error cause = *error;
        return device_failure(self->card, &cause, error);
    }
    return status;
}

seaheat_status workspace_allocate(workspace *self, memory_kind kind, size_t bytes, void **memory,
                                  seaheat_error *error)
{
    const depot *stock = self->stock;
    if (stock && self->taken[kind] + bytes <= stock->share_bytes[kind]) {
        *memory = (char *)stock->memory[kind] + (size_t)self->share * stock->share_bytes[kind] +
                  self->taken[kind];
        self->taken[kind] += round_up(bytes, BLOCK_ALIGNMENT);
        return SEAHEAT_OK;
    }
    struct workspace_block *block;
    TRY(ALLOCATE(&self->memory, block, 1, error));
    TRY(self->card->calls->allocate(self->work, kind, bytes, memory, error));
    *block = (struct workspace_block){self->blocks, kind, *memory};
    self->blocks = block;
    return SEAHEAT_OK;
}

seaheat_status workspace_share(workspace *self, const void *table, size_t bytes,
                               const void **shared, seaheat_error *error)
{
    void *copy;
    TRY(workspace_allocate(self, MEMORY_DEVICE, bytes, &copy, error));
    *shared = copy;
    return workspace_send(self, copy, table, bytes, error);
}

seaheat_status workspace_send(const workspace *self, void *to, const void *from, size_t bytes,
                              seaheat_error *error)
{
    return self->card->calls->copy(self->work, COPY_TO_DEVICE, to, from, bytes, error);
}

seaheat_status workspace_fetch(const workspace *self, void *to, const void *from, size_t bytes,
                               seaheat_error *error)
{
    /* A copy to memory that is not pinned would wait within the runtime, and hold up other threads.
     */
    TRY(workspace_await(self, error));
    TRY(self->card->calls->copy(self->work, COPY_TO_HOST, to, from, bytes, error));
    return workspace_await(self, error);
}

seaheat_status workspace_gather(const workspace *self, const gathering *rows, seaheat_error *error)
{
    return self->card->calls->gather(self->work, rows, error);
}

seaheat_status workspace_await(const workspace *self, seaheat_error *error)
{
    TRY(self->card->calls->set_mark(self->work, 0, error));
    return self->card->calls->await_mark(self->work, 0, error);
}

typedef struct {
    workspace place;
    stage progress;
    device_work work;
    void *context;
} errand;

static seaheat_status run_errand(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    errand *self = context;
    seaheat_status status = workspace_open(&self->place, error);
    if (status == SEAHEAT_OK) {
        status = self->work(&self->place, self->context, &self->progress, error);
    }
    return workspace_close(&self->place, status, error);
}

seaheat_status work_on_device(const device *card, const seaheat_run_options *run, const char *name,
                              device_work work, void *context, seaheat_error *error)
{
    errand self = {{.card = card}, {.name = name}, work, context};
    return run_threads(run, &self.progress, 1, run_errand, &self, error);
}
