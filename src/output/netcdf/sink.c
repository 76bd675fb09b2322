/* The sink for netCDF: one file, or a folder with one for each step. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "output/netcdf/files.h"
#include "output/scratch_file.h"

static seaheat_status write_field(const sink *self, int which, size_t step, const cell_span *cells,
                                  const void *values, size_t width, seaheat_error *error)
{
    const file_set *set = self->state;
    const grid *all = &self->contents.cells;
    const bool is_folder = self->contents.frame->step_file;
    const field_file *file = &set->files[is_folder ? step : 0];
    const int descriptor =
        file->is_open ? file->descriptor : open(file->plain_path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return cannot_write(set->shown_path, errno, error);
    }
    const uint64_t offset = set->offsets[which] + (is_folder ? 0 : step) * grid_cells(all) * width;
    const int cause = write_span(descriptor, offset, all, cells, values, width);
    return judge_write(set->shown_path, file->is_open ? cause : close_written(descriptor, cause),
                       error);
}

static seaheat_status close_file(file_set *set, size_t index, seaheat_error *error)
{
    field_file *file = &set->files[index];
    const int cause = file->is_open ? close_written(file->descriptor, 0) : 0;
    file->is_open = false;
    return judge_write(set->shown_path, cause, error);
}

static seaheat_status finish_files(sink *self, const seaheat_run_options *run, seaheat_error *error)
{
    file_set *set = self->state;
    for (size_t i = 0; i < product_files(&self->contents); i++) {
        TRY(close_file(set, i, error));
        TRY(set->files[i].compressed_path && is_leader(run) ? compress_file(set, i, run, error)
                                                            : SEAHEAT_OK);
    }
    return SEAHEAT_OK;
}

static void close_files(sink *self)
{
    for (size_t i = 0; i < product_files(&self->contents); i++) {
        close_file(self->state, i, NULL);
    }
}

static seaheat_status name_file(file_set *set, size_t index, staging *staged, seaheat_error *error)
{
    const product_table *contents = set->contents;
    const product_frame *frame = contents->frame;
    const short_text name =
        frame->step_file ? frame->step_file(contents, index) : short_print("output");
    field_file *file = &set->files[index];
    file->plain_path = staging_add(staged, frame->step_file ? name.text : NULL);
    /* Neither the scalars of a single cell nor an empty table can be chunked. */
    if (file->plain_path && contents->compress > 0 && contents->cells.dimensions[COLUMNS] &&
        grid_cells(&contents->cells) > 0) {
        file->compressed_path = file->plain_path;
        file->plain_path = staging_scratch(staged, short_print("%s.plain", name.text).text);
    }
    return ALLOCATED(file->plain_path, error);
}

static seaheat_status find_offsets(file_set *set, seaheat_error *error)
{
    const product_table *contents = set->contents;
    const char *names[] = {[MAX_PRODUCT_VARIABLES] = contents->frame->step_variable};
    for (int i = 0; i < contents->variable_count; i++) {
        names[i] = stored_steps(contents, i) > 0 ? contents->variables[i].name : NULL;
    }
    const char *path = set->files[0].plain_path;
    struct stat facts;
    TRY(netcdf_offsets(path, COUNT_OF(names), names, set->offsets, error));
    if (stat(path, &facts) != 0) {
        return cannot_write(set->shown_path, errno, error);
    }
    set->bytes = (uint64_t)facts.st_size;
    return SEAHEAT_OK;
}

/* Many times faster than netCDF-C, the file of a later step gets all that the first has but its
 * fields' values. Returns 0 or an errno value. */
static int copy_frame(const file_set *set, size_t step)
{
    const product_table *contents = set->contents;
    const int from = open(set->files[0].plain_path, O_RDONLY | O_CLOEXEC);
    const int to = set->files[step].descriptor;
    if (from < 0) {
        return errno;
    }
    char bytes[16384];
    int cause = 0;
    for (uint64_t start = 0, end; start < set->bytes && cause == 0; start = end) {
        end = size_min(start + sizeof bytes, set->bytes);
        size_t width = 0; /* of a field that starts here */
        for (int i = 0; i < contents->variable_count; i++) {
            if (set->offsets[i] == start) {
                width = stored_steps(contents, i) * (size_t)nctypelen(contents->variables[i].type);
            }
            end = set->offsets[i] > start ? size_min(end, set->offsets[i]) : end;
        }
        if (width > 0) {
            end = start + grid_cells(&contents->cells) * width;
        } else {
            cause = read_all(from, bytes, end - start, start);
            cause = cause != 0 ? cause : write_all(to, bytes, end - start, start);
        }
    }
    close(from);
    const double value = contents->frame->step_value(contents, step);
    return cause != 0 ? cause
                      : write_all(to, &value, sizeof value, set->offsets[MAX_PRODUCT_VARIABLES]);
}

static seaheat_status open_file(file_set *set, size_t index, bool exists, seaheat_error *error)
{
    field_file *file = &set->files[index];
    if (index == 0) {
        TRY(exists ? SEAHEAT_OK : define_file(set, 0, false, error));
        TRY(find_offsets(set, error));
    }
    file->descriptor = open(file->plain_path, O_WRONLY | O_CLOEXEC | (exists ? 0 : O_CREAT), 0666);
    if (file->descriptor < 0) {
        return cannot_write(exists ? file->plain_path : set->shown_path, errno, error);
    }
    file->is_open = true;
    if (!exists) {
        TRY(judge_write(set->shown_path, reserve_room(file->descriptor, set->bytes), error));
        TRY(judge_write(set->shown_path, index > 0 ? copy_frame(set, index) : 0, error));
    }
    const bool stays_open = (long)product_files(set->contents) <= sysconf(_SC_OPEN_MAX) / 4;
    return stays_open ? SEAHEAT_OK : close_file(set, index, error);
}

seaheat_status sink_open_netcdf(sink *self, staging *staged, bool is_resumable,
                                seaheat_error *error)
{
    static const sink_calls calls = {true, write_field, finish_files, close_files};
    const size_t count = product_files(&self->contents);
    TRY(sink_begin(self, &calls, sizeof(file_set) + count * sizeof(field_file), error));
    file_set *set = self->state;
    *set = (file_set){&self->contents, .shown_path = staged->given};
    for (size_t i = 0; i < count; i++) {
        TRY(name_file(set, i, staged, error));
        TRY(open_file(set, i, is_resumable && staged->is_reused, error));
        TRY(is_resumable ? staging_add_work_file(staged, set->files[i].plain_path, error)
                         : SEAHEAT_OK);
    }
    return SEAHEAT_OK;
}
