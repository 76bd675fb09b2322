/* The sink for netCDF: one file, or a folder with one for each step. */
#include "output/sink.h"
#include "output/netcdf/field_file.h"

static seaheat_status write_field(const sink *self, int which, size_t step, const cell_span *cells,
                                  const double *values, void *spare, seaheat_error *error)
{
    const product_table *contents = &self->contents;
    field_file *const *files = self->state;
    const void *stored = stored_values(&contents->variables[which], values, cells->count, spare);
    return contents->frame->step_file
               ? field_file_write(files[step], which, 0, cells, stored, error)
               : field_file_write(files[0], which, step, cells, stored, error);
}

static seaheat_status finish_files(sink *self, const seaheat_run_options *run, seaheat_error *error)
{
    field_file *const *files = self->state;
    for (size_t i = 0; i < product_files(&self->contents); i++) {
        TRY(field_file_finish(files[i], run, error));
    }
    return SEAHEAT_OK;
}

static void close_files(sink *self)
{
    field_file *const *files = self->state;
    for (size_t i = 0; i < product_files(&self->contents); i++) {
        field_file_destroy(files[i]);
    }
}

seaheat_status sink_open_netcdf(sink *self, staging *stage, bool is_resumable, seaheat_error *error)
{
    static const sink_calls calls = {write_field, finish_files, close_files};
    const size_t count = product_files(&self->contents);
    TRY(sink_begin(self, &calls, count * sizeof(field_file *), error));
    field_file **files = self->state;
    TRY(is_resumable ? field_file_open(stage, &self->contents, &files[0], error)
                     : field_file_create(stage, &self->contents, &files[0], error));
    for (size_t step = 1; step < count; step++) {
        TRY(field_file_copy(stage, files[0], step, &files[step], error));
    }
    return SEAHEAT_OK;
}
