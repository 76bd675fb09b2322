/* --point: the nearest sea cell, sought in ever wider circles so that few chunks are read. */
#include "archive/point.h"

#include <stdlib.h>

#include "archive/state.h"
#include "base/numbers.h"

enum {
    PROBED_DAYS = 48 /* a cell is sea if it has a value on any of these, spread over the job's */
};

static const double kilometres_per_degree = 111.195;

typedef struct {
    double distance; /* in degrees of arc */
    size_t row;      /* in the selection */
    size_t column;
} candidate;

double arc_to_cell(double longitude, double latitude, const grid *cells, size_t row, size_t column)
{
    const double from = latitude * RADIANS_PER_DEGREE;
    const double to = coordinate_at(cells, LATITUDE, row, column) * RADIANS_PER_DEGREE;
    const double east = coordinate_at(cells, LONGITUDE, row, column) - longitude;
    const double haversine = pow(sin((to - from) / 2), 2) +
                             cos(from) * cos(to) * pow(sin(east * RADIANS_PER_DEGREE / 2), 2);
    return 2 * asin(sqrt(fmin(haversine, 1))) / RADIANS_PER_DEGREE;
}

void tell_nearest(const seaheat_run_options *run, const grid *cells, size_t row, size_t column,
                  double arc)
{
    const double kilometres = arc * kilometres_per_degree;
    tell(run, kilometres > 500 ? SEAHEAT_WARNING : SEAHEAT_NOTE,
         "the nearest sea cell is number %zu, at longitude %.7g and latitude %.7g, %.0f km away",
         row * cells->shape[COLUMNS] + column, coordinate_at(cells, LONGITUDE, row, column),
         coordinate_at(cells, LATITUDE, row, column), kilometres);
}

/* Of two at the same distance, the first in cell order. */
static bool is_nearer(const candidate *a, const candidate *b)
{
    if (a->distance != b->distance) {
        return a->distance < b->distance;
    }
    return a->row != b->row ? a->row < b->row : a->column < b->column;
}

/* One day from each equal part of the job's, at a place in it that no number of years repeats. */
static int probed_day(const archive *self, size_t probe, size_t probes)
{
    const double place = (double)probe + fmod((double)probe * 0.618034, 1);
    return self->days[(size_t)(place * (double)self->facts.days / (double)probes)]->day;
}

static seaheat_status search_tile(archive *self, archive_reader *reader, const rectangle *tile,
                                  double *samples, bool *is_sea, candidate *best,
                                  seaheat_error *error)
{
    const size_t cells = rectangle_cells(tile);
    const size_t probes = size_min(self->facts.days, PROBED_DAYS);
    size_t unknown = cells;
    for (size_t i = 0; i < cells; i++) {
        is_sea[i] = false;
    }
    for (size_t probe = 0; probe < probes && unknown > 0; probe++) {
        TRY(archive_read(reader, probed_day(self, probe, probes), tile, samples, error));
        for (size_t i = 0; i < cells; i++) {
            if (is_sea[i] || isnan(sample_value(&self->facts.encoding, samples, i))) {
                continue;
            }
            is_sea[i] = true;
            unknown--;
            candidate next = {.row = tile->first[ROWS] + i / tile->count[COLUMNS],
                              .column = tile->first[COLUMNS] + i % tile->count[COLUMNS]};
            next.distance = arc_to_cell(self->input.longitude, self->input.latitude,
                                        &self->selection.grid, next.row, next.column);
            *best = is_nearer(&next, best) ? next : *best;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status search_selection(archive *self, candidate *best, seaheat_error *error)
{
    tiling tiles;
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
        status = search_tile(self, reader, &tile, samples, is_sea, best, error);
    }
    free(is_sea);
    free(samples);
    archive_reader_destroy(reader);
    return status;
}

/* A region that holds the circle. */
static region around(double longitude, double latitude, double radius)
{
    const bool holds_pole = fabs(latitude) + radius >= 90;
    const double reach =
        holds_pole ? 180
                   : asin(sin(radius * RADIANS_PER_DEGREE) / cos(latitude * RADIANS_PER_DEGREE)) /
                         RADIANS_PER_DEGREE;
    return (region){longitude - reach, longitude + reach + holds_pole, latitude - radius,
                    latitude + radius};
}

static seaheat_status take_cell(archive *self, const candidate *cell, seaheat_error *error)
{
    const grid *stored = &self->catalog.grid;
    const size_t row = (self->selection.window.first[ROWS] + cell->row) % stored->shape[ROWS];
    const size_t column =
        (self->selection.window.first[COLUMNS] + cell->column) % stored->shape[COLUMNS];
    tell_nearest(self->catalog.run, stored, row, column, cell->distance);
    selection one;
    TRY(select_window(stored, (rectangle){{row, column}, {1, 1}}, &self->memory, &one, error));
    return use_selection(self, one, error);
}

seaheat_status select_point(archive *self, seaheat_error *error)
{
    for (int quarters = 1; quarters <= 1024; quarters *= 4) {
        const double radius = quarters / 4.0;
        const region near = around(self->input.longitude, self->input.latitude, radius);
        selection cells;
        TRY(select_region(&self->catalog.grid, &near, &self->memory, &cells, error));
        candidate best = {.distance = INFINITY};
        if (grid_cells(&cells.grid) > 0) {
            TRY(use_selection(self, cells, error));
            TRY(search_selection(self, &best, error));
        }
        if (best.distance <= radius) {
            return take_cell(self, &best, error);
        }
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no sea cell for --point to take",
                self->input.paths[0]);
}
