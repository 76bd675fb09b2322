/* What the kernels of the further baselines are told of the calendar. Days count from the record's
 * first, and may lie outside it. Slots are those of the calendar's longest year. */
#ifndef SEAHEAT_KERNEL_BASELINES_TABLES_H
#define SEAHEAT_KERNEL_BASELINES_TABLES_H

#include "kernel/record.h"
#include "kernel/slab.h"

/* No record has it, or a day within a year of it. */
#define NO_DAY (INT32_MIN / 2)

/* The days that one set of curves is made of: the windows of some years, as far as they are allowed
 * and not left out. */
typedef struct {
    int first_year; /* from the first of all sets */
    day_span allowed;
    day_span left_out;
} baseline_days;

INLINE bool is_in_span(day_span span, int day)
{
    return day >= span.first && day < span.end;
}

INLINE bool takes_day(const baseline_days *self, int day)
{
    return is_in_span(self->allowed, day) && !is_in_span(self->left_out, day);
}

typedef struct {
    int numbers[MOST_POOLS];       /* 0, 1, 2... */
    int first_columns[MOST_POOLS]; /* of each one's pool; -1 where it has none */
    int32_t circled[MOST_POOLS];   /* its place among those that are smoothed */
    int32_t written[MOST_POOLS];   /* a list of those */
    bool is_written[MOST_POOLS];
} slot_facts;

#endif
