/* Events end in date order, but are listed by cell. Meanwhile they wait in the scratch folder, in
 * sorted runs that each hold some events of one band. */
#ifndef SEAHEAT_EVENTS_SPILL_H
#define SEAHEAT_EVENTS_SPILL_H

#include <stdatomic.h>

#include "output/event_writer.h"
#include "output/scratch_file.h"

/* Starts as {0}. The runs of a band are chained in the file, so memory does not grow with their
 * number. */
typedef struct {
    scratch_file file;
    atomic_uint_least64_t bytes;
    uint32_t *counts; /* for each cell */
    struct run_chain *chains;
    size_t chain_count;
    arena memory;
} spill;

/* One thread's events, all of one band. */
typedef struct {
    spill *store;
    size_t chain;
    event *events;
    size_t count;
} event_buffer;

/* The memory that a spill takes, and a buffer. */
size_t spill_bytes(size_t cells, size_t chains);
size_t event_buffer_bytes(void);

/* With a chain for every band of every tile. */
seaheat_status spill_open(spill *self, staging *scratch, size_t cells, size_t chains,
                          seaheat_error *error);
void spill_close(spill *self);

seaheat_status event_buffer_create(event_buffer *buffer, spill *store, arena *memory,
                                   seaheat_error *error);

/* One thread at a time adds to a chain, and flushes its buffer when it is done with that. */
seaheat_status spill_event(event_buffer *buffer, const event *ended, seaheat_error *error);
seaheat_status spill_flush(event_buffer *buffer, seaheat_error *error);

/* Once all are flushed. */
event_source spilled_events(const spill *self);

#endif
