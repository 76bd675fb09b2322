#include "storage/library.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/netcdf_lock.h"
#include "base/numbers.h"
#include "base/text.h"
#include "storage/file_access.h"
#include "storage/hdf5_library.h"

/* Up to the public ones, functions run under the lock and return netCDF-C's codes. */
#define TRY_NETCDF(call)                                                                           \
    do {                                                                                           \
        const int tried = (call);                                                                  \
        if (tried != NC_NOERR) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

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

static int read_strings(int id, int owner, size_t count, arena *memory, attribute *result)
{
    char **strings = arena_array(memory, count, sizeof *strings);
    if (!strings) {
        return NC_ENOMEM;
    }
    TRY_NETCDF(nc_get_att_string(id, owner, result->name, strings));
    result->text = join_strings((const char *const *)strings, count, memory);
    nc_free_string(count, strings);
    return result->text ? NC_NOERR : NC_ENOMEM;
}

static int read_attribute(int id, int owner, int number, arena *memory, attribute *result)
{
    char name[NC_MAX_NAME + 1];
    nc_type type;
    size_t count;
    TRY_NETCDF(nc_inq_attname(id, owner, number, name));
    TRY_NETCDF(nc_inq_att(id, owner, name, &type, &count));
    result->type = type_from_netcdf(type);
    result->name = arena_print(memory, "%s", name);
    if (!result->name) {
        return NC_ENOMEM;
    }
    if (type == NC_STRING) {
        return read_strings(id, owner, count, memory, result);
    }
    if (type == NC_CHAR) {
        char *text = arena_array(memory, count + 1, 1);
        result->text = text;
        return text ? nc_get_att_text(id, owner, name, text) : NC_ENOMEM;
    }
    if (stored_is_numeric(result->type)) {
        double *numbers = arena_array(memory, count, sizeof *numbers);
        result->numbers = numbers;
        result->count = count;
        return numbers ? nc_get_att_double(id, owner, name, numbers) : NC_ENOMEM;
    }
    return NC_NOERR;
}

static int read_attributes(int id, int number, arena *memory, variable *result)
{
    int count;
    TRY_NETCDF(nc_inq_varnatts(id, number, &count));
    attribute *attributes = arena_array(memory, (size_t)count, sizeof *attributes);
    if (!attributes) {
        return NC_ENOMEM;
    }
    for (int i = 0; i < count; i++) {
        TRY_NETCDF(read_attribute(id, number, i, memory, &attributes[i]));
    }
    result->attributes = attributes;
    result->attribute_count = (size_t)count;
    return NC_NOERR;
}

static int read_shape(int id, int number, arena *memory, variable *result, placement *place)
{
    int dimensions[MAX_RANK];
    TRY_NETCDF(nc_inq_vardimid(id, number, dimensions));
    for (int axis = 0; axis < result->rank; axis++) {
        char name[NC_MAX_NAME + 1];
        TRY_NETCDF(nc_inq_dim(id, dimensions[axis], name, &result->shape[axis]));
        place->extent[axis] = result->shape[axis];
        result->dimensions[axis] = arena_print(memory, "%s", name);
        if (!result->dimensions[axis]) {
            return NC_ENOMEM;
        }
    }
    int storage;
    place->is_chunked = nc_inq_var_chunking(id, number, &storage, place->chunk) == NC_NOERR &&
                        storage == NC_CHUNKED && place->chunk[0] > 0;
    return NC_NOERR;
}

static int read_variable(int id, int number, arena *memory, variable *result, placement *place)
{
    char name[NC_MAX_NAME + 1];
    nc_type type;
    int rank;
    TRY_NETCDF(nc_inq_var(id, number, name, &type, &rank, NULL, NULL));
    result->name = arena_print(memory, "%s", name);
    if (!result->name) {
        return NC_ENOMEM;
    }
    result->placement = place;
    result->type = STORED_OTHER;
    if (rank <= MAX_RANK) {
        result->type = type_from_netcdf(type);
        result->rank = rank;
        place->has_characters = type == NC_CHAR;
        TRY_NETCDF(read_shape(id, number, memory, result, place));
    }
    return read_attributes(id, number, memory, result);
}

static int read_padding(int id, int number, const variable *source, placement *place)
{
    int has_no_fill;
    place->padding = declared_fill(source);
    return nc_inq_var_fill(id, number, &has_no_fill, &place->padding);
}

typedef struct {
    const header *parsed;
    const char *obstacle;
    arena *memory;
    header *result;
    placement *places;
    bool has_unlimited; /* a dimension of an HDF5 file */
} root_request;

/* netCDF-C does not tell what was written, and nor does HDF5 1.8. */
static void borrow_address(const header *parsed, const char *name, placement *place)
{
    const variable *twin = find_variable(parsed, name);
    place->is_unmapped = !twin || twin->placement->is_unmapped;
    place->address = twin ? twin->placement->address : NO_ADDRESS;
}

static int read_root(int id, void *context)
{
    root_request *request = context;
    arena *memory = request->memory;
    int format;
    int count;
    int unlimited_count;
    TRY_NETCDF(nc_inq_format(id, &format));
    TRY_NETCDF(nc_inq_nvars(id, &count));
    TRY_NETCDF(nc_inq_unlimdims(id, &unlimited_count, NULL));
    const bool is_hdf5 = format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC;
    variable *variables = arena_array(memory, (size_t)count, sizeof *variables);
    placement *places = arena_array(memory, (size_t)count, sizeof *places);
    if (!variables || !places) {
        return NC_ENOMEM;
    }
    request->places = places;
    request->has_unlimited = is_hdf5 && unlimited_count > 0;
    for (int i = 0; i < count; i++) {
        places[i].obstacle = request->obstacle;
        TRY_NETCDF(read_variable(id, i, memory, &variables[i], &places[i]));
        if (is_hdf5) {
            borrow_address(request->parsed, variables[i].name, &places[i]);
        }
        if (request->has_unlimited && stored_is_numeric(variables[i].type)) {
            TRY_NETCDF(read_padding(id, i, &variables[i], &places[i]));
        }
    }
    *request->result =
        (header){request->parsed->file, is_hdf5 ? "netCDF-4" : "classic", variables, (size_t)count};
    return NC_NOERR;
}

static void close_last(library_file *last)
{
    if (last->identity != 0) {
        nc_close(last->id);
        last->identity = 0;
    }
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

static seaheat_status read_values(library_file *last, const stored_array *array,
                                  const size_t *start, const size_t *count, void *values,
                                  seaheat_error *error)
{
    if (last->identity != file_identity(array->file)) {
        close_last(last);
        TRY(open_unchanged(array->file, &last->id, error));
        last->identity = file_identity(array->file);
    }
    int number;
    TRY(status_of(nc_inq_varid(last->id, array->layout->name, &number), array->file, error));
    return status_of(nc_get_vara(last->id, number, start, count, values), array->file, error);
}

seaheat_status library_visit(const input_file *file, library_visitor visit, void *context,
                             seaheat_error *error)
{
    int id = 0;
    write_guard guard = {0};
    guard_begin(&guard);
    seaheat_status status = open_unchanged(file, &id, error);
    if (status == SEAHEAT_OK) {
        status = status_of(visit(id, context), file, error);
        nc_close(id);
    }
    guard_end(&guard);
    return status;
}

seaheat_status library_header(const header *parsed, const char *obstacle, arena *memory,
                              header *result, seaheat_error *error)
{
    root_request request = {
        .parsed = parsed, .obstacle = obstacle, .memory = memory, .result = result};
    TRY(library_visit(parsed->file, read_root, &request, error));
    file_set_may_be_newer(parsed->file, false);
    if (!request.has_unlimited) {
        return SEAHEAT_OK;
    }
    /* A dataset may be shorter than its unlimited dimension, which only HDF5 tells. Asked for
     * values beyond its end, netCDF 4.4.1 writes outside the buffer, and 4.9.0 may misplace values.
     */
    write_guard guard = {0};
    guard_begin(&guard);
    const seaheat_status status = hdf5_read_extents(result, request.places, error);
    guard_end(&guard);
    return status;
}

seaheat_status library_list_written(input_file *file, arena *memory, array_layout *layout,
                                    seaheat_error *error)
{
    write_guard guard = {0};
    guard_begin(&guard);
    seaheat_status status = hdf5_check_format(file, error);
    if (status == SEAHEAT_OK) {
        file_set_may_be_newer(file, false);
        status = hdf5_list_written(file, memory, layout, error);
    }
    guard_end(&guard);
    return status;
}

seaheat_status library_read(library_file *last, const stored_array *array, const size_t *start,
                            const size_t *count, void *values, seaheat_error *error)
{
    guard_begin(&last->guard);
    const seaheat_status status = read_values(last, array, start, count, values, error);
    /* Where the pool is out of descriptors, so is the process. */
    if (!file_is_kept(array->file)) {
        close_last(last);
    }
    guard_end(&last->guard);
    return status;
}

void library_close(library_file *last)
{
    if (last->identity != 0) {
        netcdf_lock();
        close_last(last);
        netcdf_unlock();
    }
}
