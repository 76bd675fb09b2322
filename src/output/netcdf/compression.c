/* Copying a field file's plain values into compressed chunks, on all threads. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "output/netcdf/chunk_writer.h"
#include "output/netcdf/files.h"

enum {
    CHUNK_CELLS = 65536,
    CHUNK_BYTES = CHUNK_CELLS * sizeof(double),
    THREAD_BYTES = 4 * CHUNK_BYTES + 1000000 /* buffers, and libdeflate's tables */
};

typedef struct {
    const file_set *set;
    int plain;
    chunk_file compressed;
    size_t shape[3];
    size_t across;   /* chunks in a row of them */
    size_t per_step; /* and in one step of a field */
    chunk_packer *packers[SEAHEAT_MAX_THREADS];
    char *values; /* CHUNK_BYTES for each thread */
} compression;

/* Whole rows, or part of one, so that a chunk is one stretch of the plain file. */
void chunk_shape(const grid *cells, size_t shape[3])
{
    shape[0] = 1;
    shape[2] = size_min(cells->shape[COLUMNS], CHUNK_CELLS);
    shape[1] = size_max(size_min(cells->shape[ROWS], CHUNK_CELLS / shape[2]), 1);
}

static seaheat_status compress_chunk(void *context, size_t task, int thread, seaheat_error *error)
{
    compression *work = context;
    const product_table *contents = work->set->contents;
    const grid *cells = &contents->cells;
    int which = 0;
    size_t step = task / work->per_step;
    while (step >= stored_steps(contents, which)) {
        step -= stored_steps(contents, which++);
    }
    const size_t width = (size_t)nctypelen(contents->variables[which].type);
    const size_t row = task % work->per_step / work->across * work->shape[1];
    const size_t column = task % work->across * work->shape[2];
    const size_t present = size_min(work->shape[1], cells->shape[ROWS] - row) *
                           size_min(work->shape[2], cells->shape[COLUMNS] - column);
    const size_t index = step * grid_cells(cells) + row * cells->shape[COLUMNS] + column;

    char *values = work->values + (size_t)thread * CHUNK_BYTES;
    chunk piece = {contents->variables[which].name, .values = values,
                   work->shape[1] * work->shape[2], width};
    piece.rank = field_axes(contents, which, (size_t[]){step, row, column}, piece.origin);
    const int cause =
        read_all(work->plain, values, present * width, work->set->offsets[which] + index * width);
    TRY(judge_write(work->set->shown_path, cause, error));
    memset(values + present * width, 0, (piece.count - present) * width);
    if (!work->packers[thread]) {
        TRY(ALLOCATED(work->packers[thread] = chunk_packer_create(CHUNK_BYTES, contents->compress),
                      error));
    }
    return chunk_file_write(&work->compressed, work->packers[thread], &piece, error);
}

static seaheat_status compress_all(compression *work, const char *path,
                                   const seaheat_run_options *run, arena *memory,
                                   seaheat_error *error)
{
    const product_table *contents = work->set->contents;
    chunk_shape(&contents->cells, work->shape);
    work->across = divide_up(contents->cells.shape[COLUMNS], work->shape[2]);
    work->per_step = work->across * divide_up(contents->cells.shape[ROWS], work->shape[1]);
    size_t steps = 0;
    for (int i = 0; i < contents->variable_count; i++) {
        steps += stored_steps(contents, i);
    }
    TRY(ALLOCATE(memory, work->values, (size_t)run->threads * CHUNK_BYTES, error));
    TRY(chunk_file_open(path, work->set->shown_path, &work->compressed, error));
    const seaheat_status status =
        parallel_for(run, "compressing", steps * work->per_step, compress_chunk, work, error);
    return chunk_file_close(&work->compressed, status, error);
}

seaheat_status compress_file(const file_set *set, size_t index, const seaheat_run_options *run,
                             seaheat_error *error)
{
    const field_file *file = &set->files[index];
    seaheat_run_options fitted = *run;
    fit_threads_or_one(&fitted, THREAD_BYTES);
    TRY(define_file(set, index, true, error));
    compression work = {set, .plain = open(file->plain_path, O_RDONLY | O_CLOEXEC)};
    if (work.plain < 0) {
        return cannot_write(set->shown_path, errno, error);
    }
    arena memory = {0};
    const seaheat_status status =
        compress_all(&work, file->compressed_path, &fitted, &memory, error);
    for (int thread = 0; thread < fitted.threads; thread++) {
        chunk_packer_destroy(work.packers[thread]);
    }
    arena_free(&memory);
    close(work.plain);
    return status;
}
