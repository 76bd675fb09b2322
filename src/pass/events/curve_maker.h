/* Making a band's curves from its cube, on the way to its events. */
#ifndef SEAHEAT_PASS_EVENTS_CURVE_MAKER_H
#define SEAHEAT_PASS_EVENTS_CURVE_MAKER_H

#include "pass/baselines/on_host.h"
#include "pass/events/sea_band.h"

/* One thread's. Starts as {0}. */
typedef struct {
    engine_worker *backend;
    size_t *row_starts; /* as in a slab */
    size_t block_bytes; /* of the cube that they are for */
    void *kept;
    host_maker of_records; /* in place of all those, where the curves need whole records */
} curve_maker;

/* A processor takes one, which stays in its cache, and a device as many as there are. */
size_t strips_made_at_once(const event_pass *pass, size_t band_cells);

/* 0 where the curves are saved ones. */
size_t curve_maker_bytes(const event_pass *pass, size_t band_cells);

/* On its thread. Close it in any case. */
seaheat_status curve_maker_open(curve_maker *self, const event_pass *pass, int thread,
                                arena *memory, seaheat_error *error);
void curve_maker_close(curve_maker *self);

/* For the strips that the band holds from that one on. Also writes them, if they are to be saved.
 */
seaheat_status make_curves(curve_maker *self, const sea_band *cells, size_t strip,
                           const stage *progress, seaheat_error *error);

#endif
