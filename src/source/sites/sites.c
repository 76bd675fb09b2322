/* --sites: the series of the sea cells nearest to some places, which stand in for the grid. */
#include "source/sites/sites.h"

#include <string.h>

#include "base/memory_limit.h"
#include "base/random.h"

static uint64_t hash_number(uint64_t hash, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return random_next(&hash) ^ bits;
}

seaheat_status load_sites(archive *self, seaheat_error *error)
{
    self->choice_path = self->input.sites;
    TRY(ALLOCATE(&self->memory, self->sites, 1, error));
    const site_list *list = &self->sites->list;
    TRY(read_site_list(self->choice_path, &self->memory, &self->sites->list, error));
    for (size_t i = 0; i < list->names.count; i++) {
        const uint64_t named = hash_text(self->facts.choice_hash, list->names.items[i]);
        self->facts.choice_hash =
            hash_number(hash_number(named, list->places[i].longitude), list->places[i].latitude);
    }
    return grid_has_places(&self->catalog.grid)
               ? SEAHEAT_OK
               : refuse_placeless(&self->catalog, "--sites", error);
}

static seaheat_status describe_sites(archive *self, grid *cells, seaheat_error *error)
{
    const site_set *sites = self->sites;
    const grid *stored = &self->catalog.grid;
    const size_t count = sites->list.names.count;
    const size_t columns = stored->shape[COLUMNS];
    *cells = (grid){{[COLUMNS] = "site"}, .shape = {1, count}};
    for (int which = LATITUDE; which <= LONGITUDE; which++) {
        double *values;
        TRY(ALLOCATE(&self->base.memory, values, count, error));
        for (size_t i = 0; i < count; i++) {
            values[i] =
                coordinate_at(stored, which, sites->cells[i] / columns, sites->cells[i] % columns);
        }
        cells->coordinates[which] =
            (coordinate){which == LATITUDE ? "lat" : "lon",
                         {[COLUMNS] = true},
                         values,
                         .is_float32 = stored->coordinates[which].is_float32};
    }
    cells->coordinates[COLUMN_COORDINATE] = (coordinate){"site",
                                                         {[COLUMNS] = true},
                                                         .labels = sites->list.names.items,
                                                         .long_name = "name of the site"};
    cells->coordinates[DISTANCE_COORDINATE] =
        (coordinate){"distance_km",
                     {[COLUMNS] = true},
                     sites->distances,
                     .units = "km",
                     .long_name = "distance from the site to its cell"};
    return SEAHEAT_OK;
}

/* Asks at once for all that the scan and the job after it will, so that one refusal is enough. */
static seaheat_status make_room(archive *self, void **samples, seaheat_error *error)
{
    const sample_encoding *encoding = &self->facts.encoding;
    const size_t count = self->facts.days * self->cells_in_day;
    const size_t span = (size_t)(self->base.days[self->facts.days - 1] - self->base.days[0]) + 1;
    seaheat_run_options run = *self->base.run;
    TRY(fit_threads(&run, count * sample_bytes(encoding->type) + series_job_bytes(span),
                    source_reader_bytes(&self->base, (size_t[]){1, 1}), error));
    TRY(ALLOCATED(*samples = arena_array(&self->base.memory, count, sample_bytes(encoding->type)),
                  error));
    fill_missing(encoding, *samples, 0, count);
    return SEAHEAT_OK;
}

seaheat_status select_sites(archive *self, seaheat_error *error)
{
    site_set *sites = self->sites;
    if (!sites->cells || sites->skipped_files != self->facts.skipped_files.count) {
        sites->skipped_files = self->facts.skipped_files.count;
        TRY(find_site_cells(self, error));
    }
    TRY(set_selection(self, select_all(&self->catalog.grid), error));
    self->cells_in_day = sites->list.names.count * grid_layers(self->facts.grid);
    self->facts.dropped.zero_land_cells = 0;
    void *samples;
    grid cells;
    TRY(make_room(self, &samples, error));
    TRY(self->base.run->dry_run ? SEAHEAT_OK : gather_sites(self, samples, error));
    TRY(describe_sites(self, &cells, error));
    hold_series(self, &cells, samples);
    return SEAHEAT_OK;
}
