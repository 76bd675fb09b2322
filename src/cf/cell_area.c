#include "cf/cell_area.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cf/field.h"
#include "grid/geometry.h"

/* ---- What the file offers ------------------------------------------------------------------ */

/* CMIP names a variable that is in another file. */
static bool find_measure(const open_file *file, axis_roles *axes)
{
    const char *measures = attribute_text(file->roles.source, "cell_measures");
    const char *entry = measures ? strstr(measures, "area:") : NULL;
    char name[256];
    return entry && sscanf(entry, "area: %255s", name) == 1 &&
           covers_grid(&file->roles, find_variable(&file->contents, name), axes);
}

static bool find_unlinked_areas(const open_file *file, axis_roles *axes)
{
    static const char *const names[] = {"cell_area", "areacello", "areaCell", "area", NULL};
    for (const char *const *name = names; *name; name++) {
        if (covers_grid(&file->roles, find_variable(&file->contents, *name), axes)) {
            return true;
        }
    }
    return false;
}

/* 0 unless the cells are a list of polygons. */
static size_t count_corners(const open_file *file, const grid *cells)
{
    const variable *latitudes = find_bounds(file, LATITUDE);
    const variable *longitudes = find_bounds(file, LONGITUDE);
    const bool fit = latitudes && longitudes && cells->shape[ROWS] == 1 &&
                     latitudes->shape[0] == cells->shape[COLUMNS] &&
                     longitudes->shape[0] == cells->shape[COLUMNS] &&
                     latitudes->shape[1] == longitudes->shape[1];
    return fit && latitudes->shape[1] > 2 ? latitudes->shape[1] : 0;
}

/* Longitudes alone will do for cells that can only share a latitude. */
static bool axes_give_areas(const grid *cells)
{
    return is_dimension(cells, LATITUDE) ||
           (is_dimension(cells, LONGITUDE) &&
            (cells->coordinates[LATITUDE].name ||
             cells->shape[coordinate_axis(cells, LONGITUDE)] == grid_cells(cells)));
}

seaheat_status find_areas(const open_file *file, const grid *cells, rectangle window,
                          cell_areas *areas, seaheat_error *error)
{
    const size_t list_bytes = rectangle_cells(&window) * sizeof(double);
    const bool has_neighbours =
        is_curvilinear(cells) && cells->shape[ROWS] > 1 && cells->shape[COLUMNS] > 1;
    const bool can_estimate = axes_give_areas(cells) || has_neighbours;
    *areas = (cell_areas){.cells = cells, .window = window};
    if (find_measure(file, &areas->stored) ||
        (!can_estimate && find_unlinked_areas(file, &areas->stored))) {
        areas->basis = AREAS_STORED;
        areas->bytes = 2 * list_bytes; /* with a chunk of them */
    } else if (can_estimate) {
        areas->basis = axes_give_areas(cells) ? AREAS_FROM_AXES : AREAS_FROM_NEIGHBOURS;
    } else if (count_corners(file, cells) > 0) {
        areas->basis = AREAS_FROM_CORNERS;
        areas->bytes = (1 + 3 * count_corners(file, cells)) * list_bytes;
    } else {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no areas, bounds or grid of latitudes, by which to "
                    "weigh its cells; add a variable \"cell_area\" with their areas, or with 1 for "
                    "each to weigh them alike",
                    file->path);
    }
    return SEAHEAT_OK;
}

/* ---- Reading ------------------------------------------------------------------------------- */

seaheat_status read_bounded_factors(open_file *file, const grid *cells, int which, double *factors,
                                    bool *has_bounds, seaheat_error *error)
{
    const size_t length = cells->shape[coordinate_axis(cells, which)];
    const variable *source = find_bounds(file, which);
    const double *bounds = NULL;
    if (source && source->shape[0] == length && source->shape[1] == 2) {
        TRY(read_bounds(file, which, 0, length, &bounds, error));
    }
    *has_bounds = bounds && measure_factors(bounds, which, length, factors);
    return SEAHEAT_OK;
}

