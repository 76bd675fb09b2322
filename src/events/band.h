/* One thread's view of some cells on a stretch of days: their samples, curves and marks.
 *
 * Days count from the job's first. For cold spells all temperatures are negated, so that what
 * follows need only find heatwaves. */
#ifndef SEAHEAT_EVENTS_BAND_H
#define SEAHEAT_EVENTS_BAND_H

#include "events/curves.h"

/* A strip is the cells of one cell_set, with a bit for each. */
typedef uint64_t cell_set;

enum {
    STRIP_CELLS = 64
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
    const detection *job;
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

/* The place of each of the job's days. NULL when memory runs out. */
const day_place *list_places(const detection *job, arena *memory);

/* How many days on either side of a batch bear on it. */
static inline int margin_days(const seaheat_detect_options *rules)
{
    return rules->min_duration + rules->max_gap;
}

/* For up to that many cells, a multiple of STRIP_CELLS, and days in a window. */
size_t band_bytes(size_t cells, size_t days);
seaheat_status band_create(band *self, const detection *job, const day_place *places, size_t cells,
                           size_t days, arena *memory, seaheat_error *error);

/* A team's samples: day d is in row d % rows. */
typedef struct {
    char *samples;
    size_t rows;
    size_t row_bytes;
    size_t first_cell; /* of the tile, with which the rows begin */
} sample_ring;

/* Gives one of a slot's curves for the band's cells, and may use its first spare row. */
typedef struct {
    seaheat_status (*read)(const void *context, const band *view, int which, int slot_index,
                           double *values, seaheat_error *error);
    const void *context;
} curve_supply;

/* Turns to a batch, and reads its curves: each slot once, however many years the batch spans. */
seaheat_status band_load(band *self, const cell_span *cells, day_span batch,
                         const sample_ring *ring, const curve_supply *curves, seaheat_error *error);

static inline const band_day *band_at(const band *self, int day)
{
    return &self->days[day - self->window.first];
}

static inline bool has_cell(const cell_set *strips, size_t cell)
{
    return strips[cell / STRIP_CELLS] >> cell % STRIP_CELLS & 1;
}

/* NaN where missing. */
static inline double band_value(const band *self, const band_day *day, size_t cell)
{
    return sample_value(&self->encoding, day->samples, cell);
}

/* From 1 (moderate) to CLASS_COUNT, or 0 for a day that has none. */
static inline int day_class(double value, double mean, double threshold)
{
    const double unit = threshold - mean;
    const double size = fabs(threshold) > fabs(mean) ? fabs(threshold) : fabs(mean);
    const double level = 1 + (value - threshold) / unit;
    return (unit > 1e-6 * size) * ((level >= 1) + (level >= 2) + (level >= 3) + (level >= 4));
}

#endif
