/* What each cell of an array holds besides ordinary values, on a host or a device. */
#ifndef SEAHEAT_KERNEL_VALUES_AUDIT_H
#define SEAHEAT_KERNEL_VALUES_AUDIT_H

#include "kernel/sample_value.h"
#include "kernel/values/gathering.h"

typedef struct {
    double odd_values[2]; /* of its first odd sample, and of the last that differs, if any does */
    int32_t odd_count;
    bool has_third_odd_value;
    bool has_zero;
    bool has_other; /* a value that is neither zero nor odd */
} cell_audit;

/* Of the rows that `samples` picks, none of which is filler. Nothing is copied, and its alarm is
 * raised for a cell that is all zero. */
typedef struct {
    gathering samples;
    double zero;  /* Celsius, in the values' scale */
    double slack; /* how far from it a value still counts as that */
    cell_audit *cells;
} auditing;

INLINE bool is_all_zero(const cell_audit *cell)
{
    return cell->has_zero && !cell->has_other;
}

/* `value` is what the sample stands for. */
INLINE bool is_odd_value(const sample_limits *limits, const void *sample, double value)
{
    const double stored = sample_at(limits->declared.type, sample, 0);
    return !isnan(value) && (stored < limits->low || stored > limits->high);
}

/* Given branches, Clang 15 picks the member to store by its address, which takes scratch on gfx906.
 */
INLINE void count_odd_value(cell_audit *cell, double value)
{
    const bool is_first = cell->odd_count++ == 0;
    const double first = is_first ? value : cell->odd_values[0];
    const double last = is_first ? value : cell->odd_values[1];
    const bool is_new = value != first && value != last;
    cell->has_third_odd_value |= is_new && first != last;
    cell->odd_values[0] = first;
    cell->odd_values[1] = is_new ? value : last;
}

/* A cell's rows may come in several parts, in order. */
INLINE void audit_rows(const auditing *order, size_t first_row, size_t end_row, size_t cell)
{
    const gathering *samples = &order->samples;
    cell_audit found = {{0, 0}, 0, false, false, false};
    if (first_row > 0) {
        found = order->cells[cell];
    }
    for (size_t row = first_row; row < end_row; row++) {
        const void *sample = place_of(samples, samples->width, samples->picks[row], cell);
        const double value = sample_value(&samples->limits.declared, sample, 0);
        if (is_odd_value(&samples->limits, sample, value)) {
            count_odd_value(&found, value);
        } else {
            found.has_zero |= fabs(value - order->zero) <= order->slack;
            found.has_other |= fabs(value - order->zero) > order->slack;
        }
    }
    order->cells[cell] = found;
    raise_alarm_if(samples, end_row == samples->rows && is_all_zero(&found));
}

#endif
