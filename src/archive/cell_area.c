#include "archive/cell_area.h"

#include <math.h>
#include <string.h>

/* How much the steps to a cell's two neighbours count towards its size. */
typedef struct {
    double before;
    double after;
} step_shares;

/* A step is NaN or 0 where there is no neighbour. One far longer than the other spans a gap in the
 * grid, or leads to coordinates that a model has filled over land. */
static step_shares share_steps(double before, double after)
{
    const double jump = 3;
    const bool has_before = before > 0 && !(after > 0 && before > jump * after);
    const bool has_after = after > 0 && !(before > 0 && after > jump * before);
    const double share = has_before && has_after ? 0.5 : 1;
    return (step_shares){has_before ? share : 0, has_after ? share : 0};
}

static double blend(step_shares shares, double before, double after)
{
    return (shares.before > 0 ? shares.before * before : 0) +
           (shares.after > 0 ? shares.after * after : 0);
}

static double spacing(const grid *cells, int which, size_t index)
{
    const double *degrees = cells->coordinates[which].values + index;
    const size_t length = cells->shape[coordinate_axis(cells, which)];
    const double before = index > 0 ? fabs(remainder(degrees[0] - degrees[-1], 360)) : 0;
    const double after = index + 1 < length ? fabs(remainder(degrees[1] - degrees[0], 360)) : 0;
    return blend(share_steps(before, after), before, after);
}

static bool is_dimension(const grid *cells, int which)
{
    const int axis = coordinate_axis(cells, which);
    return axis >= 0 && (grid_is_rectilinear(cells) ||
                         strcmp(cells->coordinates[which].name, cells->dimensions[axis]) == 0);
}

cell_areas measure_cells(const grid *cells)
{
    const bool *spans = cells->coordinates[LATITUDE].spans;
    cell_areas areas = {.cells = cells, .basis = AREAS_UNKNOWN};
    if (is_dimension(cells, LATITUDE) || is_dimension(cells, LONGITUDE)) {
        areas.basis = AREAS_FROM_AXES;
    } else if (grid_has_places(cells) && spans[ROWS] && spans[COLUMNS] && cells->shape[ROWS] > 1 &&
               cells->shape[COLUMNS] > 1) {
        areas.basis = AREAS_FROM_NEIGHBOURS;
    }
    for (int which = LATITUDE; which <= LONGITUDE; which++) {
        const size_t length =
            is_dimension(cells, which) ? cells->shape[coordinate_axis(cells, which)] : 0;
        for (size_t i = 1; i < length; i++) {
            /* Less than this is the rounding of float32 coordinates. */
            areas.is_uneven[which] |=
                fabs(spacing(cells, which, i) - spacing(cells, which, 0)) > 1e-4;
        }
    }
    return areas;
}

static double area_from_axes(const cell_areas *areas, size_t row, size_t column)
{
    const grid *cells = areas->cells;
    double area = cells->coordinates[LATITUDE].name
                      ? cos(coordinate_at(cells, LATITUDE, row, column) * RADIANS_PER_DEGREE)
                      : 1;
    for (int which = LATITUDE; which <= LONGITUDE; which++) {
        if (areas->is_uneven[which]) {
            area *= spacing(cells, which, coordinate_axis(cells, which) == ROWS ? row : column);
        }
    }
    return area;
}

typedef struct {
    double x, y, z;
} vector;

static vector on_unit_sphere(const grid *cells, const size_t place[2])
{
    const double latitude =
        coordinate_at(cells, LATITUDE, place[ROWS], place[COLUMNS]) * RADIANS_PER_DEGREE;
    const double longitude =
        coordinate_at(cells, LONGITUDE, place[ROWS], place[COLUMNS]) * RADIANS_PER_DEGREE;
    return (vector){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
}

static vector difference(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double length_of(vector a)
{
    return sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
}

static vector step_along(const grid *cells, int axis, size_t row, size_t column)
{
    size_t place[2] = {row, column};
    const size_t index = place[axis];
    const vector here = on_unit_sphere(cells, place);
    place[axis] = index - (index > 0);
    const vector before = difference(here, on_unit_sphere(cells, place));
    place[axis] = index + (index + 1 < cells->shape[axis]);
    const vector after = difference(on_unit_sphere(cells, place), here);
    const step_shares shares = share_steps(length_of(before), length_of(after));
    return (vector){blend(shares, before.x, after.x), blend(shares, before.y, after.y),
                    blend(shares, before.z, after.z)};
}

/* The parallelogram of the steps along the two axes. */
static double area_from_neighbours(const grid *cells, size_t row, size_t column)
{
    const vector a = step_along(cells, ROWS, row, column);
    const vector b = step_along(cells, COLUMNS, row, column);
    return length_of((vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x});
}

double cell_area(const cell_areas *areas, size_t row, size_t column)
{
    switch (areas->basis) {
    case AREAS_FROM_AXES:
        return area_from_axes(areas, row, column);
    case AREAS_FROM_NEIGHBOURS:
        return area_from_neighbours(areas->cells, row, column);
    default:
        return 1;
    }
}
