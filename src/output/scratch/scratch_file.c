#include "output/scratch/scratch_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static seaheat_status open_path(scratch_file *file, const char *path, bool exists,
                                seaheat_error *error)
{
    if (!exists) {
        unlink(path); /* and not emptied, since a suspended run may still have it open */
    }
    file->descriptor = open(path, O_RDWR | O_CLOEXEC | (exists ? 0 : O_CREAT), 0600);
    if (file->descriptor < 0) {
        return cannot_write(path, errno, error);
    }
    file->path = path;
    return SEAHEAT_OK;
}

seaheat_status scratch_open(scratch_file *file, staging *place, const char *name, bool exists,
                            seaheat_error *error)
{
    const char *path = staging_scratch(place, name);
    TRY(staging_add_work_file(place, path, error));
    return open_path(file, path, exists, error);
}

seaheat_status scratch_open_nameless(scratch_file *file, staging *place, const char *name,
                                     seaheat_error *error)
{
    const char *path = staging_scratch(place, name);
    TRY(path ? open_path(file, path, false, error) : OUT_OF_MEMORY(error));
    unlink(path);
    return SEAHEAT_OK;
}

void scratch_close(scratch_file *file)
{
    if (file->path) {
        close(file->descriptor);
        file->path = NULL;
    }
}

seaheat_status scratch_flush(const scratch_file *file, seaheat_error *error)
{
    if (!file->path) {
        return SEAHEAT_OK;
    }
    /* Closing any copy of the descriptor does it, and unlike a sync costs a local disk nothing. */
    const int copy = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    return copy >= 0 && close(copy) == 0 ? SEAHEAT_OK : cannot_write(file->path, errno, error);
}

seaheat_status scratch_write(const scratch_file *file, uint64_t offset, const void *data,
                             size_t bytes, seaheat_error *error)
{
    return judge_write(file->path, write_all(file->descriptor, data, bytes, offset), error);
}

seaheat_status scratch_read(const scratch_file *file, uint64_t offset, void *data, size_t bytes,
                            seaheat_error *error)
{
    const int cause = read_all(file->descriptor, data, bytes, offset);
    if (cause != 0) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                    "%s: cannot read it back: %s; choose another --scratch", file->path,
                    strerror(cause));
    }
    return SEAHEAT_OK;
}

seaheat_status scratch_write_layer(const scratch_file *file, const grid *cells, size_t layer,
                                   const cell_span *span, const double *values,
                                   seaheat_error *error)
{
    for (size_t done = 0, length; done < span->count; done += length) {
        length = span_stretch(cells, span, done);
        const size_t index = layer * grid_cells(cells) + span_cell(cells, span, done);
        TRY(scratch_write(file, index * sizeof *values, values + done, length * sizeof *values,
                          error));
    }
    return SEAHEAT_OK;
}

seaheat_status scratch_read_layer(const scratch_file *file, const grid *cells, size_t layer,
                                  const cell_span *span, double *values, seaheat_error *error)
{
    for (size_t done = 0, length; done < span->count; done += length) {
        length = span_stretch(cells, span, done);
        const size_t index = layer * grid_cells(cells) + span_cell(cells, span, done);
        TRY(scratch_read(file, index * sizeof *values, values + done, length * sizeof *values,
                         error));
    }
    return SEAHEAT_OK;
}
