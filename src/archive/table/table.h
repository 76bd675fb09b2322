/* One dated series from a CSV, as people and spreadsheets save them. The rest of this folder is
 * private to it. */
#ifndef SEAHEAT_ARCHIVE_TABLE_TABLE_H
#define SEAHEAT_ARCHIVE_TABLE_TABLE_H

#include "base/arena.h"
#include "base/calendar.h"

typedef struct {
    const char *name;
    const char *units; /* NULL where none are given */
    const char *description;
    uint64_t bytes;
    double latitude; /* both NaN where not given */
    double longitude;
    calendar_kind calendar;

    size_t count;      /* of rows, in the file's order; at least 1 */
    int64_t *instants; /* see time_units.h */
    double *values;    /* NaN where missing */
    size_t *lines;     /* from 1 */
} table_series;

/* Of the options, it takes `variable` and `date_order`. */
seaheat_status table_read(const char *path, const seaheat_input_options *input,
                          const seaheat_run_options *run, arena *memory, table_series *series,
                          seaheat_error *error);

#endif
