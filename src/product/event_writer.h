/* The table of events on its way to CSV, netCDF or memory. Events are spooled as they are found,
 * for CSV as text already, and in the end all threads of all ranks write their own. */
#ifndef SEAHEAT_PRODUCT_EVENT_WRITER_H
#define SEAHEAT_PRODUCT_EVENT_WRITER_H

#include "output/scratch/spool.h"
#include "product/events.h"

enum {
    PIECE_EVENTS = 4096 /* enough to be written quickly, and few enough to stay in the cache */
};

/* The most in one piece: the usual number, and then the rest of a cell's. */
size_t piece_capacity(const detection *search);

/* What one thread needs to spool events, or to write them. */
size_t event_writer_bytes(const detection *search);

/* Of an event in the spool, roughly. */
size_t spooled_event_bytes(const detection *search);

/* Whether every cell's events make a piece of their own. */
bool spools_by_cell(const detection *search);

/* Takes events that follow each other in the table. `text` is the thread's own. */
seaheat_status spool_events(spool *pieces, uint64_t *chain, const product_table *columns,
                            const event *events, size_t count, csv_rows *text,
                            seaheat_error *error);

/* Both take a gathered spool. The first is collective, and the second fills a sink in memory. */
seaheat_status write_events(const detection *search, const spool *pieces, staging *place,
                            const seaheat_run_options *run, seaheat_error *error);
seaheat_status hand_over_events(const detection *search, const spool *pieces, const sink *place,
                                const seaheat_run_options *run, seaheat_error *error);

#endif
