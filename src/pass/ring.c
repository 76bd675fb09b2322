#include "pass/ring.h"

#include <stdlib.h>
#include <string.h>

#include "backend/odd_samples.h"
#include "base/numbers.h"
#include "base/streaming.h"

enum {
    LINE_BYTES = 64,
    STRIPS_AHEAD = 8,
    CACHED_BYTES = 16 * KIB /* of a day, on their way into the ring */
};

static int by_day(const void *left, const void *right)
{
    const day_read *a = left;
    const day_read *b = right;
    return (a->day > b->day) - (a->day < b->day);
}

seaheat_status list_consecutive_reads(day_range days, arena *memory, read_list *reads,
                                      seaheat_error *error)
{
    const size_t count = (size_t)(days.last - days.first) + 1;
    day_read *items;
    TRY(ALLOCATE(memory, items, count, error));
    for (size_t i = 0; i < count; i++) {
        items[i] = (day_read){days.first + (int)i, i};
    }
    *reads = (read_list){items, count};
    return SEAHEAT_OK;
}

void sort_reads(day_read *reads, size_t count)
{
    qsort(reads, count, sizeof *reads, by_day);
}

const day_read *find_read(read_list reads, int day)
{
    return bsearch(&(day_read){.day = day}, reads.items, reads.count, sizeof *reads.items, by_day);
}

size_t cut_between_blocks(const day_source *source, read_list reads, size_t cut, size_t latest)
{
    latest = size_min(latest, reads.count);
    while (cut > 0 && cut < latest &&
           source_days_share_blocks(source, reads.items[cut - 1].day, reads.items[cut].day)) {
        cut++;
    }
    return size_min(cut, latest);
}

/* Land nearly always holds one value throughout, which is quicker to see. */
static void check_land(const day_ring *self, const char *samples, size_t first, size_t end)
{
    const sample_encoding *encoding = &self->source->facts->encoding;
    const size_t width = sample_bytes(encoding->type);
    const char *land = samples + first * width;
    if (first == end || (isnan(sample_value(encoding, land, 0)) &&
                         memcmp(land, land + width, (end - first - 1) * width) == 0)) {
        return;
    }
    const sample_limits none_is_possible = {*encoding, 1, 0};
    if (has_odd_sample(self->isa, &none_is_possible, land, end - first)) {
        self->source->has_met_damage = true;
    }
}

/* From that byte of the row on. */
static void store_in_cube(const day_ring *self, size_t row, size_t first, const char *samples,
                          size_t bytes)
{
    const size_t strip_bytes = STRIP_CELLS * sample_bytes(self->source->facts->encoding.type);
    const size_t step = BLOCK_DAYS * strip_bytes;
    const size_t within = first & (strip_bytes - 1);
    char *to = ring_row(self, row - row % BLOCK_DAYS) + row % BLOCK_DAYS * strip_bytes +
               (first - within) * BLOCK_DAYS;
    if (within > 0) {
        const size_t rest = size_min(bytes, strip_bytes - within);
        memcpy(to + within, samples, rest);
        samples += rest;
        bytes -= rest;
        to += step;
    }
    for (; bytes >= strip_bytes; bytes -= strip_bytes, samples += strip_bytes, to += step) {
        for (size_t line = 0; line < strip_bytes; line += LINE_BYTES) {
            __builtin_prefetch(to + STRIPS_AHEAD * step + line, 1);
            memcpy(to + line, samples + line, LINE_BYTES);
        }
    }
    if (bytes > 0) {
        for (size_t line = 0; line < strip_bytes; line += LINE_BYTES) {
            __builtin_prefetch(to + STRIPS_AHEAD * step + line, 1);
        }
        memcpy(to, samples, bytes);
    }
}

static void store_part(const day_ring *self, size_t row, size_t first, const char *samples,
                       size_t bytes)
{
    if (self->is_cube) {
        store_in_cube(self, row, first, samples, bytes);
    } else {
        stream_bytes(ring_row(self, row) + first, samples, bytes);
    }
}

void store_row(const day_ring *self, size_t row, const char *samples, size_t bytes)
{
    store_part(self, row, 0, samples, bytes);
    finish_streaming();
}

/* Where a day's sea cells go. */
typedef struct {
    bool stores;
    size_t row;   /* of the ring, if it does */
    char *packed; /* if not */
    size_t bytes; /* so far */
} sea_target;

static void keep_sea(const day_ring *self, const rectangle *piece, const char *samples,
                     sea_target *to)
{
    const size_t width = sample_bytes(self->source->facts->encoding.type);
    size_t seen = 0;
    for (sea_walk walk = walk_sea(self->sea, piece, 0); next_sea(&walk);) {
        const char *sea = samples + walk.sea.first * width;
        check_land(self, samples, seen, walk.sea.first);
        if (to->stores) {
            store_part(self, to->row, to->bytes, sea, walk.sea.count * width);
        } else if (to->packed + to->bytes < sea) {
            memmove(to->packed + to->bytes, sea, walk.sea.count * width);
        }
        to->bytes += walk.sea.count * width;
        seen = walk.sea.first + walk.sea.count;
    }
    check_land(self, samples, seen, rectangle_cells(piece));
}

seaheat_status read_sea(const day_ring *self, source_reader *reader, const day_read *read,
                        const rectangle *tile, char *samples, bool stores, seaheat_error *error)
{
    const size_t row_bytes =
        tile->count[COLUMNS] * sample_bytes(self->source->facts->encoding.type);
    const size_t rows = source_keeps_area(self->source, read->day, tile)
                            ? divide_up(CACHED_BYTES, row_bytes)
                            : tile->count[ROWS];
    sea_target to = {stores, read->row, samples, 0};
    for (size_t done = 0; done < tile->count[ROWS]; done += rows) {
        const rectangle piece = {{tile->first[ROWS] + done, tile->first[COLUMNS]},
                                 {size_min(rows, tile->count[ROWS] - done), tile->count[COLUMNS]}};
        char *room = stores ? samples : samples + to.bytes;
        TRY(source_read(reader, read->day, &piece, room, error));
        keep_sea(self, &piece, room, &to);
    }
    finish_streaming();
    return SEAHEAT_OK;
}
