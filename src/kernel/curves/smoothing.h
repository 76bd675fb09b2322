/* The arithmetic of the leap day and of moving averages, for hosts and devices alike. */
#ifndef SEAHEAT_KERNEL_CURVES_SMOOTHING_H
#define SEAHEAT_KERNEL_CURVES_SMOOTHING_H

#include <math.h>
#include <stddef.h>

#include "kernel/reals.h"

/* Devices do not hand a NaN's bits on, so a missing result is set, not computed. */
INLINE double average_of(double before, double after)
{
    return isnan(before) || isnan(after) ? NAN : (before + after) / 2;
}

/* A neighbour counts only if the opposite one does, or a slope would bias the slots by a gap. */
INLINE double average_of_pairs(const double *const *rows, int width, size_t cell)
{
    const double centre = rows[width / 2][cell];
    double sum = 0;
    int count = 0;
    for (int row = 0; row < width; row++) {
        const double value = rows[row][cell];
        if (!isnan(value) && !isnan(rows[width - 1 - row][cell])) {
            sum += value - centre;
            count++;
        }
    }
    return centre + sum / count;
}

/* Departures from the centre are averaged, not values, so that a constant comes back exactly. */
INLINE double moving_average(const double *const *rows, int width, size_t cell)
{
    const double centre = rows[width / 2][cell];
    if (width == 1 || isnan(centre)) {
        return centre;
    }
    double sum = 0;
    for (int row = 0; row < width; row++) {
        sum += rows[row][cell] - centre;
    }
    return isnan(sum) ? average_of_pairs(rows, width, cell) : centre + sum / width;
}

/* Row i of the result is the moving average of the `width` rows from rows[firsts[i]] on, each
 * `offset` values later. */
typedef struct {
    const double *const *rows;
    const int32_t *firsts;
    int count;
    int width;
    size_t cells;
    double *to;
    size_t to_stride;
    size_t offset;
} smoothing;

INLINE void smooth_value(const smoothing *order, int row, size_t cell)
{
    order->to[(size_t)row * order->to_stride + cell] =
        moving_average(order->rows + order->firsts[row], order->width, order->offset + cell);
}

#endif
