/* How far a cell is from a place. The grid must have places. */
#ifndef SEAHEAT_ARCHIVE_POINT_H
#define SEAHEAT_ARCHIVE_POINT_H

#include "archive/grid.h"
#include "seaheat.h"

/* In degrees. */
double arc_to_cell(double longitude, double latitude, const grid *cells, size_t row, size_t column);

/* Names the cell that --point took, with a warning if it is far. */
void tell_nearest(const seaheat_run_options *run, const grid *cells, size_t row, size_t column,
                  double arc);

#endif
