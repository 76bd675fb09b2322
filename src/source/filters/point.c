/* --point: the nearest sea cell. The whole record says what is sea, so that a job's days do not
 * change which cell it takes. */
#include <string.h>

#include "base/numbers.h"
#include "base/threads.h"
#include "grid/nearest.h"
#include "source/archive/walk.h"
#include "source/screen.h"

enum {
    PROBED_STRETCHES = 48 /* a cell is sea if it has a value in any of these */
};

typedef struct {
    const archive *source;
    sea_search *search;
    rectangle tile;
    bool *is_sea; /* for its cells */
    size_t unknown;
} sounding;

static bool has_unknown(void *context, const rectangle *strip, size_t step)
{
    (void)strip;
    (void)step;
    const sounding *self = context;
    return self->unknown > 0;
}

static void note_sea(void *context, const source_file *file, const rectangle *strip,
                     const sample_encoding *encoding, const void *samples)
{
    sounding *self = context;
    const selection *cells = &self->source->selection;
    const value_range possible = possible_in(self->source, file);
    for (size_t i = 0; i < rectangle_cells(strip); i++) {
        const size_t row = strip->first[ROWS] + i / strip->count[COLUMNS];
        const size_t column = strip->first[COLUMNS] + i % strip->count[COLUMNS];
        bool *is_sea = &self->is_sea[cell_within(&self->tile, row, column)];
        const double value = sample_value(encoding, samples, i);
        if (*is_sea || isnan(value) ||
            is_dropped(cells, row * cells->grid.shape[COLUMNS] + column)) {
            continue;
        }
        /* An impossible value that is no marker is for the job to refuse. */
        *is_sea = (value >= possible.low && value <= possible.high) ||
                  !is_marker(&file->values.coding, value);
        if (*is_sea) {
            self->unknown--;
            offer_sea_cell(self->search, row, column);
        }
    }
}

static seaheat_status sound_tiles(walk *record, void *context, seaheat_error *error)
{
    sounding *self = context;
    TRY(ALLOCATE(&record->memory, self->is_sea, tile_capacity(&record->tiles), error));
    const size_t probes = size_min(record->stretch_count, PROBED_STRETCHES);
    const strip_visitor how = {has_unknown, note_sea, self};
    for (size_t tile = 0; tile < tile_count(&record->tiles); tile++) {
        self->tile = tile_at(&record->tiles, tile);
        self->unknown = rectangle_cells(&self->tile);
        memset(self->is_sea, false, self->unknown);
        for (size_t probe = 0; probe < probes && self->unknown > 0; probe++) {
            TRY(check_progress(self->source->base.run, "seeking the sea",
                               (double)probe / (double)probes, error));
            TRY(walk_stretch(record, probe, tile, &how, 0, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status search_selection(void *context, const selection *cells, sea_search *search,
                                       seaheat_error *error)
{
    archive *self = context;
    TRY(use_selection(self, *cells, error));
    return with_walk(self, sound_tiles, &(sounding){.source = self, .search = search}, error);
}

seaheat_status select_point(archive *self, seaheat_error *error)
{
    const grid *stored = &self->catalog.grid;
    sea_search search = {.path = self->input.paths[0],
                         .cells = stored,
                         .longitude = self->input.longitude,
                         .latitude = self->input.latitude};
    TRY(find_nearest_sea(&search, search_selection, self, self->catalog.run, &self->memory, error));
    const size_t *at = search.cell.first;
    self->facts.origin =
        (cell_origin){.stored = stored, .diagonal = cell_diagonal(stored, at[ROWS], at[COLUMNS])};
    selection one;
    TRY(select_window(stored, search.cell, &self->memory, &one, error));
    return use_selection(self, one, error);
}
