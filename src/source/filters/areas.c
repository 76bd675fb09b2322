/* The areas of a source's cells, from its main file or its array. */
#include "source/filters/averaging.h"
#include "source/sites/sites.h"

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

static seaheat_status measure_opened(const archive *self, rectangle window, open_file *main_file,
                                     double *sizes, seaheat_error *error)
{
    const catalog *files = &self->catalog;
    cell_areas areas = {&files->grid, window, .given = files->array ? files->array->areas : NULL};
    TRY(open_for_areas(files, main_file, error));
    return list_square_metres(main_file, &areas, files->run, sizes, error);
}

static seaheat_status measure_window(const archive *self, rectangle window, double *sizes,
                                     seaheat_error *error)
{
    open_file main_file;
    const seaheat_status status = measure_opened(self, window, &main_file, sizes, error);
    close_source(&main_file);
    return status;
}

/* By way of the smallest window around them. */
static seaheat_status measure_sites(const archive *self, double *sizes, seaheat_error *error)
{
    const size_t *cells = self->sites->cells;
    const size_t columns = self->catalog.grid.shape[COLUMNS];
    rectangle window = {.first = {SIZE_MAX, SIZE_MAX}};
    size_t ends[2] = {0};
    for (size_t i = 0; i < grid_cells(&self->layout); i++) {
        const size_t at[2] = {cells[i] / columns, cells[i] % columns};
        for (int axis = ROWS; axis <= COLUMNS; axis++) {
            window.first[axis] = size_min(window.first[axis], at[axis]);
            ends[axis] = size_max(ends[axis], at[axis] + 1);
            window.count[axis] = ends[axis] - window.first[axis];
        }
    }
    arena scratch = {0};
    double *all;
    TRY(ALLOCATE(&scratch, all, rectangle_cells(&window), error));
    const seaheat_status status = measure_window(self, window, all, error);
    for (size_t i = 0; i < grid_cells(&self->layout); i++) {
        sizes[i] = all[cell_within(&window, cells[i] / columns, cells[i] % columns)];
    }
    arena_free(&scratch);
    return status;
}

seaheat_status source_measure_cells(const day_source *source, arena *memory, const double **areas,
                                    seaheat_error *error)
{
    const archive *self = (const archive *)source;
    double *sizes;
    TRY(ALLOCATE(memory, sizes, grid_cells(&self->layout), error));
    *areas = sizes;
    return self->sites ? measure_sites(self, sizes, error)
                       : measure_window(self, self->selection.window, sizes, error);
}
