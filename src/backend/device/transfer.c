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

static char *buffer_at(const channel *link, int turn)
{
    return &link->ring[turn * BUFFER_BYTES];
}

seaheat_status send_columns(channel *link, const reduction *order, const slab *samples, int first,
                            void *to, uint64_t *bytes_sent, seaheat_error *error)
{
    const size_t width = sample_bytes(order->encoding.type);
    const size_t row_bytes = device_stride(samples->cells) * width;
    const size_t entry_bytes = divide_up(samples->cells, CELL_ALIGNMENT) * sizeof(uint32_t);
    const size_t rows_at_once = (BUFFER_BYTES - LINE_BYTES) / (row_bytes + entry_bytes);
    const size_t end = (size_t)(samples->pools + order->window - 1) * order->years;
    for (size_t row = (size_t)first * order->years; row < end; row += rows_at_once) {
        const size_t rows = size_min(rows_at_once, end - row);
        const size_t samples_start = round_up(rows * entry_bytes, LINE_BYTES);
        char *buffer = buffer_at(link, link->turn);
        TRY(link->calls->await_mark(link->work, link->turn, error));
        packer filled = {(uint32_t *)buffer, buffer + samples_start, 0, 0};
        for (size_t i = 0; i < rows; i++) {
            pack_row(&filled, order, samples, row + i);
        }
        const size_t bytes = samples_start + filled.sample_count * width;
        const packed_rows landed = {(const uint32_t *)link->landing, link->landing + samples_start,
                                    filled.segments, width};
        TRY(link->calls->copy(link->work, COPY_TO_DEVICE, link->landing, buffer, bytes, error));
        TRY(link->calls->set_mark(link->work, link->turn, error));
        TRY(link->calls->expand(link->work, &landed, (char *)to + row * row_bytes, error));
        link->turn = (link->turn + 1) % QUEUE_MARKS;
        *bytes_sent += bytes;
    }
    return SEAHEAT_OK;
}

/* The values or the counts of some curves. */
typedef struct {
    const char *from;
    char *to;
    size_t item_bytes;
    size_t rows_per_pool;
} plane;

static void scatter_rows(const plane *items, const slab *samples, const curves *to, size_t first,
                         size_t rows, const char *buffer)
{
    for (size_t i = 0; i < rows; i++) {
        const size_t pool = (first + i) / items->rows_per_pool;
        const size_t row =
            to->rows[pool] * items->rows_per_pool + (first + i) % items->rows_per_pool;
        memcpy(&items->to[row * to->stride * items->item_bytes],
               &buffer[i * device_stride(samples->cells) * items->item_bytes],
               samples->cells * items->item_bytes);
    }
}

static seaheat_status receive_plane(const channel *link, const plane *items, const slab *samples,
                                    const curves *to, seaheat_error *error)
{
    const size_t row_bytes = device_stride(samples->cells) * items->item_bytes;
    const size_t rows = samples->pools * items->rows_per_pool;
    const size_t rows_at_once = BUFFER_BYTES / row_bytes;
    const size_t batches = divide_up(rows, rows_at_once);
    size_t asked = 0;
    for (size_t batch = 0; batch < batches; batch++) {
        for (; asked < size_min(batch + QUEUE_MARKS, batches); asked++) {
            const int turn = (int)(asked % QUEUE_MARKS);
            const size_t first = asked * rows_at_once;
            TRY(link->calls->copy(link->work, COPY_TO_HOST, buffer_at(link, turn),
                                  &items->from[first * row_bytes],
                                  size_min(rows_at_once, rows - first) * row_bytes, error));
            TRY(link->calls->set_mark(link->work, turn, error));
        }
        const int turn = (int)(batch % QUEUE_MARKS);
        const size_t first = batch * rows_at_once;
        TRY(link->calls->await_mark(link->work, turn, error));
        scatter_rows(items, samples, to, first, size_min(rows_at_once, rows - first),
                     buffer_at(link, turn));
    }
    return SEAHEAT_OK;
}

seaheat_status receive_curves(channel *link, const reduction *order, const slab *samples,
                              const curves *from, const curves *to, seaheat_error *error)
{
    const plane values = {(const char *)from->values, (char *)to->values, sizeof *to->values,
                          1 + (size_t)order->percentile_count};
    const plane counts = {(const char *)from->samples, (char *)to->samples, sizeof *to->samples, 1};
    TRY(receive_plane(link, &values, samples, to, error));
    return receive_plane(link, &counts, samples, to, error);
}

seaheat_status drain(const channel *link, seaheat_error *error)
{
    TRY(link->calls->set_mark(link->work, 0, error));
    return link->calls->await_mark(link->work, 0, error);
}
