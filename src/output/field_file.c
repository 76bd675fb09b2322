#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "base/text.h"
#include "output/field_state.h"

static bool names_dimension(const grid *cells, const char *name)
{
    return same_name(name, cells->dimensions[ROWS]) || same_name(name, cells->dimensions[COLUMNS]);
}

nc_type coordinate_type(const coordinate *source)
{
    if (source->labels) {
        return NC_STRING;
    }
    return source->is_int32 ? NC_INT : source->is_float32 ? NC_FLOAT : NC_DOUBLE;
}

void describe_coordinate(netcdf_writer *netcdf, int id, const grid *cells, int which)
{
    static const char *const units[COORDINATE_COUNT] = {"degrees_north", "degrees_east"};
    static const char *const names[COORDINATE_COUNT] = {"latitude", "longitude"};
    const coordinate *source = &cells->coordinates[which];
    netcdf_text(netcdf, id, "standard_name",
                source->standard_name ? source->standard_name : names[which]);
    netcdf_text(netcdf, id, "long_name", source->long_name);
    netcdf_text(netcdf, id, "units", source->units ? source->units : units[which]);
}

static void define_coordinate(field_file *file, netcdf_writer *netcdf, int which)
{
    const coordinate *source = &file->layout.grid->coordinates[which];
    int dimensions[2];
    int rank = 0;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        if (source->spans[axis]) {
            dimensions[rank++] = file->dimensions[axis];
        }
    }
    const int id = netcdf_variable(netcdf, source->name, coordinate_type(source), rank, dimensions);
    describe_coordinate(netcdf, id, file->layout.grid, which);
    file->coordinate_ids[which] = id;
}

void define_grid(field_file *file, netcdf_writer *netcdf)
{
    const grid *cells = file->layout.grid;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        if (cells->dimensions[axis]) {
            file->dimensions[axis] =
                netcdf_dimension(netcdf, cells->dimensions[axis], cells->shape[axis]);
        }
    }
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        if (cells->coordinates[which].name) {
            define_coordinate(file, netcdf, which);
        }
    }
}

static void name_coordinates(const grid *cells, netcdf_writer *netcdf, int variable_id)
{
    seaheat_error list = {""};
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const char *name = cells->coordinates[which].name;
        if (name && !names_dimension(cells, name)) {
            error_append(&list, "%s%s", *list.message ? " " : "", name);
        }
    }
    netcdf_text(netcdf, variable_id, "coordinates", *list.message ? list.message : NULL);
}

int field_axes(const field_file *file, const field_place *field, const size_t all[3], size_t *kept)
{
    const grid *cells = file->layout.grid;
    const bool exists[3] = {field->has_steps, cells->dimensions[ROWS], cells->dimensions[COLUMNS]};
    int rank = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (exists[axis]) {
            kept[rank++] = all[axis];
        }
    }
    return rank;
}

int define_field(field_file *file, netcdf_writer *netcdf, const char *name, nc_type type,
                 int step_dimension)
{
    field_place *field = &file->fields[file->field_count++];
    snprintf(field->name, sizeof field->name, "%s", name);
    field->has_steps = step_dimension >= 0;
    field->steps = 1;
    field->value_bytes = (size_t)nctypelen(type);
    if (field->has_steps) {
        NETCDF_CALL(netcdf, nc_inq_dimlen(netcdf->id, step_dimension, &field->steps));
    }
    const size_t all[3] = {(size_t)step_dimension, (size_t)file->dimensions[ROWS],
                           (size_t)file->dimensions[COLUMNS]};
    size_t kept[3] = {0};
    const int rank = field_axes(file, field, all, kept);
    field->id = netcdf_variable(netcdf, name, type, rank,
                                (int[]){(int)kept[0], (int)kept[1], (int)kept[2]});
    if (file->is_defining_chunks) {
        size_t shape[3];
        chunk_shape(file->layout.grid, shape);
        field_axes(file, field, shape, kept);
        netcdf_chunks(netcdf, field->id, kept, file->layout.compress);
    }
    name_coordinates(file->layout.grid, netcdf, field->id);
    return field->id;
}

