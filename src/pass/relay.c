#include "pass/relay.h"

#include "base/numbers.h"
#include "base/ranks.h"

enum {
    LEAST_SLICE_DAYS = 16, /* so that ranks seldom wait for each other */
    DAYS_PER_THREAD = 2
};

static size_t block_days(const day_source *source)
{
    return source->facts->storage.block_days;
}

static size_t value_bytes(const day_source *source)
{
    return sample_bytes(source->facts->encoding.type);
}

static size_t slice_days(const day_source *source, int threads)
{
    /* Filling gaps reads past both ends of each thread's days. */
    const size_t for_gaps = 8 * (size_t)source->facts->input->fill_gaps;
    const size_t each = size_max(size_max(block_days(source), for_gaps), DAYS_PER_THREAD);
    return size_max(each * (size_t)threads, LEAST_SLICE_DAYS);
}

static size_t slice_capacity(const day_source *source, size_t usual_days)
{
    return usual_days + block_days(source) - 1;
}

size_t relay_bytes(const day_source *source, size_t cells, size_t inbox_row, int threads)
{
    const size_t each_rank = inbox_row + 2 * sizeof(seaheat_packet);
    return slice_capacity(source, slice_days(source, threads)) *
           (RELAY_ROUNDS * cells * value_bytes(source) +
            (size_t)rank_count(source->run) * each_rank);
}

seaheat_status relay_create(relay *self, day_ring ring, size_t cells, int threads, arena *memory,
                            seaheat_error *error)
{
    const day_source *source = ring.source;
    *self = (relay){source->run, ring, slice_days(source, threads),
                    .day_bytes = cells * value_bytes(source)};
    const size_t days = slice_capacity(source, self->slice_days);
    const size_t ranks = (size_t)rank_count(self->run);
    if (ring.is_cube) {
        TRY(ALLOCATED(self->inbox = arena_pages(memory, ranks * days * ring.row_bytes), error));
    }
    TRY(ALLOCATE(memory, self->starts, ranks + 1, error));
    TRY(ALLOCATE(memory, self->packets, 2 * days * ranks, error));
    return ALLOCATED(self->outbox = arena_pages(memory, RELAY_ROUNDS * days * self->day_bytes),
                     error);
}

rectangle relay_turn_to(relay *self, const rectangle *tile)
{
    const sea_map *sea = self->ring.sea;
    const int ranks = rank_count(self->run);
    for (int rank = 0; rank < ranks; rank++) {
        const rectangle part = tile_part(sea, tile, rank, ranks);
        self->starts[rank + 1] =
            self->starts[rank] + count_sea(sea, &part) * value_bytes(self->ring.source);
    }
    return tile_part(sea, tile, own_rank(self->run), ranks);
}

size_t relay_rounds(const relay *self, read_list step)
{
    return divide_up(step.count, self->slice_days * (size_t)rank_count(self->run));
}

/* Slices are equal, but for keeping the days of a block together. */
static size_t slice_start(const relay *self, read_list step, size_t slice)
{
    const size_t slices = relay_rounds(self, step) * (size_t)rank_count(self->run);
    const size_t start = slice * step.count / slices;
    return cut_between_blocks(self->ring.source, step, start,
                              start + block_days(self->ring.source) - 1);
}

read_list relay_slice(const relay *self, read_list step, size_t round, int rank)
{
    const size_t slice = round * (size_t)rank_count(self->run) + (size_t)rank;
    const size_t start = slice_start(self, step, slice);
    return (read_list){step.items + start, slice_start(self, step, slice + 1) - start};
}

static char *outbox_day(const relay *self, size_t round, size_t index)
{
    const size_t days = slice_capacity(self->ring.source, self->slice_days);
    return self->outbox + (round % RELAY_ROUNDS * days + index) * self->day_bytes;
}

/* That rank's part of a day of the tile. */
static seaheat_packet part_of_day(const relay *self, char *day, int rank)
{
    return (seaheat_packet){rank, day + self->starts[rank],
                            self->starts[rank + 1] - self->starts[rank]};
}

seaheat_status relay_read(const relay *self, source_reader *reader, const rectangle *tile,
                          size_t round, size_t index, const day_read *read, seaheat_error *error)
{
    char *day = outbox_day(self, round, index);
    TRY(read_sea(&self->ring, reader, read, tile, day, false, error));
    const seaheat_packet own = part_of_day(self, day, own_rank(self->run));
    store_row(&self->ring, read->row, own.data, own.bytes);
    return SEAHEAT_OK;
}

/* Each rank starts with its next, so that they do not all send to the same one. */
static int other_rank(const relay *self, int turn)
{
    return (own_rank(self->run) + turn) % rank_count(self->run);
}

static size_t list_sends(relay *self, read_list step, size_t round, seaheat_packet *sends)
{
    const size_t days = relay_slice(self, step, round, own_rank(self->run)).count;
    size_t count = 0;
    for (int turn = 1; turn < rank_count(self->run); turn++) {
        for (size_t i = 0; i < days; i++) {
            sends[count] = part_of_day(self, outbox_day(self, round, i), other_rank(self, turn));
            self->bytes_sent += sends[count].bytes;
            count += sends[count].bytes > 0;
        }
    }
    return count;
}

/* Lists them or, once they `have_come`, empties the inbox. */
static size_t go_through_receives(const relay *self, read_list step, size_t round, bool have_come,
                                  seaheat_packet *receives)
{
    const size_t bytes = part_of_day(self, self->outbox, own_rank(self->run)).bytes;
    size_t count = 0;
    for (int turn = 1; turn < rank_count(self->run) && bytes > 0; turn++) {
        const read_list theirs = relay_slice(self, step, round, other_rank(self, turn));
        for (size_t i = 0; i < theirs.count; i++, count++) {
            const size_t row = theirs.items[i].row;
            char *place = self->inbox ? self->inbox + count * bytes : ring_row(&self->ring, row);
            receives[count] = (seaheat_packet){other_rank(self, turn), place, bytes};
            if (have_come) {
                store_row(&self->ring, row, place, bytes);
            }
        }
    }
    return count;
}

seaheat_status relay_send(relay *self, read_list step, size_t round, seaheat_error *error)
{
    const day_source *source = self->ring.source;
    const size_t sends = list_sends(self, step, round, self->packets);
    seaheat_packet *receives = self->packets + sends;
    if (source->facts->input->skip_bad_files || has_land(self->ring.sea)) {
        self->met_damage = source->has_met_damage;
        TRY(ranks_any(self->run, &self->met_damage, error));
    }
    TRY(ranks_exchange(self->run, self->packets, sends, receives,
                       go_through_receives(self, step, round, false, receives), error));
    if (self->inbox) {
        go_through_receives(self, step, round, true, receives);
    }
    return SEAHEAT_OK;
}
