/* --fill-gaps: interpolating each cell across its short gaps, from the days on either side. */
#ifndef SEAHEAT_SOURCE_FILTERS_GAP_FILLER_H
#define SEAHEAT_SOURCE_FILTERS_GAP_FILLER_H

#include "grid/grid.h"
#include "seaheat.h"

typedef struct gap_filler gap_filler;

/* Gives a day as it is stored: doubles, with NaN where missing. */
typedef seaheat_status (*day_reading)(void *context, int day, const rectangle *area, void *values,
                                      seaheat_error *error);

/* For gaps of up to `longest` days, in rectangles of up to that many cells. */
size_t gap_filler_bytes(int longest, size_t cells);

/* NULL when memory runs out. Release it with free(). */
gap_filler *gap_filler_create(int longest, size_t cells, day_reading source, void *context);

/* In date order each day is read once. A jump costs up to 2 * `longest` more. */
seaheat_status read_filled(gap_filler *self, int day, const rectangle *area, double *values,
                           seaheat_error *error);

#endif