seaheat_status define_file(field_file *file, bool is_compressed, seaheat_error *error)
{
    netcdf_writer netcdf;
    netcdf_begin(&netcdf, is_compressed ? file->compressed_path : file->plain_path);
    file->is_defining_chunks = is_compressed;
    file->field_count = 0;
    file->layout.define(file, &netcdf, file->layout.context);
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *source = &file->layout.grid->coordinates[which];
        if (source->labels) {
            netcdf_strings(&netcdf, file->coordinate_ids[which], source->labels);
        } else if (source->name) {
            netcdf_values(&netcdf, file->coordinate_ids[which], source->values);
        }
    }
    for (int i = 0; i < file->field_count && !is_compressed; i++) {
        netcdf_allocate(&netcdf, file->fields[i].id);
    }
    return netcdf_finish(&netcdf, file->shown_path, error);
}

static seaheat_status close_plain(field_file *file, seaheat_error *error)
{
    const int descriptor = file->descriptor;
    file->descriptor = -1;
    /* Network file systems report a failed write only now. */
    return descriptor < 0 || close(descriptor) == 0 ? SEAHEAT_OK
                                                    : cannot_write(file->shown_path, errno, error);
}

static seaheat_status reopen_plain(field_file *file, seaheat_error *error)
{
    file->descriptor = open(file->plain_path, O_WRONLY | O_CLOEXEC);
    if (file->descriptor < 0) {
        return cannot_write(file->plain_path, errno, error);
    }
    return file->layout.stays_open ? SEAHEAT_OK : close_plain(file, error);
}

static seaheat_status open_plain(field_file *file, seaheat_error *error)
{
    file->descriptor = open(file->plain_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file->descriptor < 0) {
        return cannot_write(file->shown_path, errno, error);
    }
    /* A full disk then shows before the work, and writing is faster. Not every system can. */
    if (fallocate(file->descriptor, 0, 0, (off_t)file->plain_bytes) != 0 &&
        (errno == ENOSPC || errno == EDQUOT)) {
        return cannot_write(file->shown_path, errno, error);
    }
    return SEAHEAT_OK;
}

