/* Writing the table of events, as CSV or netCDF. */
#ifndef SEAHEAT_PRODUCT_EVENT_WRITER_H
#define SEAHEAT_PRODUCT_EVENT_WRITER_H

#include "product/events.h"

typedef struct {
    const uint32_t *counts; /* of each cell */
    /* Gives the events of the cells from `first` up to `end`, by cell and then by start. On any
     * thread. */
    seaheat_status (*fetch)(const void *context, size_t first, size_t end, event *events,
                            seaheat_error *error);
    const void *context;
} event_source;

/* The memory that one thread needs. */
size_t event_writer_bytes(const detection *search);

seaheat_status write_events(const detection *search, staging *place, const event_source *source,
                            const seaheat_run_options *run, seaheat_error *error);

#endif
