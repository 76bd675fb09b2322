/* Writing the table of events, as CSV or netCDF. */
#ifndef SEAHEAT_PRODUCT_EVENT_WRITER_H
#define SEAHEAT_PRODUCT_EVENT_WRITER_H

#include "product/detection.h"

#define CELL_LONG_NAME "number of the cell, in C order from 0"

/* Those of the table, after the cell and its coordinates. */
enum {
    EVENT_COLUMNS = 24
};

const statistic *event_column(size_t column);
double column_value(const event *row, size_t column);

typedef struct {
    const uint32_t *counts; /* of each cell */
    /* Gives the events of the cells from `first` up to `end`, by cell and then by start. On any
     * thread. */
    seaheat_status (*fetch)(const void *context, size_t first, size_t end, event *events,
                            seaheat_error *error);
    const void *context;
} event_source;

/* The most events that one cell can have. */
size_t most_cell_events(const detection *job);

/* The memory that one thread needs, and about what one event takes in the file. */
size_t event_writer_bytes(const detection *job);
size_t stored_event_bytes(const detection *job);

seaheat_status write_events(const detection *job, staging *place, const event_source *source,
                            const seaheat_run_options *run, seaheat_error *error);

#endif