static seaheat_status read_factors(open_file *file, int which, arena *memory, cell_areas *areas,
                                   seaheat_error *error)
{
    if (!is_dimension(areas->cells, which)) {
        return SEAHEAT_OK;
    }
    const size_t length = areas->cells->shape[coordinate_axis(areas->cells, which)];
    double *factors;
    TRY(ALLOCATE(memory, factors, length, error));
    bool has_bounds;
    TRY(read_bounded_factors(file, areas->cells, which, factors, &has_bounds, error));
    if (!has_bounds) {
        estimate_factors(areas->cells, which, length, factors);
    }
    areas->factors[which] = factors;
    return SEAHEAT_OK;
}

static seaheat_status read_polygons(open_file *file, const cell_areas *areas, double *listed,
                                    seaheat_error *error)
{
    const size_t corners = count_corners(file, areas->cells);
    const size_t count = areas->window.count[COLUMNS];
    const double *bounds[2];
    for (int which = LATITUDE; which <= LONGITUDE; which++) {
        TRY(read_bounds(file, which, areas->window.first[COLUMNS], count, &bounds[which], error));
    }
    for (size_t i = 0; i < count; i++) {
        listed[i] =
            polygon_area(bounds[LATITUDE] + i * corners, bounds[LONGITUDE] + i * corners, corners);
    }
    return SEAHEAT_OK;
}

static seaheat_status read_stored(open_file *file, const cell_areas *areas, double *listed,
                                  seaheat_error *error)
{
    field located;
    TRY(field_locate(&file->contents, &areas->stored, first_layer, &file->scratch, &located,
                     error));
    TRY(read_coding(&file->contents, areas->stored.source, &located.coding, error));
    located.versions = 1;
    return field_read(file->reader, &located, 0, 0, &areas->window, &decoding_to_doubles, listed,
                      NULL, error);
}

seaheat_status read_areas(open_file *file, arena *memory, cell_areas *areas, seaheat_error *error)
{
    if (areas->basis == AREAS_FROM_NEIGHBOURS) {
        return SEAHEAT_OK;
    }
    if (areas->basis == AREAS_FROM_AXES) {
        TRY(read_factors(file, LATITUDE, memory, areas, error));
        return read_factors(file, LONGITUDE, memory, areas, error);
    }
    double *listed;
    TRY(ALLOCATE(memory, listed, rectangle_cells(&areas->window), error));
    areas->listed = listed;
    return areas->basis == AREAS_STORED ? read_stored(file, areas, listed, error)
                                        : read_polygons(file, areas, listed, error);
}

static double area_from_axes(const cell_areas *areas, size_t row, size_t column)
{
    const grid *cells = areas->cells;
    double area = 1;
    if (cells->coordinates[LATITUDE].name && !areas->factors[LATITUDE]) {
        area = cos(coordinate_at(cells, LATITUDE, row, column) * RADIANS_PER_DEGREE);
    }
    for (int which = LATITUDE; which <= LONGITUDE; which++) {
        if (areas->factors[which]) {
            area *= areas->factors[which][coordinate_axis(cells, which) == ROWS ? row : column];
        }
    }
    return area;
}

double cell_area(const cell_areas *areas, size_t row, size_t column)
{
    const rectangle *window = &areas->window;
    const size_t stored_row = (window->first[ROWS] + row) % areas->cells->shape[ROWS];
    const size_t stored_column = (window->first[COLUMNS] + column) % areas->cells->shape[COLUMNS];
    const double area =
        areas->listed  ? areas->listed[row * window->count[COLUMNS] + column]
        : areas->given ? areas->given[stored_row * areas->cells->shape[COLUMNS] + stored_column]
        : areas->basis == AREAS_FROM_AXES
            ? area_from_axes(areas, stored_row, stored_column)
            : area_from_neighbours(areas->cells, stored_row, stored_column);
    return area > 0 ? area : 0;
}
