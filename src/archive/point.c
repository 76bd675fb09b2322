/* --point: the nearest cell that has a value on one of the probed days. */
#include <stdlib.h>

#include "archive/nearest.h"
#include "archive/probes.h"

static seaheat_status search_tile(archive *self, archive_reader *reader, const rectangle *tile,
                                  double *samples, bool *is_sea, sea_search *search,
                                  seaheat_error *error)
{
    const seaheat_run_options *run = self->catalog.run;
    const size_t cells = rectangle_cells(tile);
    const size_t probes = count_probes(self);
    size_t unknown = cells;
    for (size_t i = 0; i < cells; i++) {
        is_sea[i] = false;
    }
    for (size_t probe = 0; probe < probes && unknown > 0; probe++) {
        if (run->progress &&
            !run->progress(run->user, "seeking the sea", (double)probe / (double)probes)) {
            return FAIL(error, SEAHEAT_CANCELLED, "interrupted");
        }
        TRY(archive_read(reader, self->days[probed_day(self, probe)]->day, tile, samples, error));
        for (size_t i = 0; i < cells; i++) {
            if (is_sea[i] || isnan(sample_value(&self->facts.encoding, samples, i))) {
                continue;
            }
            is_sea[i] = true;
            unknown--;
            offer_sea_cell(search, tile->first[ROWS] + i / tile->count[COLUMNS],
                           tile->first[COLUMNS] + i % tile->count[COLUMNS]);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status search_selection(void *context, const selection *cells, sea_search *search,
                                       seaheat_error *error)
{
    archive *self = context;
    tiling tiles;
    TRY(use_selection(self, *cells, error));
    TRY(make_scan_tiling(&self->facts.storage, &self->memory, &tiles, error));
    archive_reader *reader = archive_reader_create(self, tiles.longest);
    double *samples = malloc(tile_capacity(&tiles) * sizeof *samples);
    bool *is_sea = malloc(tile_capacity(&tiles) * sizeof *is_sea);
    seaheat_status status = reader && samples && is_sea ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    if (reader) {
        read_to_find_sea(reader);
    }
    for (size_t i = 0; i < tile_count(&tiles) && status == SEAHEAT_OK; i++) {
        const rectangle tile = tile_at(&tiles, i);
        status = search_tile(self, reader, &tile, samples, is_sea, search, error);
    }
    free(is_sea);
    free(samples);
    archive_reader_destroy(reader);
    return status;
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