/* Makes `created` a copy of `start`, with paths of its own. */
static seaheat_status name_file(staging *stage, const char *name, const field_file *start,
                                field_file **created, seaheat_error *error)
{
    field_file *file = malloc(sizeof *file);
    *created = file;
    if (!file) {
        return OUT_OF_MEMORY(error);
    }
    *file = *start;
    file->descriptor = -1;
    file->shown_path = staging_target(stage);
    file->plain_path = staging_add(stage, name);
    /* A single cell has nothing to gain, and its scalars cannot be chunked. */
    if (file->plain_path && file->layout.compress > 0 && file->layout.grid->dimensions[COLUMNS]) {
        file->compressed_path = file->plain_path;
        file->plain_path =
            staging_scratch(stage, short_print("%s.plain", name ? name : "output").text);
    }
    return file->plain_path ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status find_offsets(field_file *file, seaheat_error *error)
{
    const int count = file->field_count;
    const char *names[MAX_FIELDS + 1];
    uint64_t offsets[MAX_FIELDS + 1] = {0};
    for (int i = 0; i < count; i++) {
        names[i] = file->fields[i].name;
    }
    names[count] = file->layout.own_variable;
    TRY(netcdf_offsets(file->plain_path, count + (names[count] != NULL), names, offsets, error));
    for (int i = 0; i < count; i++) {
        file->fields[i].offset = offsets[i];
    }
    file->own_offset = offsets[count];
    return SEAHEAT_OK;
}

seaheat_status field_file_create(staging *stage, const char *name, const field_layout *layout,
                                 field_file **created, seaheat_error *error)
{
    TRY(name_file(stage, name, &(field_file){.layout = *layout}, created, error));
    field_file *file = *created;
    TRY(define_file(file, false, error));
    TRY(find_offsets(file, error));
    struct stat facts;
    if (stat(file->plain_path, &facts) != 0) {
        return cannot_write(file->shown_path, errno, error);
    }
    file->plain_bytes = (uint64_t)facts.st_size;
    TRY(open_plain(file, error));
    return layout->stays_open ? SEAHEAT_OK : close_plain(file, error);
}

static seaheat_status note_work(staging *stage, const field_file *file, seaheat_error *error)
{
    return staging_add_work_file(stage, file->plain_path) ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status find_file(staging *stage, const char *name, const field_layout *layout,
                                field_file **opened, seaheat_error *error)
{
    TRY(name_file(stage, name, &(field_file){.layout = *layout}, opened, error));
    netcdf_writer nowhere = netcdf_nowhere;
    layout->define(*opened, &nowhere, layout->context); /* to learn the fields */
    TRY(find_offsets(*opened, error));
    return reopen_plain(*opened, error);
}

seaheat_status field_file_open(staging *stage, const char *name, const field_layout *layout,
                               field_file **opened, seaheat_error *error)
{
    TRY(staging_is_reused(stage) ? find_file(stage, name, layout, opened, error)
                                 : field_file_create(stage, name, layout, opened, error));
    return note_work(stage, *opened, error);
}

/* Copies all but the fields' values. Returns 0 or an errno value. */
static int copy_frame(int model, const field_file *file)
{
    char bytes[16384];
    int cause = 0;
    for (uint64_t start = 0, end; start < file->plain_bytes && cause == 0; start = end) {
        end = size_min(start + sizeof bytes, file->plain_bytes);
        const field_place *here = NULL;
        for (const field_place *field = file->fields; field < file->fields + file->field_count;
             field++) {
            here = field->offset == start ? field : here;
            end = field->offset > start ? size_min(end, field->offset) : end;
        }
        if (here) {
            end = start + here->steps * grid_cells(file->layout.grid) * here->value_bytes;
        } else if (pread(model, bytes, end - start, (off_t)start) == (ssize_t)(end - start)) {
            cause = write_all(file->descriptor, bytes, end - start, start);
        } else {
            cause = EIO;
        }
    }
    return cause;
}

seaheat_status field_file_copy(staging *stage, const char *name, const field_file *model,
                               const void *context, double own_value, field_file **created,
                               seaheat_error *error)
{
    TRY(name_file(stage, name, model, created, error));
    field_file *file = *created;
    file->layout.context = context;
    TRY(note_work(stage, file, error));
    if (staging_is_reused(stage)) {
        return reopen_plain(file, error);
    }
    TRY(open_plain(file, error));
    const int source = open(model->plain_path, O_RDONLY | O_CLOEXEC);
    if (source < 0) {
        return cannot_write(file->shown_path, errno, error);
    }
    int cause = copy_frame(source, file);
    close(source);
    if (cause == 0) {
        cause = write_all(file->descriptor, &own_value, sizeof own_value, file->own_offset);
    }
    if (cause != 0) {
        return cannot_write(file->shown_path, cause, error);
    }
    return file->layout.stays_open ? SEAHEAT_OK : close_plain(file, error);
}

static int write_span(const field_file *file, int descriptor, const field_place *field, size_t step,
                      const cell_span *cells, const char *values)
{
    const grid *all = file->layout.grid;
    int cause = 0;
    for (size_t done = 0, length; done < cells->count && cause == 0; done += length) {
        length = span_stretch(all, cells, done);
        const size_t index = step * grid_cells(all) + span_cell(all, cells, done);
        cause = write_all(descriptor, values + done * field->value_bytes,
                          length * field->value_bytes, field->offset + index * field->value_bytes);
    }
    return cause;
}

seaheat_status field_file_write(const field_file *file, int field, size_t step,
                                const cell_span *cells, const void *values, seaheat_error *error)
{
    const bool is_open = file->descriptor >= 0;
    const int descriptor =
        is_open ? file->descriptor : open(file->plain_path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return cannot_write(file->shown_path, errno, error);
    }
    int cause = write_span(file, descriptor, &file->fields[field], step, cells, values);
    if (!is_open && close(descriptor) != 0 && cause == 0) {
        cause = errno;
    }
    return cause == 0 ? SEAHEAT_OK : cannot_write(file->shown_path, cause, error);
}

seaheat_status field_file_finish(field_file *file, const seaheat_run_options *run,
                                 seaheat_error *error)
{
    TRY(close_plain(file, error));
    return file->compressed_path && is_leader(run) ? compress_fields(file, run, error) : SEAHEAT_OK;
}

void field_file_destroy(field_file *file)
{
    if (file) {
        close_plain(file, NULL);
        free(file);
    }
}
