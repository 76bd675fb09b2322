/* Events that go to memory wait in a list for each tile, until it is known how many there are. The
 * tiles are bands of one row, so their lists follow each other in the order of the cells. */
#ifndef SEAHEAT_PASS_EVENTS_RESULTS_TILE_LISTS_H
#define SEAHEAT_PASS_EVENTS_RESULTS_TILE_LISTS_H

#include "product/array_results.h"
#include "product/events.h"

/* Starts as {0}. */
typedef struct {
    struct tile_list *items;
    size_t count;
} tile_lists;

seaheat_status lists_create(tile_lists *self, size_t tiles, seaheat_error *error);
void lists_free(tile_lists *self);

/* Makes room for a tile's events, which are to be put there by cell and then by start. */
seaheat_status list_open(const tile_lists *self, size_t tile_index, size_t count, event **events,
                         seaheat_error *error);

/* Gives a tile its events, in which only each cell's own are in order. */
seaheat_status list_sorted(const tile_lists *self, size_t tile_index, const rectangle *tile,
                           const event *events, size_t count, seaheat_error *error);

/* Frees each list once it is written. */
seaheat_status lists_write(const tile_lists *self, const grid *cells, const sink *place,
                           const seaheat_run_options *run, seaheat_error *error);

#endif
