/* --regions: which of them each cell lies in. */
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "source/archive/state.h"
#include "source/regions/region_file.h"

/* A file's own name wins over its reading as FILE:VAR. */
static seaheat_status split_path(archive *self, const char **name, seaheat_error *error)
{
    const char *given = self->input.regions;
    const char *colon = access(given, F_OK) == 0 ? NULL : strrchr(given, ':');
    const size_t length = colon ? (size_t)(colon - given) : strlen(given);
    *name = colon && colon[1] ? colon + 1 : NULL;
    return ALLOCATED(self->choice_path = arena_print(&self->memory, "%.*s", (int)length, given),
                     error);
}

static seaheat_status read_by_content(region_file *file, file_pool *pool, const char *name,
                                      seaheat_error *error)
{
    const char *path = file->names.path;
    input_file *source = pool ? file_pool_add(pool, path) : NULL;
    content_kind content;
    TRY(ALLOCATED(source, error));
    TRY(file_content(source, &content, error));
    if (content == CONTENT_NETCDF) {
        return read_region_mask(file, source, name, error);
    }
    if (name) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: is not netCDF, so leave out \":%s\"", path,
                    name);
    }
    return read_geojson(file, source, error);
}

static seaheat_status check_cells(region_file *file, const region_set *regions,
                                  seaheat_error *error)
{
    bool *has_cell;
    TRY(ALLOCATE(&file->zones.scratch, has_cell, regions->count, error));
    for (size_t cell = 0; cell < file->zones.cells; cell++) {
        const size_t *starts = &regions->zone_starts[regions->cell_zones[cell]];
        for (size_t i = starts[0]; i < starts[1] && !is_dropped(file->cells, cell); i++) {
            has_cell[regions->members[i]] = true;
        }
    }
    const bool *lacking = memchr(has_cell, false, regions->count);
    if (lacking) {
        return FAIL(
            error, SEAHEAT_ERROR_INPUT,
            "%s: the region \"%s\" holds the centre of no cell of %s%s; check its place, or "
            "leave it out",
            file->names.path, regions->names[lacking - has_cell],
            file->files->main_file->found.path,
            file->files->input->has_region ? " within --region" : "");
    }
    return SEAHEAT_OK;
}

static uint64_t hash_regions(const region_set *regions, size_t cells)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < regions->count; i++) {
        hash = hash_text(hash, regions->names[i]);
    }
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t *starts = &regions->zone_starts[regions->cell_zones[cell]];
        for (size_t i = starts[0]; i < starts[1]; i++) {
            hash = random_next(&hash) ^ (cell * regions->count + regions->members[i]);
        }
    }
    return hash;
}

static seaheat_status settle_regions(archive *self, region_file *file, const char *name,
                                     seaheat_error *error)
{
    TRY(ALLOCATE(&self->memory, file->zones.cell_zones, file->zones.cells, error));
    file_pool *pool = file_pool_keeping_none();
    const seaheat_status status = read_by_content(file, pool, name, error);
    file_pool_destroy(pool);
    /* No flag passes over this file. */
    TRY(status == SEAHEAT_ERROR_DAMAGED ? SEAHEAT_ERROR_INPUT : status);
    TRY(check_names(&file->names, error));
    self->regions = (region_set){file->names.count, .names = file->names.items};
    TRY(finish_zoning(&file->zones, &self->memory, &self->regions, error));
    self->facts.choice_hash = hash_regions(&self->regions, file->zones.cells);
    return check_cells(file, &self->regions, error);
}

seaheat_status load_regions(archive *self, seaheat_error *error)
{
    const char *name;
    selection cells;
    TRY(split_path(self, &name, error));
    TRY(select_box(self, &cells, error));
    region_file file = {&self->catalog,
                        &cells,
                        {self->choice_path, "region", .memory = &self->memory},
                        {.cells = grid_cells(&cells.grid)}};
    const seaheat_status status = settle_regions(self, &file, name, error);
    arena_free(&file.zones.scratch);
    malloc_trim(0); /* or the job's plan would count the polygons as in use */
    return status;
}

seaheat_status keep_regions(archive *self, selection *cells, seaheat_error *error)
{
    self->facts.regions = &self->regions;
    for (size_t cell = 0; cell < grid_cells(&cells->grid); cell++) {
        if (self->regions.cell_zones[cell] == 0) {
            TRY(drop_cell(cells, cell, &self->memory, error));
        }
    }
    return SEAHEAT_OK;
}
