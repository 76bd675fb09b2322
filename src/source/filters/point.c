/* --point: the nearest sea cell. */
#include "grid/nearest.h"
#include "source/filters/sounding.h"

static seaheat_status offer_sea(archive *self, sea_search *search, arena *memory,
                                seaheat_error *error)
{
    const size_t columns = self->layout.shape[COLUMNS];
    bool *is_sea;
    TRY(ALLOCATE(memory, is_sea, grid_cells(&self->layout), error));
    TRY(sound_selection(self, SEA_PROBES, is_sea, error));
    for (size_t cell = 0; cell < grid_cells(&self->layout); cell++) {
        if (is_sea[cell]) {
            offer_sea_cell(search, cell / columns, cell % columns);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status search_selection(void *context, const selection *cells, sea_search *search,
                                       seaheat_error *error)
{
    archive *self = context;
    TRY(use_selection(self, *cells, error));
    arena memory = {0};
    const seaheat_status status = offer_sea(self, search, &memory, error);
    arena_free(&memory);
    return status;
}

seaheat_status select_point(archive *self, seaheat_error *error)
{
    const grid *stored = &self->catalog.grid;
    if (!grid_has_places(stored)) {
        return refuse_placeless(&self->catalog, "--point", error);
    }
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
