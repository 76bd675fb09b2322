/* Summing the differences between two fields. */
#ifndef SEAHEAT_JOBS_COMPARE_TALLY_H
#define SEAHEAT_JOBS_COMPARE_TALLY_H

#include "grid/alignment.h"

/* Of one variable on one day. Starts as {0}. Cells are numbered as in the first grid. */
typedef struct {
    uint64_t pairs; /* cells with a value on both sides */
    double squares;
    double largest;
    size_t largest_cell;
    uint64_t missing[2];       /* cells that only this side lacks */
    size_t first_missing_cell; /* of either kind */
} tally;

/* Adds a rectangle of the first grid, and the aligned one of the second. */
void tally_add(tally *sums, const grid *cells, const rectangle *area, const alignment *order,
               const double *first, const double *second);

/* Fills in the numbers of `result` from the tallies of `count` days. */
void tally_days(const tally *tallies, const seaheat_month_day *days, size_t count,
                seaheat_difference *result);

#endif
