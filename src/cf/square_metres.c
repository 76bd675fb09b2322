/* The areas of cells as they are, and not only in proportion. */
#include "cf/cell_area.h"
#include "cf/variables.h"
#include "grid/geometry.h"

static const double earth_square_metres =
    1e6 * EARTH_RADIUS_KM * EARTH_RADIUS_KM; /* of a steradian */

static seaheat_status stored_unit(const open_file *file, const cell_areas *areas, double *unit,
                                  seaheat_error *error)
{
    static const char *const metres[] = {"m2",      "m^2",      "m**2",          "m 2", "meter2",
                                         "meter^2", "meters^2", "square meters", NULL};
    static const char *const kilometres[] = {"km2", "km^2", "km**2", "km 2", NULL};
    static const char *const centimetres[] = {"cm2", "cm^2", "centimeter^2", NULL};
    static const char *const steradians[] = {"sr", "steradian", "radian^2", NULL};
    const char *units = attribute_text(areas->stored.source, "units");
    units = units ? units : "";
    *unit = is_one_of(units, metres)        ? 1
            : is_one_of(units, kilometres)  ? 1e6
            : is_one_of(units, centimetres) ? 1e-4
            : is_one_of(units, steradians)  ? earth_square_metres
                                            : 0;
    if (*unit == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the areas \"%s\" in the units \"%s\"; give them m2 or km2", file->path,
                    areas->stored.source->name, units);
    }
    return SEAHEAT_OK;
}

static seaheat_status measure_axis(open_file *file, cell_areas *areas, int which,
                                   seaheat_error *error)
{
    const size_t length = areas->cells->shape[coordinate_axis(areas->cells, which)];
    double *factors;
    bool has_widths;
    TRY(ALLOCATE(&file->scratch, factors, length, error));
    TRY(read_bounded_factors(file, areas->cells, which, factors, &has_widths, error));
    areas->factors[which] = factors;
    if (has_widths || factors_between_midpoints(areas->cells, which, factors)) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: its \"%s\" has no bounds and no steps, which would tell how large the cells "
                "are; add a variable of their areas, and name it in cell_measures",
                file->path, areas->cells->coordinates[which].name);
}

/* Gives the square metres of what cell_area then counts as 1. */
static seaheat_status settle_unit(open_file *file, cell_areas *areas,
                                  const seaheat_run_options *run, double *unit,
                                  seaheat_error *error)
{
    TRY(find_areas(file, areas->cells, areas->window, areas, error));
    if (areas->basis == AREAS_FROM_AXES) {
        if (!grid_is_rectilinear(areas->cells)) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: its cells lie along one line, and so have no areas; add a variable of "
                        "those, and name it in cell_measures",
                        file->path);
        }
        *unit = earth_square_metres * RADIANS_PER_DEGREE;
        TRY(measure_axis(file, areas, LATITUDE, error));
        return measure_axis(file, areas, LONGITUDE, error);
    }
    *unit = earth_square_metres;
    if (areas->basis == AREAS_STORED) {
        TRY(stored_unit(file, areas, unit, error));
    } else if (areas->basis == AREAS_FROM_NEIGHBOURS) {
        tell(run, SEAHEAT_WARNING,
             "%s: has no cell_measures, so areas are estimated from the cells' centres",
             file->path);
    }
    return read_areas(file, &file->scratch, areas, error);
}

seaheat_status list_square_metres(open_file *file, cell_areas *areas,
                                  const seaheat_run_options *run, double *sizes,
                                  seaheat_error *error)
{
    const size_t columns = areas->window.count[COLUMNS];
    double unit = 1;
    TRY(areas->given ? SEAHEAT_OK : settle_unit(file, areas, run, &unit, error));
    for (size_t i = 0; i < rectangle_cells(&areas->window); i++) {
        sizes[i] = rint(unit * cell_area(areas, i / columns, i % columns));
        if (sizes[i] >= MOST_SQUARE_METRES) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: has a cell of %.3g square kilometres, which is too much of the Earth; "
                        "check its areas and their units",
                        file->path, sizes[i] / 1e6);
        }
    }
    return SEAHEAT_OK;
}
