/* The bounds of cells. Their centres are in a file's grid: see open_file.h. */
#ifndef SEAHEAT_CF_COORDINATES_H
#define SEAHEAT_CF_COORDINATES_H

#include "cf/open_file.h"

/* Those of the LATITUDE or LONGITUDE, if that has one dimension; otherwise NULL. Their second
 * dimension counts a cell's bounds. */
const variable *find_bounds(const open_file *file, int which);

/* Of `count` cells from `first` on, in degrees, until the file is closed. */
seaheat_status read_bounds(open_file *file, int which, size_t first, size_t count,
                           const double **bounds, seaheat_error *error);

#endif
