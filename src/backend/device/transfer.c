#include "backend/device/transfer.h"

#include <string.h>

/* Samples follow the entries of a buffer at a multiple of this. */
#define LINE_BYTES 64

typedef struct {
    uint32_t *entries;
    char *samples;
    size_t segments;
    size_t sample_count;
} packer;

/* Inlined for each width, so that the comparisons have fixed sizes. */
INLINE bool is_even(const char *segment, size_t width)
{
    const size_t last = (CELL_ALIGNMENT - 1) * width;
    return memcmp(segment, segment + width, width) == 0 &&
           memcmp(segment, segment + width, last) == 0;
}

/* All that lies between two even segments goes in one long copy. */
INLINE void pack_segments(packer *self, const char *row, size_t segments, size_t width)
{
    uint32_t *entries = &self->entries[self->segments];
    char *out = &self->samples[self->sample_count * width];
    const char *uncopied = row;
    uint32_t count = (uint32_t)self->sample_count;
    for (size_t i = 0; i < segments; i++, row += CELL_ALIGNMENT * width) {
        if (is_even(row, width)) {
            out = mempcpy(out, uncopied, (size_t)(row - uncopied) + width);
            uncopied = row + CELL_ALIGNMENT * width;
            entries[i] = count++ | SEGMENT_IS_EVEN;
        } else {
            entries[i] = count;
            count += CELL_ALIGNMENT;
        }
    }
    memcpy(out, uncopied, (size_t)(row - uncopied));
    self->segments += segments;
    self->sample_count = count;
}

/* `row` counts years, then columns, from the start of the slab. */
static void pack_row(packer *self, const reduction *order, const slab *samples, size_t row)
{
    const size_t width = sample_bytes(order->encoding.type);
    const size_t place =
        slab_row(samples, order->years, (int)(row / order->years), (int)(row % order->years));
    const size_t stretch = slab_stretch(samples);
    for (size_t cell = 0; cell < samples->cells; cell += stretch) {
        const char *start =
            (const char *)samples->samples + (place + slab_cell(samples, cell)) * width;
        const size_t segments = divide_up(size_min(stretch, samples->cells - cell), CELL_ALIGNMENT);
        if (width == sizeof(int16_t)) {
            pack_segments(self, start, segments, sizeof(int16_t));
        } else if (width == sizeof(float)) {
            pack_segments(self, start, segments, sizeof(float));
        } else {
            pack_segments(self, start, segments, sizeof(double));
        }
    }
}

seaheat_status send_columns(channel *link, const reduction *order, const slab *samples, int first,
                            char *landing, void *to, uint64_t *bytes_sent, seaheat_error *error)
{
    const size_t width = sample_bytes(order->encoding.type);
    const size_t row_bytes = device_stride(samples->cells) * width;
    const size_t entry_bytes = divide_up(samples->cells, CELL_ALIGNMENT) * sizeof(uint32_t);
    const size_t rows_at_once = (BUFFER_BYTES - LINE_BYTES) / (row_bytes + entry_bytes);
    const size_t end = (size_t)(samples->pools + order->window - 1) * order->years;
    for (size_t row = (size_t)first * order->years; row < end; row += rows_at_once) {
        const size_t rows = size_min(rows_at_once, end - row);
        const size_t samples_start = round_up(rows * entry_bytes, LINE_BYTES);
        void *buffer;
        TRY(channel_load(link, landing, BUFFER_BYTES, &buffer, error));
        packer filled = {buffer, (char *)buffer + samples_start, 0, 0};
        for (size_t i = 0; i < rows; i++) {
            pack_row(&filled, order, samples, row + i);
        }
        link->loaded = samples_start + filled.sample_count * width;
        *bytes_sent += link->loaded;
        const packed_rows landed = {(const uint32_t *)landing, landing + samples_start,
                                    filled.segments, width};
        TRY(channel_flush(link, error));
        TRY(link->calls->expand(link->work, &landed, (char *)to + row * row_bytes, error));
    }
    return SEAHEAT_OK;
}

/* The values or the counts of some curves. */
typedef struct {
    const slab *samples;
    const curves *result;
    char *to;
    size_t item_bytes;
    size_t rows_per_pool;
} plane;

static size_t row_bytes_of(const plane *items)
{
    return device_stride(items->samples->cells) * items->item_bytes;
}

static seaheat_status scatter_rows(void *context, size_t first, size_t count, const void *rows,
                                   seaheat_error *error)
{
    (void)error;
    const plane *items = context;
    const curves *to = items->result;
    for (size_t i = 0; i < count; i++) {
        const size_t pool = (first + i) / items->rows_per_pool;
        const size_t row =
            to->rows[pool] * items->rows_per_pool + (first + i) % items->rows_per_pool;
        memcpy(&items->to[row * to->stride * items->item_bytes],
               (const char *)rows + i * row_bytes_of(items),
               items->samples->cells * items->item_bytes);
    }
    return SEAHEAT_OK;
}

static seaheat_status receive_plane(channel *link, const void *from, plane items,
                                    seaheat_error *error)
{
    return channel_fetch(link, from, row_bytes_of(&items),
                         items.samples->pools * items.rows_per_pool, scatter_rows, &items, error);
}

seaheat_status receive_curves(channel *link, const reduction *order, const slab *samples,
                              const curves *from, const curves *to, seaheat_error *error)
{
    const plane values = {samples, to, (char *)to->values, sizeof *to->values,
                          1 + (size_t)order->percentile_count};
    const plane counts = {samples, to, (char *)to->samples, sizeof *to->samples, 1};
    TRY(receive_plane(link, from->values, values, error));
    return receive_plane(link, from->samples, counts, error);
}
