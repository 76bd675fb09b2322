/* How ranks share a tile whose days can only be read whole. Each rank has a part of its cells. A
 * step's days go in rounds: every rank reads a slice of them, and sends the others their parts. */
#ifndef SEAHEAT_PASS_RELAY_H
#define SEAHEAT_PASS_RELAY_H

#include "pass/ring.h"
#include "seaheat_ranks.h"

enum {
    RELAY_ROUNDS = 2 /* under way at once: one is read while the last is sent */
};

typedef struct {
    const seaheat_run_options *run;
    day_ring ring;
    size_t slice_days; /* the usual most; a slice runs on to the end of a block */
    size_t day_bytes;
    char *outbox;
    char *inbox;    /* for a cube, whose rows cannot be received in place */
    size_t *starts; /* in a day of the tile, where the bytes of each rank begin, and the end */
    seaheat_packet *packets;
    bool met_damage; /* on any rank */
    uint64_t bytes_sent;
} relay;

/* Both are for tiles of up to that many cells. `inbox_row` is the bytes of a cube's row, or 0. */
size_t relay_bytes(const day_source *source, size_t cells, size_t inbox_row, int threads);
seaheat_status relay_create(relay *self, day_ring ring, size_t cells, int threads, arena *memory,
                            seaheat_error *error);

/* Gives this rank's part of the next tile. */
rectangle relay_turn_to(relay *self, const rectangle *tile);

size_t relay_rounds(const relay *self, read_list step);
read_list relay_slice(const relay *self, read_list step, size_t round, int rank);

/* Reads the day at that index of this rank's slice. Thread-safe. */
seaheat_status relay_read(const relay *self, source_reader *reader, const rectangle *tile,
                          size_t round, size_t index, const day_read *read, seaheat_error *error);

/* Collective, once the slice is read. Afterwards the ring has all days of the round. */
seaheat_status relay_send(relay *self, read_list step, size_t round, seaheat_error *error);

#endif
