/* The areas of a source's cells, from its main file or its array. */
#include "source/filters/averaging.h"

static seaheat_status open_main_file(const catalog *files, open_file *main_file,
                                     seaheat_error *error)
{
    TRY(open_source(files, files->main_file, main_file, error));
    const variable *source = find_variable(&main_file->contents, files->names.name);
    if (!source) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: changed during the job; run it again",
                    main_file->path);
    }
    return orient_source(files, main_file, source, error);
}

seaheat_status open_for_areas(const catalog *files, open_file *main_file, seaheat_error *error)
{
    static const variable no_attributes = {0};
    *main_file = (open_file){.path = files->main_file->found.path, .roles.source = &no_attributes};
    return is_netcdf(files) ? open_main_file(files, main_file, error) : SEAHEAT_OK;
}

static seaheat_status measure_selection(const archive *self, bool is_quiet, open_file *main_file,
                                        double *sizes, seaheat_error *error)
{
    const catalog *files = &self->catalog;
    const bool is_one_row = files->array && !grid_has_places(&files->grid);
    cell_areas areas = {is_one_row ? &self->layout : &files->grid,
                        is_one_row ? whole_grid(&self->layout) : self->selection.window,
                        .given = files->array ? files->array->areas : NULL};
    TRY(open_for_areas(files, main_file, error));
    return list_square_metres(main_file, &areas, is_quiet ? &(seaheat_run_options){0} : files->run,
                              sizes, error);
}

seaheat_status source_measure_cells(const day_source *source, bool is_quiet, arena *memory,
                                    const double **areas, seaheat_error *error)
{
    const archive *self = (const archive *)source;
    const size_t count = grid_cells(&self->layout);
    double *sizes;
    TRY(ALLOCATE(memory, sizes, count, error));
    open_file main_file;
    const seaheat_status status = measure_selection(self, is_quiet, &main_file, sizes, error);
    close_source(&main_file);
    *areas = sizes;
    return status;
}
