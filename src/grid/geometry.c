#include "grid/geometry.h"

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

bool is_dimension(const grid *cells, int which)
{
    const int axis = coordinate_axis(cells, which);
    return axis >= 0 && (grid_is_rectilinear(cells) ||
                         strcmp(cells->coordinates[which].name, cells->dimensions[axis]) == 0);
}

static bool has_axes(const grid *cells)
{
    return is_dimension(cells, LATITUDE) || is_dimension(cells, LONGITUDE);
}

bool is_curvilinear(const grid *cells)
{
    const bool *spans = cells->coordinates[LATITUDE].spans;
    return grid_has_places(cells) && spans[ROWS] && spans[COLUMNS];
}

/* ---- On the sphere ------------------------------------------------------------------------- */

typedef struct {
    double x, y, z;
} vector;

static vector on_unit_sphere(double latitude, double longitude)
{
    const double north = latitude * RADIANS_PER_DEGREE;
    const double east = longitude * RADIANS_PER_DEGREE;
    return (vector){cos(north) * cos(east), cos(north) * sin(east), sin(north)};
}

static vector centre_of(const grid *cells, const size_t place[2])
{
    return on_unit_sphere(coordinate_at(cells, LATITUDE, place[ROWS], place[COLUMNS]),
                          coordinate_at(cells, LONGITUDE, place[ROWS], place[COLUMNS]));
}

static vector difference(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double length_of(vector a)
{
    return sqrt(dot(a, a));
}

static vector step_along(const grid *cells, int axis, size_t row, size_t column)
{
    size_t place[2] = {row, column};
    const size_t index = place[axis];
    const vector here = centre_of(cells, place);
    place[axis] = index - (index > 0);
    const vector before = difference(here, centre_of(cells, place));
    place[axis] = index + (index + 1 < cells->shape[axis]);
    const vector after = difference(centre_of(cells, place), here);
    const step_shares shares = share_steps(length_of(before), length_of(after));
    return (vector){blend(shares, before.x, after.x), blend(shares, before.y, after.y),
                    blend(shares, before.z, after.z)};
}

double area_from_neighbours(const grid *cells, size_t row, size_t column)
{
    return length_of(
        cross(step_along(cells, ROWS, row, column), step_along(cells, COLUMNS, row, column)));
}

double cell_diagonal(const grid *cells, size_t row, size_t column)
{
    if (!has_axes(cells) && !is_curvilinear(cells)) {
        return 0;
    }
    return KILOMETRES_PER_DEGREE / RADIANS_PER_DEGREE *
           hypot(length_of(step_along(cells, ROWS, row, column)),
                 length_of(step_along(cells, COLUMNS, row, column)));
}

/* A fan of spherical triangles. Spare corners repeat the last, or are missing, and add nothing. */
double polygon_area(const double *latitudes, const double *longitudes, size_t corners)
{
    const vector a = on_unit_sphere(latitudes[0], longitudes[0]);
    double area = 0;
    for (size_t i = 2; i < corners; i++) {
        const vector b = on_unit_sphere(latitudes[i - 1], longitudes[i - 1]);
        const vector c = on_unit_sphere(latitudes[i], longitudes[i]);
        const double part = 2 * atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
        area += isnan(part) ? 0 : part;
    }
    return fabs(area);
}

/* ---- Along an axis ------------------------------------------------------------------------- */

/* In degrees, from the place before. NaN past either end, where an index below 0 wraps to. */
static double step_to(const grid *cells, int which, size_t index)
{
    const coordinate *axis = &cells->coordinates[which];
    const bool is_within = index > 0 && index < coordinate_size(cells, axis);
    return is_within ? remainder(axis->values[index] - axis->values[index - 1], 360) : NAN;
}

bool follows_gap(const grid *cells, int which, size_t index)
{
    const double before = fabs(step_to(cells, which, index - 1));
    const double after = fabs(step_to(cells, which, index + 1));
    /* One absent place doubles a step. But the last of a stretched grid may be as long. */
    const double jump = isnan(before + after) ? 3 : 1.75;
    return fabs(step_to(cells, which, index)) > jump * fmax(before, after);
}

typedef struct {
    double before;
    double after;
} axis_steps;

/* Those to a place's neighbours. Where it lacks one, the nearest step stands in; 0 without any. */
static axis_steps steps_around(const grid *cells, int which, size_t index)
{
    const double before = follows_gap(cells, which, index) ? NAN : step_to(cells, which, index);
    const double after =
        follows_gap(cells, which, index + 1) ? NAN : step_to(cells, which, index + 1);
    if (isnan(before) && isnan(after)) {
        const double beyond = step_to(cells, which, index == 0 ? 2 : index - 1);
        return isnan(beyond) ? (axis_steps){0} : (axis_steps){beyond, beyond};
    }
    return (axis_steps){isnan(before) ? after : before, isnan(after) ? before : after};
}

static double spacing(const grid *cells, int which, size_t index)
{
    const axis_steps own = steps_around(cells, which, index);
    return (fabs(own.before) + fabs(own.after)) / 2;
}

bool ends_meet(const grid *cells)
{
    const double *centres = cells->coordinates[LONGITUDE].values;
    const size_t last = coordinate_size(cells, &cells->coordinates[LONGITUDE]) - 1;
    const double step =
        (steps_around(cells, LONGITUDE, 0).before + steps_around(cells, LONGITUDE, last).after) / 2;
    return fabs(remainder(centres[0] - centres[last] - step, 360)) < fabs(step) / 2;
}

void estimate_factors(const grid *cells, int which, size_t length, double *factors)
{
    bool is_uneven = false;
    for (size_t i = 1; i < length; i++) {
        /* Less than this is the rounding of float32 coordinates. */
        is_uneven |= fabs(spacing(cells, which, i) - spacing(cells, which, 0)) > 1e-4;
    }
    for (size_t i = 0; i < length; i++) {
        factors[i] = is_uneven ? spacing(cells, which, i) : 1;
        if (which == LATITUDE) {
            factors[i] *= cos(cells->coordinates[LATITUDE].values[i] * RADIANS_PER_DEGREE);
        }
    }
}

static double sine_of(double latitude)
{
    return sin((fabs(latitude) > 90 ? copysign(90, latitude) : latitude) * RADIANS_PER_DEGREE);
}

bool measure_factors(const double *bounds, int which, size_t length, double *factors)
{
    bool have_widths = true;
    for (size_t i = 0; i < length; i++, bounds += 2) {
        factors[i] = fabs(which == LATITUDE ? sine_of(bounds[1]) - sine_of(bounds[0])
                                            : remainder(bounds[1] - bounds[0], 360));
        have_widths = have_widths && factors[i] > 0;
    }
    return have_widths;
}

bool factors_between_midpoints(const grid *cells, int which, double *factors)
{
    const double *centres = cells->coordinates[which].values;
    bool have_widths = true;
    for (size_t i = 0; have_widths && i < cells->shape[coordinate_axis(cells, which)]; i++) {
        const axis_steps own = steps_around(cells, which, i);
        const double edges[2] = {centres[i] - own.before / 2, centres[i] + own.after / 2};
        have_widths = measure_factors(edges, which, 1, &factors[i]);
    }
    return have_widths;
}
