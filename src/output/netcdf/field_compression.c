/* Copying a field file's plain values into compressed chunks, on all threads. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "output/netcdf/chunk_writer.h"
#include "output/netcdf/field_state.h"
#include "output/sink.h"

enum {
    CHUNK_CELLS = 65536,
    CHUNK_BYTES = CHUNK_CELLS * sizeof(double),
    THREAD_BYTES = 4 * CHUNK_BYTES + 1000000 /* buffers, and libdeflate's tables */
};

typedef struct {
    const field_file *file;
    int plain;
    chunk_file *compressed;
    size_t shape[3];
    size_t across;   /* chunks in a row of them */
    size_t per_step; /* and in one step of a field */
    chunk_packer **packers;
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
    const compression *job = context;
    const grid *cells = &job->file->contents->cells;
    const field_place *field = job->file->fields;
    size_t step = task / job->per_step;
    for (; step >= field->steps; field++) {
        step -= field->steps;
    }
    const size_t row = task % job->per_step / job->across * job->shape[1];
    const size_t column = task % job->across * job->shape[2];
    const size_t present = size_min(job->shape[1], cells->shape[ROWS] - row) *
                           size_min(job->shape[2], cells->shape[COLUMNS] - column);
    const size_t index = step * grid_cells(cells) + row * cells->shape[COLUMNS] + column;

    char *values = job->values + (size_t)thread * CHUNK_BYTES;
    chunk piece = {.variable = field->name,
                   .values = values,
                   .count = job->shape[1] * job->shape[2],
                   .value_bytes = field->value_bytes};
    piece.rank = field_axes(job->file, field, (size_t[]){step, row, column}, piece.origin);
    const size_t bytes = present * field->value_bytes;
    errno = EIO; /* for a short read */
    if (pread(job->plain, values, bytes, (off_t)(field->offset + index * field->value_bytes)) !=
        (ssize_t)bytes) {
        return cannot_write(job->file->shown_path, errno, error);
    }
    memset(values + bytes, 0, (piece.count - present) * field->value_bytes);
    return chunk_file_write(job->compressed, job->packers[thread], &piece, error);
}

static seaheat_status compress_all(compression *job, const seaheat_run_options *run,
                                   seaheat_error *error)
{
    const field_file *file = job->file;
    for (int thread = 0; thread < run->threads; thread++) {
        job->packers[thread] = chunk_packer_create(CHUNK_BYTES, file->contents->compress);
        if (!job->packers[thread]) {
            return OUT_OF_MEMORY(error);
        }
    }
    size_t steps = 0;
    for (int i = 0; i < file->contents->variable_count; i++) {
        steps += file->fields[i].steps;
    }
    TRY(chunk_file_open(file->compressed_path, file->shown_path, &job->compressed, error));
    const seaheat_status status =
        parallel_for(run, "compressing", steps * job->per_step, compress_chunk, job, error);
    return chunk_file_close(job->compressed, status, error);
}

seaheat_status compress_fields(const field_file *file, const seaheat_run_options *run,
                               seaheat_error *error)
{
    seaheat_run_options fitted = *run;
    fit_writer(&fitted, THREAD_BYTES);
    TRY(define_file(file, true, error));
    compression job = {.file = file, .plain = open(file->plain_path, O_RDONLY | O_CLOEXEC)};
    if (job.plain < 0) {
        return cannot_write(file->shown_path, errno, error);
    }
    const grid *cells = &file->contents->cells;
    chunk_shape(cells, job.shape);
    job.across = divide_up(cells->shape[COLUMNS], job.shape[2]);
    job.per_step = job.across * divide_up(cells->shape[ROWS], job.shape[1]);
    arena memory = {0};
    job.packers = arena_array(&memory, (size_t)fitted.threads, sizeof(chunk_packer *));
    job.values = arena_array(&memory, (size_t)fitted.threads, CHUNK_BYTES);
    const seaheat_status status =
        job.packers && job.values ? compress_all(&job, &fitted, error) : OUT_OF_MEMORY(error);
    for (int thread = 0; job.packers && thread < fitted.threads; thread++) {
        chunk_packer_destroy(job.packers[thread]);
    }
    arena_free(&memory);
    close(job.plain);
    return status;
}
