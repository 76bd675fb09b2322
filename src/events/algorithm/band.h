/* A view of some cells on a stretch of days: their samples, curves and marks. Like all in this
 * folder, it is compiled for hosts and for devices.
 *
 * Days count from the job's first. For cold spells all temperatures are negated, so that what
 * follows need only find heatwaves. */
#ifndef SEAHEAT_EVENTS_ALGORITHM_BAND_H
#define SEAHEAT_EVENTS_ALGORITHM_BAND_H

#include "archive/grid.h"
#include "backend/sample_value.h"

/* A strip is the cells of one cell_set, with a bit for each. */
typedef uint64_t cell_set;

enum {
    STRIP_CELLS = 64,
    MARK_KINDS = 3 /* present, hot and inside */
};

/* The days from `first` up to `end`. */
typedef struct {
    int first;
    int end;
} day_span;

typedef struct {
    int16_t slot;
    int16_t year; /* from the job's first */
} day_place;

typedef struct {
    const void *samples;
    const double *means;
    const double *thresholds;
    /* For each strip, the cells that... */
    const cell_set *defined; /* have a mean and a threshold */
    cell_set *present;       /* have a value */
    cell_set *hot;           /* are above a defined threshold */
    cell_set *inside;        /* are in an event */
} band_day;

typedef struct {
    const struct detection *job; /* which only the host can read */
    int period_days;
    int min_duration;
    int max_gap;
    const day_place *places; /* of all days */
    double sign;             /* -1 for cold spells */
    sample_encoding encoding;

    cell_span cells;
    size_t strips;
    day_span batch;  /* the days to account for */
    day_span window; /* with those on either side that bear on them */
    band_day *days;  /* of the window */

    double *curves;
    cell_set *defined;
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

/* Negates a strip's curves for cold spells, and gives its cells that have both. */
INLINE cell_set prepare_curves(const band *self, double *means, double *thresholds, size_t strip)
{
    const size_t first = strip * STRIP_CELLS;
    const size_t end = first + strip_cells(self, strip);
    for (size_t cell = first; self->sign < 0 && cell < end; cell++) {
        means[cell] = -means[cell];
        thresholds[cell] = -thresholds[cell];
    }
    cell_set defined = 0;
    for (size_t cell = end; cell-- > first;) {
        defined = 2 * defined + !(isnan(means[cell]) || isnan(thresholds[cell]));
    }
    return defined;
}

#endif
