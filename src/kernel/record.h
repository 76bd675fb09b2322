/* The samples of some cells on consecutive days, on a host or a device. */
#ifndef SEAHEAT_KERNEL_RECORD_H
#define SEAHEAT_KERNEL_RECORD_H

#include "kernel/sample_value.h"

enum {
    BLOCK_DAYS = 16 /* whose samples lie together */
};

/* The days from `first` up to `end`. */
typedef struct {
    int first;
    int end;
} day_span;

typedef struct {
    const char *samples;
    size_t row_bytes;   /* from a day to the next in its block */
    size_t block_bytes; /* from a block to the next */
} day_rows;

INLINE const char *day_row(const day_rows *self, int day)
{
    return self->samples + (size_t)day / BLOCK_DAYS * self->block_bytes +
           (size_t)day % BLOCK_DAYS * self->row_bytes;
}

/* What a slope is multiplied by: a day's distance from the middle of the baseline, in years. */
typedef struct {
    double middle;
    double year_days;
} trend_clock;

INLINE double trend_time(trend_clock clock, int day)
{
    return (day - clock.middle) / clock.year_days;
}

typedef struct {
    day_rows rows;
    int days;
    size_t cells;
    sample_encoding encoding;
} cell_record;

INLINE bool has_day(const cell_record *self, int day)
{
    return day >= 0 && day < self->days;
}

#endif
