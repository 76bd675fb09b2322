#include "pass/events/cube_store.h"

#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"

static size_t days_aside(const event_pass *pass, const plan_shape *shape)
{
    return (cube_days(pass) - 1) / shape->batch * shape->batch;
}

static size_t band_row_bytes(const event_pass *pass, const plan_shape *shape)
{
    return shape->band_cells * value_bytes(pass);
}

uint64_t bytes_aside(const event_pass *pass, const plan_shape *shape)
{
    return (size_t)shape->teams * shape->bands * days_aside(pass, shape) *
           band_row_bytes(pass, shape);
}

uint64_t cube_scratch_bytes(const event_pass *self)
{
    return self->plan.shape.is_cube && !self->plan.cards ? bytes_aside(self, &self->plan.shape) : 0;
}

size_t cube_reader_bytes(const event_pass *pass, const plan_shape *shape)
{
    const size_t days = round_up(cube_days(pass), BLOCK_DAYS);
    return days_aside(pass, shape) > 0 ? days * band_row_bytes(pass, shape) : 0;
}

seaheat_status cube_store_open(cube_store *self, const event_pass *pass, seaheat_error *error)
{
    const plan_shape *shape = &pass->plan.shape;
    self->pass = pass;
    if (days_aside(pass, shape) > 0) {
        self->file_count = size_min(2 * (size_t)shape->threads - 1, MAX_CUBE_FILES);
    }
    for (size_t i = 0; i < self->file_count; i++) {
        const short_text name = short_print("days.%d.%zu", own_rank(pass->source->run), i);
        TRY(scratch_open_nameless(&self->files[i], pass->results->places.scratch, name.text,
                                  error));
    }
    return SEAHEAT_OK;
}

static seaheat_status close_file(void *context, size_t index, int thread, seaheat_error *error)
{
    (void)thread;
    (void)error;
    scratch_close(&((cube_store *)context)->files[index]);
    return SEAHEAT_OK;
}

/* Closing frees a file's pages, which takes one thread seconds. */
void cube_store_close(cube_store *self)
{
    if (self->file_count > 0) {
        seaheat_error unused; /* what is left is closed below */
        const seaheat_run_options alone = {.threads = self->pass->source->run->threads};
        parallel_for(&alone, "removing days", self->file_count, close_file, self, &unused);
    }
    for (size_t i = 0; i < self->file_count; i++) {
        scratch_close(&self->files[i]);
    }
}

/* The file of the task's band, and where its days begin there. */
static const scratch_file *find_band(const cube_store *self, const band_task *task,
                                     uint64_t *offset)
{
    const plan_shape *shape = &self->pass->plan.shape;
    const size_t number = task->band * (size_t)shape->teams + (size_t)task->team;
    *offset = number / self->file_count * days_aside(self->pass, shape) *
              band_row_bytes(self->pass, shape);
    return &self->files[number % self->file_count];
}

static size_t own_row_bytes(const event_pass *pass, const band_task *task)
{
    return round_up(task->sea_cells, STRIP_CELLS) * value_bytes(pass);
}

static void copy_batch(const event_pass *pass, const band_task *task, char *to)
{
    const day_span *days = task->work;
    const day_rows from = band_in_cube(pass->source, &pass->plan.shape, task);
    const size_t bytes = BLOCK_DAYS * own_row_bytes(pass, task);
    for (size_t i = 0; i < divide_up((size_t)(days->end - days->first), BLOCK_DAYS); i++) {
        memcpy(to + i * bytes, from.samples + i * from.block_bytes, bytes);
    }
}

seaheat_status put_batch_aside(const cube_store *self, const band_task *task, char *room,
                               seaheat_error *error)
{
    const day_span *days = task->work;
    const size_t row = own_row_bytes(self->pass, task);
    uint64_t offset;
    const scratch_file *file = find_band(self, task, &offset);
    copy_batch(self->pass, task, room);
    return scratch_write(file, offset + (size_t)days->first * row, room,
                         (size_t)(days->end - days->first) * row, error);
}

seaheat_status gather_cube(const cube_store *self, const band_task *task, char *room,
                           day_rows *cube, seaheat_error *error)
{
    const day_span *days = task->work;
    if (days->first == 0) {
        *cube = band_in_cube(self->pass->source, &self->pass->plan.shape, task);
        return SEAHEAT_OK;
    }
    const size_t row = own_row_bytes(self->pass, task);
    uint64_t offset;
    const scratch_file *file = find_band(self, task, &offset);
    *cube = (day_rows){room, STRIP_CELLS * value_bytes(self->pass), BLOCK_DAYS * row};
    TRY(scratch_flush(file, error));
    copy_batch(self->pass, task, room + (size_t)days->first * row);
    return scratch_read(file, offset, room, (size_t)days->first * row, error);
}
