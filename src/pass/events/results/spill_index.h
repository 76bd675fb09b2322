/* The spilled events of all tiles, whichever rank or run found them, by cell. */
#ifndef SEAHEAT_PASS_EVENTS_RESULTS_SPILL_INDEX_H
#define SEAHEAT_PASS_EVENTS_RESULTS_SPILL_INDEX_H

#include "output/journal.h"
#include "pass/events/results/spill.h"

/* Starts as {0}. */
typedef struct {
    uint32_t *counts;    /* for each cell */
    scratch_file *files; /* for each author */
    size_t file_count;
    struct indexed_chain *chains;
    size_t chain_count;
    arena memory;
} spill_index;

size_t spill_index_bytes(size_t cells, size_t chains);

/* Once every spill is closed. Close the index in any case. */
seaheat_status spill_index_open(spill_index *self, staging *scratch, const grid *cells,
                                entry_list tiles, seaheat_error *error);
void spill_index_close(spill_index *self);

event_source spilled_events(const spill_index *self);

#endif
