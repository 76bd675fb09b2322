#include "pass/ring.h"

#include <string.h>

#include "backend/odd_samples.h"
#include "base/numbers.h"

enum {
    LINE_BYTES = 64,
    STRIPS_AHEAD = 8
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

static void check_land(const day_ring *self, const char *samples, size_t first, size_t end)
{
    const sample_limits none_is_possible = {self->source->facts->encoding, 1, 0};
    const size_t width = sample_bytes(none_is_possible.declared.type);
    if (first < end &&
        has_odd_sample(self->isa, &none_is_possible, samples + first * width, end - first)) {
        self->source->has_met_damage = true;
    }
}

seaheat_status read_sea(const day_ring *self, source_reader *reader, int day, const rectangle *tile,
                        char *samples, seaheat_error *error)
{
    TRY(source_read(reader, day, tile, samples, error));
    const size_t width = sample_bytes(self->source->facts->encoding.type);
    size_t kept = 0;
    size_t seen = 0;
    for (sea_walk walk = walk_sea(self->sea, tile, 0); next_sea(&walk);) {
        check_land(self, samples, seen, walk.sea.first);
        if (kept < walk.sea.first) {
            memmove(samples + kept * width, samples + walk.sea.first * width,
                    walk.sea.count * width);
        }
        kept += walk.sea.count;
        seen = walk.sea.first + walk.sea.count;
    }
    check_land(self, samples, seen, rectangle_cells(tile));
    return SEAHEAT_OK;
}

void store_row(const day_ring *self, size_t row, const char *samples, size_t bytes)
{
    if (!self->is_cube) {
        memcpy(ring_row(self, row), samples, bytes);
        return;
    }
    const size_t strip_bytes = STRIP_CELLS * sample_bytes(self->source->facts->encoding.type);
    const size_t step = BLOCK_DAYS * strip_bytes;
    char *to = ring_row(self, row - row % BLOCK_DAYS) + row % BLOCK_DAYS * strip_bytes;
    for (; bytes >= strip_bytes; bytes -= strip_bytes, samples += strip_bytes, to += step) {
        for (size_t line = 0; line < strip_bytes; line += LINE_BYTES) {
            __builtin_prefetch(to + STRIPS_AHEAD * step + line, 1);
            memcpy(to + line, samples + line, LINE_BYTES);
        }
    }
    memcpy(to, samples, bytes);
}
