#include "archive/cell_area.h"

#include <math.h>

static const double radians_per_degree = M_PI / 180;

/* The indexes on each side, or the index itself at an end. */
typedef struct {
    size_t before;
    size_t after;
} neighbours;

static neighbours neighbours_of(size_t index, size_t length)
{
    return (neighbours){index - (index > 0), index + (index + 1 < length)};
}

static double spacing(const grid *cells, int axis, size_t index)
{
    const int which = coordinate_axis(cells, LATITUDE) == axis ? LATITUDE : LONGITUDE;
    const double *degrees = cells->coordinates[which].values;
    const neighbours near = neighbours_of(index, cells->shape[axis]);
    const double span = fabs(remainder(degrees[near.after] - degrees[index], 360)) +
                        fabs(remainder(degrees[index] - degrees[near.before], 360));
    return near.after == near.before ? 1 : span / (double)(near.after - near.before);
}

cell_areas measure_cells(const grid *cells)
{
    cell_areas areas = {cells, {true, true}};
    for (int axis = ROWS; axis <= COLUMNS && grid_is_rectilinear(cells); axis++) {
        for (size_t i = 1; i < cells->shape[axis]; i++) {
            /* Less than this is the rounding of float32 coordinates. */
            areas.is_even[axis] &= fabs(spacing(cells, axis, i) - spacing(cells, axis, 0)) < 1e-4;
        }
    }
    return areas;
}

static void unit_vector(const grid *cells, size_t row, size_t column, double vector[3])
{
    const double latitude = coordinate_at(cells, LATITUDE, row, column) * radians_per_degree;
    const double longitude = coordinate_at(cells, LONGITUDE, row, column) * radians_per_degree;
    vector[0] = cos(latitude) * cos(longitude);
    vector[1] = cos(latitude) * sin(longitude);
    vector[2] = sin(latitude);
}

/* The parallelogram of the steps along the two axes. */
static double curvilinear_area(const grid *cells, size_t row, size_t column)
{
    const neighbours rows = neighbours_of(row, cells->shape[ROWS]);
    const neighbours columns = neighbours_of(column, cells->shape[COLUMNS]);
    double ends[4][3];
    unit_vector(cells, rows.before, column, ends[0]);
    unit_vector(cells, rows.after, column, ends[1]);
    unit_vector(cells, row, columns.before, ends[2]);
    unit_vector(cells, row, columns.after, ends[3]);
    double square = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        square += pow((ends[1][i] - ends[0][i]) * (ends[3][j] - ends[2][j]) -
                          (ends[1][j] - ends[0][j]) * (ends[3][i] - ends[2][i]),
                      2);
    }
    return sqrt(square) / (double)((rows.after - rows.before) * (columns.after - columns.before));
}

double cell_area(const cell_areas *areas, size_t row, size_t column)
{
    const grid *cells = areas->cells;
    if (grid_is_rectilinear(cells)) {
        return cos(coordinate_at(cells, LATITUDE, row, column) * radians_per_degree) *
               (areas->is_even[ROWS] ? 1 : spacing(cells, ROWS, row)) *
               (areas->is_even[COLUMNS] ? 1 : spacing(cells, COLUMNS, column));
    }
    const bool *spans = cells->coordinates[LATITUDE].spans;
    const bool is_curvilinear = grid_has_places(cells) && spans[ROWS] && spans[COLUMNS] &&
                                cells->shape[ROWS] > 1 && cells->shape[COLUMNS] > 1;
    return is_curvilinear ? curvilinear_area(cells, row, column) : 1;
}
