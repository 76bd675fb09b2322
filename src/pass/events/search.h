/* Detection on an array, as its threads share it. Each takes a band of cells at a time through all
 * searched days, where the array lies. */
#ifndef SEAHEAT_PASS_EVENTS_SEARCH_H
#define SEAHEAT_PASS_EVENTS_SEARCH_H

#include "base/threads.h"
#include "pass/events/annual.h"
#include "product/array_results.h"
#include "product/daily.h"
#include "source/array/checker.h"

/* A band's events, by cell and then by start. Its array is to be freed. */
typedef struct {
    event *events;
    size_t count;
    size_t first; /* among those of all bands, once they are known */
} event_list;

typedef struct {
    const array_source *source;
    detection job;
    int parts;
    const double *curves[CURVE_COUNT];
    saved_slots slots;
    const int32_t *picks; /* the array's row for each searched day */
    checking checks;
    const day_place *places;
    const double *quantiles;
    size_t band_cells;
    const instruction_set *isa;
    const device *card; /* NULL for an array on the host */

    const findings *result;
    event_list *lists; /* for each band, or NULL */
    atomic_size_t event_count;
    atomic_bool has_values;
    day_span *reaches; /* for each band: the period's days, and those of its events */
    stage progress;    /* in bands */
    atomic_size_t next_band;
} search;

/* Gives the next band to a thread, unless none is left or the job is stopping. */
bool take_band(search *work, cell_span *cells);

/* Where a band notes its reach. */
day_span *band_reach(const search *work, const cell_span *cells);

/* Makes the list of that band, with room for its events. */
seaheat_status open_list(const search *work, const cell_span *cells, size_t count, event **events,
                         seaheat_error *error);

/* A band's input at a site, in rows of band_cells. */
typedef struct {
    const int32_t *picks;
    const int32_t *saved_days;
    double *curves[CURVE_COUNT]; /* a row for each slot */
    char *samples;               /* and for each day */
    checker check;
} band_rows;

size_t sample_row_bytes(const search *work);
size_t band_rows_bytes(const search *work);
seaheat_status band_rows_create(band_rows *self, search *work, site *place, seaheat_error *error);
seaheat_status band_rows_gather(band_rows *self, const search *work, const site *place,
                                const cell_span *cells, seaheat_error *error);

#endif
