/* Reading any source: its own days or those that are held, with short gaps filled. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "grid/layers.h"
#include "source/archive/state.h"
#include "source/filters/gap_filler.h"

void hold_series(archive *self, const grid *cells, const void *samples)
{
    const grid all = stack_layers(cells, &self->catalog.kept);
    self->layout = *cells;
    self->selection = select_all(&all);
    self->base.held = samples;
    self->facts.storage = window_storage(&(stored_array){0}, all.shape, &self->selection.window);
    self->facts.storage.is_in_memory = true;
}

static void read_held(const archive *self, int day, const rectangle *area, char *samples)
{
    const grid *cells = self->facts.grid;
    const int32_t index = day_index(&self->base, day);
    if (index < 0) {
        fill_missing(&self->facts.encoding, samples, 0, rectangle_cells(area));
        return;
    }
    const size_t width = sample_bytes(self->facts.encoding.type);
    const size_t row_bytes = area->count[COLUMNS] * width;
    for (size_t row = 0; row < area->count[ROWS]; row++) {
        const size_t first = (size_t)index * grid_cells(cells) +
                             (area->first[ROWS] + row) * cells->shape[COLUMNS] +
                             area->first[COLUMNS];
        memcpy(samples + row * row_bytes, (const char *)self->base.held + first * width, row_bytes);
    }
}

/* A band of the cells that are lined up may lie in several rows of their window. */
static seaheat_status read_band(source_reader *reader, int day, const rectangle *band,
                                char *samples, seaheat_error *error)
{
    const archive *source = reader->source;
    const size_t width = source->selection.grid.shape[COLUMNS];
    const size_t end = band->first[COLUMNS] + band->count[COLUMNS];
    for (size_t cell = band->first[COLUMNS], length; cell < end; cell += length) {
        length = size_min(end - cell, width - cell % width);
        const rectangle piece = {{cell / width, cell % width}, {1, length}};
        TRY(archive_read(reader, day, &piece, samples, error));
        samples += length * sample_bytes(source->facts.encoding.type);
    }
    return SEAHEAT_OK;
}

static seaheat_status read_unfilled(void *context, int day, const rectangle *area, void *samples,
                                    seaheat_error *error)
{
    source_reader *reader = context;
    if (!reader->arrays) {
        read_held(reader->source, day, area, samples);
        return SEAHEAT_OK;
    }
    return reader->source->facts.storage.is_read_in_bands &&
                   reader->source->selection.grid.shape[ROWS] > 1
               ? read_band(reader, day, area, samples, error)
               : archive_read(reader, day, area, samples, error);
}

static bool needs_spare(const archive *self, int which)
{
    bool is_needed = which >= SPARE_FOR_STEPS && self->input.daily_mean;
    for (size_t i = 0; i < self->block_kind_count; i++) {
        const source_file *file = self->block_kinds[i];
        is_needed |= (which == SPARE_FOR_VERSIONS && file->values.versions > 1) ||
                     (which == SPARE_FOR_COMPANIONS && file->companions.count > 0);
    }
    return is_needed && !self->base.held;
}

size_t source_reader_bytes(const day_source *source, const size_t shape[2])
{
    const archive *self = (const archive *)source;
    const size_t cells = shape[ROWS] * shape[COLUMNS];
    size_t bytes =
        source->held ? 0
                     : block_reader_bytes(self, shape) + self->record.day_count * sizeof(uint64_t);
    for (int i = 0; i < SPARE_COUNT; i++) {
        bytes += needs_spare(self, i) ? cells * sizeof(double) : 0;
    }
    return bytes + (source->filled_days > 0 ? gap_filler_bytes(source->filled_days, cells) : 0);
}

static bool equip_reader(source_reader *reader, const size_t shape[2])
{
    const day_source *source = &reader->source->base;
    const size_t cells = shape[ROWS] * shape[COLUMNS];
    bool is_complete = true;
    for (int i = 0; i < SPARE_COUNT; i++) {
        if (needs_spare(reader->source, i)) {
            is_complete &= (reader->spare[i] = malloc(cells * sizeof(double))) != NULL;
        }
    }
    if (source->filled_days > 0) {
        reader->filler = gap_filler_create(source->filled_days, cells, read_unfilled, reader);
        is_complete &= reader->filler != NULL;
    }
    reader->arrays =
        source->held ? NULL : array_reader_create(block_cache_bytes(reader->source, shape));
    return is_complete && (reader->arrays || source->held);
}

source_reader *source_open_reader(day_source *source, const size_t shape[2])
{
    archive *self = (archive *)source;
    source_reader *reader = calloc(1, sizeof *reader + self->record.day_count * sizeof(uint64_t));
    if (reader) {
        reader->source = self;
    }
    if (reader && !equip_reader(reader, shape)) {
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
    reader->source->base.bytes_read += reader->arrays ? array_reader_bytes_read(reader->arrays) : 0;
    for (size_t day = 0; day < reader->source->record.day_count; day++) {
        if (reader->cells_read[day] > 0) {
            reader->source->losses[day].cells_read += reader->cells_read[day];
        }
    }
    array_reader_destroy(reader->arrays);
    for (int i = 0; i < SPARE_COUNT; i++) {
        free(reader->spare[i]);
    }
    free(reader->filler);
    free(reader);
}

seaheat_status source_read(source_reader *reader, int day, const rectangle *area, void *samples,
                           seaheat_error *error)
{
    const source_facts *facts = &reader->source->facts;
    if (reader->filler && day >= facts->first_day && day <= facts->last_day) {
        return read_filled(reader->filler, day, area, samples, error);
    }
    return read_unfilled(reader, day, area, samples, error);
}
