/* Events end in date order, but are listed by cell. Meanwhile they wait in the scratch folder, in a
 * file for each of the journal's authors, in sorted runs that each hold some events of one band.
 *
 * The runs of a band are chained, so memory does not grow with their number. After a tile's last
 * comes its directory: the number of chains, the chains, and a count for each cell. */
#ifndef SEAHEAT_PASS_EVENTS_RESULTS_SPILL_H
#define SEAHEAT_PASS_EVENTS_RESULTS_SPILL_H

#include <stdatomic.h>

#include "base/arena.h"
#include "output/scratch_file.h"
#include "product/event_writer.h"

/* Where a run's events lie. In the file they are followed by the link to the run before. */
typedef struct {
    uint64_t offset;
    uint64_t count; /* 0: there is no such run */
} run_link;

typedef struct {
    run_link latest;
    uint64_t first_cell; /* of any of its events */
    uint64_t last_cell;
} run_chain;

/* Starts as {0}. */
typedef struct {
    scratch_file file;
    atomic_uint_least64_t bytes;
} spill;

/* Of a team's current tile. */
typedef struct {
    spill *store;
    uint64_t band_count;
    run_chain *chains;
    uint32_t *counts;
} tile_events;

/* One thread's events, all of one band. */
typedef struct {
    tile_events *tile;
    size_t band;
    event *events;
    size_t count;
} event_buffer;

size_t tile_events_bytes(size_t cells, size_t bands);
size_t event_buffer_bytes(void);

short_text spill_name(uint32_t author);
seaheat_status spill_open(spill *self, staging *scratch, uint32_t author, seaheat_error *error);
void spill_close(spill *self);

seaheat_status tile_events_create(tile_events *tile, spill *store, size_t cells, size_t bands,
                                  arena *memory, seaheat_error *error);
seaheat_status event_buffer_create(event_buffer *buffer, tile_events *tile, arena *memory,
                                   seaheat_error *error);

/* One thread at a time adds to a band, and flushes its buffer when it is done with that. `cell`
 * counts within the tile. */
seaheat_status spill_event(event_buffer *buffer, const event *ended, size_t cell,
                           seaheat_error *error);
seaheat_status spill_flush(event_buffer *buffer, seaheat_error *error);

/* Writes the directory of a tile of so many cells, says where, and is ready for the next. */
seaheat_status spill_tile(tile_events *tile, size_t cells, uint64_t *directory,
                          seaheat_error *error);

/* For qsort. */
int by_cell_and_start(const void *left, const void *right);

#endif
