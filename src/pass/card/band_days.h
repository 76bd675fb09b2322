/* A station's band on consecutive days. A cube that holds just those is read where it lies, and an
 * array's are copied. */
#ifndef SEAHEAT_PASS_CARD_BAND_DAYS_H
#define SEAHEAT_PASS_CARD_BAND_DAYS_H

#include "pass/card/station.h"

typedef struct {
    const station *post;
    size_t count;
    /* These are on the card. */
    const int32_t *picks; /* an array's row for each day */
    void *copies;
} band_days;

/* On the card. */
size_t band_days_bytes(const day_source *source, size_t days, size_t band_cells);

seaheat_status band_days_open(band_days *self, station *post, day_range days, seaheat_error *error);

/* Those of the current band. */
seaheat_status gather_band_days(const band_days *self, day_rows *rows, seaheat_error *error);

#endif
