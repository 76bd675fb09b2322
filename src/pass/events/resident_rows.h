/* A band's samples and curves, gathered on the device where a caller's array lies. */
#ifndef SEAHEAT_PASS_EVENTS_RESIDENT_ROWS_H
#define SEAHEAT_PASS_EVENTS_RESIDENT_ROWS_H

#include "pass/events/pass.h"
#include "source/array/checker.h"

/* In rows of the plan's band_cells. */
typedef struct {
    const event_pass *pass;
    workspace *place;
    const int32_t *picks; /* the array's row for each searched day */
    const int32_t *saved_days;
    double *curves[CURVE_COUNT]; /* a row for each slot */
    char *samples;               /* and for each day */
    checker check;
} band_rows;

static inline size_t band_width(const event_pass *pass)
{
    return pass->plan.shape.band_cells;
}

static inline size_t sample_row_bytes(const event_pass *pass)
{
    return band_width(pass) * sample_bytes(pass->search->source->encoding.type);
}

/* On the device. */
size_t band_rows_bytes(const event_pass *pass);

seaheat_status band_rows_create(band_rows *self, const event_pass *pass, workspace *place,
                                seaheat_error *error);
seaheat_status band_rows_gather(band_rows *self, const cell_span *cells, seaheat_error *error);

#endif
