/* Loading a band on the host. */
#ifndef SEAHEAT_PASS_EVENTS_BAND_H
#define SEAHEAT_PASS_EVENTS_BAND_H

#include "backend/cpu/isa.h"
#include "kernel/events/band.h"
#include "pass/events/curves.h"

/* The place of each searched day. NULL when memory runs out. */
const day_place *list_places(const detection *job, arena *memory);

/* How many days on either side of a batch bear on it. */
static inline int margin_days(const seaheat_detect_options *rules)
{
    return rules->min_duration + rules->max_gap;
}

static inline day_span period_span(const detection *job)
{
    return (day_span){job->first_day - job->searched.first,
                      job->last_day - job->searched.first + 1};
}

/* Without memory, cells or days. */
band empty_band(const detection *job, const day_place *places);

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
                         const sample_ring *ring, const curve_supply *supply,
                         const instruction_set *isa, seaheat_error *error);

#endif
