/* A view of some cells on a stretch of days: their samples, curves and marks. Like all in this
 * folder, it is compiled for hosts and for devices.
 *
 * Days count from the first that is searched. For cold spells all temperatures are negated, so that
 * what follows need only find heatwaves. */
#ifndef SEAHEAT_KERNEL_EVENTS_BAND_H
#define SEAHEAT_KERNEL_EVENTS_BAND_H

#include "grid/grid.h"
#include "kernel/events/thresholds.h"
#include "kernel/sample_value.h"

/* A strip is the cells of one cell_set, with a bit for each. */
typedef uint64_t cell_set;

enum {
    STRIP_CELLS = 64,
    SLOT_MARK_KINDS = 2, /* defined and classless */
    MARK_KINDS = 3       /* present, hot and inside */
};

/* The days from `first` up to `end`. */
typedef struct {
    int first;
    int end;
} day_span;

typedef struct {
    int16_t slot;
    int16_t year; /* from the period's first; only for its own days */
} day_place;

typedef struct {
    const void *samples;
    const double *means;
    const double *thresholds; /* those in use */
    /* For each strip, the cells that... */
    const cell_set *defined;   /* have a mean and a threshold */
    const cell_set *classless; /* have the two too close together for classes */
    cell_set *present;         /* have a value */
    cell_set *hot;             /* are beyond a defined threshold */
    cell_set *inside;          /* are in an event */
} band_day;

typedef struct {
    const struct detection *job; /* which only the host can read */
    int searched_days;
    day_span period; /* the days that are reported */
    int min_duration;
    int max_gap;
    const day_place *places; /* of all days */
    double sign;             /* -1 for cold spells */
    sample_encoding encoding;
    ice_rules ice;
    double least_slack; /* for rounding, whatever the size of the curves */

    cell_span cells;
    size_t strips;
    day_span batch;  /* the days to account for */
    day_span window; /* with those on either side that bear on them */
    band_day *days;  /* of the window */

    double *curves;
    cell_set *slot_marks;
    cell_set *marks;
    double *spare[2]; /* each with room for every cell */
} band;

INLINE const band_day *band_at(const band *self, int day)
{
    return &self->days[day - self->window.first];
}

INLINE size_t strip_cells(const band *self, size_t strip)
{
    const size_t left = self->cells.count - strip * STRIP_CELLS;
    return left < STRIP_CELLS ? left : (size_t)STRIP_CELLS;
}

INLINE bool has_cell(const cell_set *strips, size_t cell)
{
    return strips[cell / STRIP_CELLS] >> cell % STRIP_CELLS & 1;
}

/* NaN where missing. */
INLINE double band_value(const band *self, const band_day *day, size_t cell)
{
    return sample_value(&self->encoding, day->samples, cell);
}

/* Whether the cell has both a value and a threshold. */
INLINE bool is_judged(const band_day *day, size_t cell)
{
    return has_cell(day->present, cell) && has_cell(day->defined, cell);
}

INLINE bool is_in_period(const band *self, int day)
{
    return day >= self->period.first && day < self->period.end;
}

/* The days of the batch that are reported. Where there are none, `end` may lie before `first`. */
INLINE day_span reported_days(const band *self)
{
    day_span days = self->batch;
    days.first = days.first > self->period.first ? days.first : self->period.first;
    days.end = days.end < self->period.end ? days.end : self->period.end;
    return days;
}

/* The shortest that holds both. */
INLINE day_span joined_spans(day_span a, day_span b)
{
    a.first = a.first < b.first ? a.first : b.first;
    a.end = a.end > b.end ? a.end : b.end;
    return a;
}

#endif
