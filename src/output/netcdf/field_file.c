#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "base/text.h"
#include "output/netcdf/field_state.h"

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
    return file->stays_open ? SEAHEAT_OK : close_plain(file, error);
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

static field_file first_file(const product_table *contents)
{
    field_file file = {.contents = contents,
                       .stays_open = (long)product_files(contents) <= sysconf(_SC_OPEN_MAX) / 4};
    for (int i = 0; i < contents->variable_count; i++) {
        const product_variable *own = &contents->variables[i];
        field_place *field = &file.fields[i];
        field->name = own->name;
        field->has_steps = own->has_steps && !contents->frame->step_file;
        if (own->type != NC_STRING && grid_cells(&contents->cells) > 0) {
            field->value_bytes = (size_t)nctypelen(own->type);
            field->steps = field->has_steps ? contents->steps : 1;
        }
    }
    return file;
}

/* Makes `created` a copy of `start`, with the paths of that step. */
static seaheat_status name_file(staging *stage, field_file start, size_t step, field_file **created,
                                seaheat_error *error)
{
    field_file *file = malloc(sizeof *file);
    *created = file;
    if (!file) {
        return OUT_OF_MEMORY(error);
    }
    const product_table *contents = start.contents;
    const product_frame *frame = contents->frame;
    const short_text name =
        frame->step_file ? frame->step_file(contents, step) : short_print("output");
    *file = start;
    file->step = step;
    file->descriptor = -1;
    file->shown_path = staging_target(stage);
    file->plain_path = staging_add(stage, frame->step_file ? name.text : NULL);
    /* Neither the scalars of a single cell nor an empty table can be chunked. */
    if (file->plain_path && contents->compress > 0 && contents->cells.dimensions[COLUMNS] &&
        grid_cells(&contents->cells) > 0) {
        file->compressed_path = file->plain_path;
        file->plain_path = staging_scratch(stage, short_print("%s.plain", name.text).text);
    }
    return file->plain_path ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status find_offsets(field_file *file, seaheat_error *error)
{
    const int count = file->contents->variable_count;
    const char *names[MAX_PRODUCT_VARIABLES + 1];
    uint64_t offsets[MAX_PRODUCT_VARIABLES + 1] = {0};
    for (int i = 0; i < count; i++) {
        names[i] = file->fields[i].steps > 0 ? file->fields[i].name : NULL;
    }
    names[count] = file->contents->frame->step_variable;
    TRY(netcdf_offsets(file->plain_path, count + 1, names, offsets, error));
    for (int i = 0; i < count; i++) {
        file->fields[i].offset = offsets[i];
    }
    file->step_offset = offsets[count];
    return SEAHEAT_OK;
}

seaheat_status field_file_create(staging *stage, const product_table *contents,
                                 field_file **created, seaheat_error *error)
{
    TRY(name_file(stage, first_file(contents), 0, created, error));
    field_file *file = *created;
    TRY(define_file(file, false, error));
    TRY(find_offsets(file, error));
    struct stat facts;
    if (stat(file->plain_path, &facts) != 0) {
        return cannot_write(file->shown_path, errno, error);
    }
    file->plain_bytes = (uint64_t)facts.st_size;
    TRY(open_plain(file, error));
    return file->stays_open ? SEAHEAT_OK : close_plain(file, error);
}

static seaheat_status note_work(staging *stage, const field_file *file, seaheat_error *error)
{
    return staging_add_work_file(stage, file->plain_path) ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status find_file(staging *stage, const product_table *contents, field_file **opened,
                                seaheat_error *error)
{
    TRY(name_file(stage, first_file(contents), 0, opened, error));
    TRY(find_offsets(*opened, error));
    return reopen_plain(*opened, error);
}

seaheat_status field_file_open(staging *stage, const product_table *contents, field_file **opened,
                               seaheat_error *error)
{
    TRY(staging_is_reused(stage) ? find_file(stage, contents, opened, error)
                                 : field_file_create(stage, contents, opened, error));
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
        for (int i = 0; i < file->contents->variable_count; i++) {
            const field_place *field = &file->fields[i];
            here = field->steps > 0 && field->offset == start ? field : here;
            end = field->offset > start ? size_min(end, field->offset) : end;
        }
        if (here) {
            end = start + here->steps * grid_cells(&file->contents->cells) * here->value_bytes;
        } else if (pread(model, bytes, end - start, (off_t)start) == (ssize_t)(end - start)) {
            cause = write_all(file->descriptor, bytes, end - start, start);
        } else {
            cause = EIO;
        }
    }
    return cause;
}

seaheat_status field_file_copy(staging *stage, const field_file *model, size_t step,
                               field_file **created, seaheat_error *error)
{
    TRY(name_file(stage, *model, step, created, error));
    field_file *file = *created;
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
        const double value = file->contents->frame->step_value(file->contents, step);
        cause = write_all(file->descriptor, &value, sizeof value, file->step_offset);
    }
    if (cause != 0) {
        return cannot_write(file->shown_path, cause, error);
    }
    return file->stays_open ? SEAHEAT_OK : close_plain(file, error);
}

static int write_span(const field_file *file, int descriptor, const field_place *field, size_t step,
                      const cell_span *cells, const char *values)
{
    const grid *all = &file->contents->cells;
    int cause = 0;
    for (size_t done = 0, length; done < cells->count && cause == 0; done += length) {
        length = span_stretch(all, cells, done);
        const size_t index = step * grid_cells(all) + span_cell(all, cells, done);
        cause = write_all(descriptor, values + done * field->value_bytes,
                          length * field->value_bytes, field->offset + index * field->value_bytes);
    }
    return cause;
}

seaheat_status field_file_write(const field_file *file, int which, size_t step,
                                const cell_span *cells, const void *values, seaheat_error *error)
{
    const bool is_open = file->descriptor >= 0;
    const int descriptor =
        is_open ? file->descriptor : open(file->plain_path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return cannot_write(file->shown_path, errno, error);
    }
    int cause = write_span(file, descriptor, &file->fields[which], step, cells, values);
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
