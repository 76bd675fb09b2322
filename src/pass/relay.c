#include "pass/relay.h"

#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"

enum {
    LEAST_SLICE_DAYS = 16, /* so that ranks seldom wait for each other */
    DAYS_PER_THREAD = 2
};

size_t cut_between_blocks(const day_source *source, read_list reads, size_t cut, size_t latest)
{
    latest = size_min(latest, reads.count);
    while (cut > 0 && cut < latest &&
           source_days_share_blocks(source, reads.items[cut - 1].day, reads.items[cut].day)) {
        cut++;
    }
    return size_min(cut, latest);
}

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
    const size_t for_gaps = 8 * (size_t)source->filled_days;
    const size_t each = size_max(size_max(block_days(source), for_gaps), DAYS_PER_THREAD);
    return size_max(each * (size_t)threads, LEAST_SLICE_DAYS);
}

static size_t slice_capacity(const day_source *source, size_t usual_days)
{
    return usual_days + block_days(source) - 1;
}

size_t relay_bytes(const day_source *source, size_t cells, int threads, int ranks)
{
    return slice_capacity(source, slice_days(source, threads)) *
           (RELAY_ROUNDS * cells * value_bytes(source) +
            2 * (size_t)ranks * sizeof(seaheat_packet));
}

seaheat_status relay_create(relay *self, const day_source *source, const seaheat_run_options *run,
                            size_t cells, int threads, day_ring ring, arena *memory,
                            seaheat_error *error)
{
    *self = (relay){source, run, ring, slice_days(source, threads),
                    .day_bytes = cells * value_bytes(source)};
    const size_t days = slice_capacity(source, self->slice_days);
    self->outbox = arena_pages(memory, RELAY_ROUNDS * days * self->day_bytes);
    self->packets = arena_array(memory, 2 * days * (size_t)rank_count(run), sizeof *self->packets);
    return self->outbox && self->packets ? SEAHEAT_OK : OUT_OF_MEMORY(error);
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
    return cut_between_blocks(self->source, step, start, start + block_days(self->source) - 1);
}

read_list relay_slice(const relay *self, read_list step, size_t round, int rank)
{
    const size_t slice = round * (size_t)rank_count(self->run) + (size_t)rank;
    const size_t start = slice_start(self, step, slice);
    return (read_list){step.items + start, slice_start(self, step, slice + 1) - start};
}

static char *outbox_day(const relay *self, size_t round, size_t index)
{
    const size_t days = slice_capacity(self->source, self->slice_days);
    return self->outbox + (round % RELAY_ROUNDS * days + index) * self->day_bytes;
}

/* That rank's part of a day of the tile. */
static seaheat_packet part_of_day(const relay *self, const rectangle *tile, char *day, int rank)
{
    const rectangle part = tile_part(tile, rank, rank_count(self->run));
    const size_t first = cell_within(tile, part.first[ROWS], part.first[COLUMNS]);
    const size_t width = value_bytes(self->source);
    return (seaheat_packet){rank, day + first * width, rectangle_cells(&part) * width};
}

static char *ring_row(const relay *self, const day_read *read)
{
    return self->ring.samples + read->row * self->ring.row_bytes;
}

seaheat_status relay_read(const relay *self, source_reader *reader, const rectangle *tile,
                          size_t round, size_t index, const day_read *read, seaheat_error *error)
{
    char *day = outbox_day(self, round, index);
    TRY(source_read(reader, read->day, tile, day, error));
    const seaheat_packet own = part_of_day(self, tile, day, own_rank(self->run));
    memcpy(ring_row(self, read), own.data, own.bytes);
    return SEAHEAT_OK;
}

seaheat_status relay_send(relay *self, const rectangle *tile, read_list step, size_t round,
                          seaheat_error *error)
{
    const int ranks = rank_count(self->run);
    const int own = own_rank(self->run);
    const size_t own_days = relay_slice(self, step, round, own).count;
    const size_t own_bytes = part_of_day(self, tile, self->outbox, own).bytes;
    seaheat_packet *sends = self->packets;
    seaheat_packet *receives = self->packets + own_days * (size_t)ranks;
    size_t send_count = 0;
    size_t receive_count = 0;
    /* Each rank starts with its next, so that they do not all send to the same one. */
    for (int other = (own + 1) % ranks; other != own; other = (other + 1) % ranks) {
        for (size_t i = 0; i < own_days; i++) {
            sends[send_count] = part_of_day(self, tile, outbox_day(self, round, i), other);
            self->bytes_sent += sends[send_count].bytes;
            send_count += sends[send_count].bytes > 0;
        }
        const read_list theirs = relay_slice(self, step, round, other);
        for (size_t i = 0; i < theirs.count && own_bytes > 0; i++) {
            receives[receive_count++] =
                (seaheat_packet){other, ring_row(self, &theirs.items[i]), own_bytes};
        }
    }
    if (self->source->facts->input->skip_bad_files) {
        self->met_damage = self->source->has_met_damage;
        TRY(ranks_any(self->run, &self->met_damage, error));
    }
    return ranks_exchange(self->run, sends, send_count, receives, receive_count, error);
}
