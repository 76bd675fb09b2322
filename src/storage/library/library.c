/* Reading through netCDF-C. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/text.h"
#include "storage/format.h"
#include "storage/hdf5/chunks.h"
#include "storage/library/metadata.h"
#include "storage/library/write_guard.h"

/* The file that a thread used last. */
typedef struct {
    uint64_t identity; /* 0 for none */
    int id;
    write_guard guard;
} library_file;

/* These three run under the lock, and return netCDF-C's codes. */

static int open_without_cache(const char *path, int *id)
{
    /* Readers keep whole chunks themselves. Setting the cache of one variable instead would make
     * netCDF 4.9.0 reopen the wrong dataset where a dimension has the same name. */
    size_t bytes;
    size_t slots;
    float preemption;
    nc_get_chunk_cache(&bytes, &slots, &preemption);
    nc_set_chunk_cache(1, 1, preemption);
    errno = 0;
    const int code = nc_open(path, NC_NOWRITE, id);
    const bool lacks_descriptors = code != NC_NOERR && (errno == EMFILE || errno == ENFILE);
    nc_set_chunk_cache(bytes, slots, preemption);
    return lacks_descriptors ? EMFILE : code;
}

static int open_by_descriptor(const char *path, int *id)
{
    const int descriptor = open(path, O_PATH | O_CLOEXEC);
    if (descriptor < 0) {
        return errno;
    }
    const int code = open_without_cache(short_print("/proc/self/fd/%d", descriptor).text, id);
    close(descriptor);
    return code;
}

/* netCDF-C takes a path that holds "://" for a URL, and a backslash for a slash. */
static int open_literally(const input_file *file, int *id)
{
    char resolved[PATH_MAX];
    if (!realpath(file_path(file), resolved)) {
        return errno;
    }
    return strchr(resolved, '\\') ? open_by_descriptor(resolved, id)
                                  : open_without_cache(resolved, id);
}

static seaheat_status status_of(int code, const input_file *file, seaheat_error *error)
{
    if (code == NC_NOERR) {
        return SEAHEAT_OK;
    }
    if (code == NC_ENOMEM) {
        return OUT_OF_MEMORY(error);
    }
    if (code > 0) {
        return file_failure(file, code, error);
    }
#ifdef NC_ENOFILTER
    if (code == NC_ENOFILTER) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is compressed with a filter that this HDF5 lacks; install its plugin, and "
                    "set HDF5_PLUGIN_PATH",
                    file_path(file));
    }
#endif
    return DAMAGED(error, file, "cannot be read (%s)", nc_strerror(code));
}

/* netCDF-C opens by path, where another file may be by now. */
static seaheat_status open_unchanged(const input_file *file, int *id, seaheat_error *error)
{
    TRY(file_check_unchanged(file, error));
    TRY(hdf5_check_format(file, error));
    return status_of(open_literally(file, id), file, error);
}

static void close_last(library_file *last)
{
    if (last->identity != 0) {
        nc_close(last->id);
        last->identity = 0;
    }
}

/* Takes the lock, through the guard that keeps HDF5 from locking files. Releases it on failure. */
static seaheat_status enter(library_file *last, const input_file *file, seaheat_error *error)
{
    guard_begin(&last->guard);
    if (last->identity == file->identity) {
        return SEAHEAT_OK;
    }
    close_last(last);
    const seaheat_status status = open_unchanged(file, &last->id, error);
    if (status == SEAHEAT_OK) {
        last->identity = file->identity;
    } else {
        guard_end(&last->guard);
    }
    return status;
}

/* Closes the file and releases the lock. `code` is what netCDF-C answered. */
static seaheat_status leave(library_file *last, int code, const parser *p)
{
    close_last(last);
    guard_end(&last->guard);
    return status_of(code, p->opened.file, p->error);
}

static seaheat_status read_header(parser *p, arena *memory, header *result)
{
    library_file opened = {0};
    placement *unsure = NULL;
    TRY(enter(&opened, result->file, p->error));
    TRY(leave(&opened, get_root(opened.id, p->obstacle, memory, result, &unsure), p));
    result->file->may_be_newer = false;
    if (!unsure) {
        return SEAHEAT_OK;
    }
    /* A dataset may be shorter than its unlimited dimension, which only HDF5 tells. Asked for
     * values beyond its end, netCDF 4.4.1 writes outside the buffer, and 4.9.0 may misplace values.
     */
    guard_begin(&opened.guard);
    const seaheat_status status = hdf5_read_extents(result, unsure, p->error);
    guard_end(&opened.guard);
    return status;
}

static seaheat_status read_globals(parser *p, arena *memory, variable *owner)
{
    library_file opened = {0};
    TRY(enter(&opened, p->opened.file, p->error));
    return leave(&opened, get_attributes(opened.id, NC_GLOBAL, memory, owner), p);
}

static seaheat_status read_strings(parser *p, const variable *source, arena *memory,
                                   const char **strings)
{
    library_file opened = {0};
    TRY(enter(&opened, p->opened.file, p->error));
    return leave(&opened, get_strings(opened.id, source, memory, strings), p);
}

static seaheat_status list_written(input_file *file, arena *memory, array_layout *layout,
                                   seaheat_error *error)
{
    if (!layout->place.is_unmapped) {
        return chunk_index_read(file, memory, layout, error);
    }
    write_guard guard = {0};
    guard_begin(&guard);
    seaheat_status status = hdf5_check_format(file, error);
    if (status == SEAHEAT_OK) {
        file->may_be_newer = false;
        status = hdf5_list_written(file, memory, layout, error);
    }
    guard_end(&guard);
    return status;
}

static seaheat_status load_block(void *state, const stored_array *array, const piece *part,
                                 cached_block *block, seaheat_error *error)
{
    library_file *last = state;
    const array_layout *layout = array->layout;
    /* Where a file has no fill, the library leaves unwritten values as it finds them. */
    fill_values(block->values, block->bytes / layout->value_bytes, layout->value_bytes,
                layout->place.fill);
    TRY(enter(last, array->file, error));
    int number;
    int code = nc_inq_varid(last->id, layout->name, &number);
    if (code == NC_NOERR) {
        code = nc_get_vara(last->id, number, part->origin, part->held, block->values);
    }
    /* Where the pool is out of descriptors, so is the process. */
    if (array->file->descriptor == NOT_OPEN) {
        close_last(last);
    }
    guard_end(&last->guard);
    return status_of(code, array->file, error);
}

static void clear_state(void *state)
{
    seaheat_netcdf_lock();
    close_last(state);
    seaheat_netcdf_unlock();
}

/* An open file, and a chunk on its way through HDF5's filters. */
static size_t loading_bytes(const stored_array *array)
{
    const array_layout *layout = array->layout;
    const size_t chunk_bytes = shape_bytes(layout->place.chunk, layout->rank, array->type);
    return 4 * MIB + 3 * size_max(chunk_bytes, array->block_bytes);
}

const storage_format library_format = {
    .read_header = read_header,
    .read_globals = read_globals,
    .read_strings = read_strings,
    .reads_any_box = true,
    .list_written = list_written,
    .load_block = load_block,
    .state_bytes = sizeof(library_file),
    .clear_state = clear_state,
    .loading_bytes = loading_bytes,
};
