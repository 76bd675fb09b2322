/* Reading any source: its own days or those that are held, with short gaps filled. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "source/archive/state.h"
#include "source/filters/gap_filler.h"

struct source_reader {
    const day_source *source;
    void *own;          /* the archive's reader; NULL where the days are held */
    gap_filler *filler; /* NULL without --fill-gaps */
};

void source_hold(day_source *self, const void *samples)
{
    storage_shape *storage = &self->facts->storage;
    const rectangle all = whole_grid(self->facts->grid);
    const rectangle largest = tile_part(&all, 0, rank_count(self->run));
    self->held = samples;
    *storage =
        (storage_shape){.block_days = 1,
                        .is_in_memory = true,
                        .own_part = tile_part(&all, own_rank(self->run), rank_count(self->run))};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const size_t length = largest.count[axis];
        storage->axes[axis] = (axis_extent){.count = length, .stored_length = length, .block = 1};
    }
}

static void read_held(const day_source *self, int day, const rectangle *area, void *samples)
{
    const int32_t index = day_index(self, day);
    if (index < 0) {
        fill_missing(&self->facts->encoding, samples, 0, rectangle_cells(area));
        return;
    }
    const rectangle *own = &self->facts->storage.own_part;
    const size_t width = sample_bytes(self->facts->encoding.type);
    const size_t row_bytes = area->count[COLUMNS] * width;
    const size_t first = (size_t)index * rectangle_cells(own) +
                         cell_within(own, area->first[ROWS], area->first[COLUMNS]);
    for (size_t row = 0; row < area->count[ROWS]; row++) {
        memcpy((char *)samples + row * row_bytes,
               self->held + (first + row * own->count[COLUMNS]) * width, row_bytes);
    }
}

/* A band of the cells that are lined up may lie in several rows of their window. */
static seaheat_status read_band(const source_reader *reader, int day, const rectangle *band,
                                char *samples, seaheat_error *error)
{
    const archive *source = (const archive *)reader->source;
    const size_t width = source->selection.grid.shape[COLUMNS];
    const size_t end = band->first[COLUMNS] + band->count[COLUMNS];
    for (size_t cell = band->first[COLUMNS], length; cell < end; cell += length) {
        length = size_min(end - cell, width - cell % width);
        const rectangle piece = {{cell / width, cell % width}, {1, length}};
        TRY(archive_read(reader->own, day, &piece, samples, error));
        samples += length * sample_bytes(source->facts.encoding.type);
    }
    return SEAHEAT_OK;
}

static seaheat_status read_unfilled(void *context, int day, const rectangle *area, void *samples,
                                    seaheat_error *error)
{
    const source_reader *reader = context;
    if (!reader->own) {
        read_held(reader->source, day, area, samples);
        return SEAHEAT_OK;
    }
    return reader->source->facts->storage.is_read_in_bands
               ? read_band(reader, day, area, samples, error)
               : archive_read(reader->own, day, area, samples, error);
}

size_t source_reader_bytes(const day_source *self, const size_t shape[2])
{
    const size_t cells = shape[ROWS] * shape[COLUMNS];
    return (self->held ? 0 : archive_reader_bytes((const archive *)self, shape)) +
           (self->filled_days > 0 ? gap_filler_bytes(self->filled_days, cells) : 0);
}

source_reader *source_open_reader(day_source *self, const size_t shape[2])
{
    source_reader *reader = malloc(sizeof *reader);
    if (!reader) {
        return NULL;
    }
    *reader = (source_reader){self, self->held ? NULL : archive_open_reader((archive *)self, shape),
                              NULL};
    if (self->filled_days > 0) {
        reader->filler = gap_filler_create(self->filled_days, shape[ROWS] * shape[COLUMNS],
                                           read_unfilled, reader);
    }
    if ((!self->held && !reader->own) || (self->filled_days > 0 && !reader->filler)) {
        source_close_reader(reader);
        return NULL;
    }
    return reader;
}

void source_close_reader(source_reader *reader)
{
    if (!reader) {
        return;
    }
    if (reader->own) {
        archive_close_reader(reader->own);
    }
    free(reader->filler);
    free(reader);
}

seaheat_status source_read(source_reader *reader, int day, const rectangle *area, void *samples,
                           seaheat_error *error)
{
    const source_facts *facts = reader->source->facts;
    if (reader->filler && day >= facts->first_day && day <= facts->last_day) {
        return read_filled(reader->filler, day, area, samples, error);
    }
    return read_unfilled(reader, day, area, samples, error);
}
