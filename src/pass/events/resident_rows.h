/* A band's samples and curves, as detection needs them on a card. */
#ifndef SEAHEAT_PASS_EVENTS_RESIDENT_ROWS_H
#define SEAHEAT_PASS_EVENTS_RESIDENT_ROWS_H

#include "pass/baselines/on_card.h"
#include "pass/card/band_days.h"
#include "pass/curves/reducer.h"
#include "pass/events/pass.h"

typedef struct {
    const event_pass *pass;
    station *post;
    band_days days;
    card_maker record_maker;    /* in place of all that follows, for curves of whole records */
    reducer maker;              /* of curves that are made on the way */
    array_reader *curve_reader; /* of those in a file */

    /* These are on the card. */
    const int32_t *saved_days;
    double *curves[CURVE_COUNT]; /* a row for each slot */
    double *slopes;              /* or NULL */
} band_rows;

/* On the card. */
size_t band_rows_bytes(const event_pass *pass, size_t cells);

/* Close them in any case. */
seaheat_status band_rows_open(band_rows *self, const event_pass *pass, station *post,
                              seaheat_error *error);
void band_rows_close(band_rows *self);

/* Gives the view those of the station's band, whose sea cells have these places in its span. Saves
 * the curves too, where that is asked for. */
seaheat_status band_rows_gather(const band_rows *self, const size_t *places, band *view,
                                seaheat_error *error);

#endif
