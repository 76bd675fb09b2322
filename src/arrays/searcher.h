/* One thread's share of detection on an array. It takes a band of cells through the whole period
 * as one batch. */
#ifndef SEAHEAT_ARRAYS_SEARCHER_H
#define SEAHEAT_ARRAYS_SEARCHER_H

#include "arrays/findings.h"
#include "arrays/site.h"
#include "arrays/source.h"
#include "base/threads.h"

/* A band's events, by cell and then by start. Its array is to be freed. */
typedef struct {
    event *events;
    size_t count;
    size_t first; /* among those of all bands, once they are known */
} event_list;

/* What all threads share. */
typedef struct {
    const array_source *source;
    detection job;
    const double *curves[CURVE_COUNT];
    saved_slots slots;
    const int32_t *picks; /* the array's row for each day */
    const day_place *places;
    const double *quantiles;
    size_t band_cells;
    const instruction_set *isa;
    const device *card; /* NULL for an array on the host */

    const findings *result;
    event_list *lists; /* for each band, or NULL */
    atomic_size_t event_count;
    atomic_bool has_values;
    stage progress; /* in bands */
    atomic_size_t next_band;
} search;

/* What one thread needs in host memory, and of that, what it also needs on the array's device. */
size_t searcher_bytes(const search *work);
size_t searcher_device_bytes(const search *work);

/* A thread_function, with the search as its context. */
seaheat_status search_bands(void *context, int thread, seaheat_error *error);

#endif
