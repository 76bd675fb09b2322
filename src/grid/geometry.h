/* The sizes of cells on the sphere, from their places. */
#ifndef SEAHEAT_GRID_GEOMETRY_H
#define SEAHEAT_GRID_GEOMETRY_H

#include "grid/grid.h"

#define KILOMETRES_PER_DEGREE 111.195
#define EARTH_RADIUS_KM 6371.0

/* Whether LATITUDE or LONGITUDE is one of the grid's axes. */
bool is_dimension(const grid *cells, int which);
bool is_curvilinear(const grid *cells);

/* In km. 0 for stations, whose neighbours in a list say nothing. The grid must have places. */
double cell_diagonal(const grid *cells, size_t row, size_t column);

/* Both on the unit sphere. The first is the parallelogram of the steps along the two axes. */
double area_from_neighbours(const grid *cells, size_t row, size_t column);
double polygon_area(const double *latitudes, const double *longitudes, size_t corners);

/* Whether places are absent before that one on an axis of LATITUDE or LONGITUDE, as where a basin
 * was cut from both ends of a global grid. */
bool follows_gap(const grid *cells, int which, size_t index);

/* Whether the last place on an axis of longitudes is beside the first, within half a cell. */
bool ends_meet(const grid *cells);

/* What each place on an axis of LATITUDE or LONGITUDE gives to its cells' areas: from its
 * neighbours, or from its two bounds. The second is false if a cell has no width. */
void estimate_factors(const grid *cells, int which, size_t length, double *factors);
bool measure_factors(const double *bounds, int which, size_t length, double *factors);

/* As measure_factors, with edges midway between the centres, and as far into a gap or beyond an
 * end. */
bool factors_between_midpoints(const grid *cells, int which, double *factors);

#endif
