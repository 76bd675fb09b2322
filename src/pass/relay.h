/* How ranks share a tile whose days can only be read whole. Each rank has a part of its cells. A
 * step's days go in rounds: every rank reads a slice of them, and sends the others their parts. */
#ifndef SEAHEAT_PASS_RELAY_H
#define SEAHEAT_PASS_RELAY_H

#include "seaheat_ranks.h"
#include "source/source.h"

typedef struct {
    int day;    /* one that no archive has, to make it missing */
    size_t row; /* in the team's ring */
} day_read;

typedef struct {
    const day_read *items; /* in date order */
    size_t count;
} read_list;

/* The first place from `cut` on where cutting the list splits no block, or else `latest`. */
size_t cut_between_blocks(const day_source *source, read_list reads, size_t cut, size_t latest);

typedef struct {
    char *samples;
    size_t row_bytes;
} day_ring;

enum {
    RELAY_ROUNDS = 2 /* under way at once: one is read while the last is sent */
};

typedef struct {
    const day_source *source;
    const seaheat_run_options *run;
    day_ring ring;
    size_t slice_days; /* the usual most; a slice runs on to the end of a block */
    size_t day_bytes;
    char *outbox;
    seaheat_packet *packets;
    bool met_damage; /* on any rank */
    uint64_t bytes_sent;
} relay;

/* For tiles of up to that many cells. */
size_t relay_bytes(const day_source *source, size_t cells, int threads, int ranks);
seaheat_status relay_create(relay *self, const day_source *source, const seaheat_run_options *run,
                            size_t cells, int threads, day_ring ring, arena *memory,
                            seaheat_error *error);

size_t relay_rounds(const relay *self, read_list step);
read_list relay_slice(const relay *self, read_list step, size_t round, int rank);

/* Reads the day at that index of this rank's slice. Thread-safe. */
seaheat_status relay_read(const relay *self, source_reader *reader, const rectangle *tile,
                          size_t round, size_t index, const day_read *read, seaheat_error *error);

/* Collective, once the slice is read. Afterwards the ring has all days of the round. */
seaheat_status relay_send(relay *self, const rectangle *tile, read_list step, size_t round,
                          seaheat_error *error);

#endif
