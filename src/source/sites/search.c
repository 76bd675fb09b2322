/* Sites share the search for the sea. The grid is cut into patches, which are its stored blocks,
 * and each is sounded when a site first needs it. */
#include "base/threads.h"
#include "grid/nearest.h"
#include "source/filters/sounding.h"
#include "source/sites/sites.h"

enum {
    PLAIN_ROWS = 4, /* of a patch, where there are no blocks */
    PLAIN_COLUMNS = 64
};

typedef struct {
    size_t probes; /* so far */
    bool *is_sea;
    uint8_t *dropped; /* as in its selection */
} patch;

typedef struct {
    archive *source;
    size_t shape[2]; /* of a patch */
    size_t across;
    patch *patches;
    arena memory;
} patchwork;

/* A stored cell within its patch. */
typedef struct {
    patch *own;
    rectangle window;
    size_t index;
} patch_cell;

static patch_cell locate(const patchwork *self, size_t cell)
{
    const size_t *whole = self->source->catalog.grid.shape;
    const size_t at[2] = {cell / whole[COLUMNS], cell % whole[COLUMNS]};
    patch_cell found = {.own = &self->patches[at[ROWS] / self->shape[ROWS] * self->across +
                                              at[COLUMNS] / self->shape[COLUMNS]]};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        found.window.first[axis] = at[axis] - at[axis] % self->shape[axis];
        found.window.count[axis] =
            size_min(self->shape[axis], whole[axis] - found.window.first[axis]);
    }
    found.index = cell_within(&found.window, at[ROWS], at[COLUMNS]);
    return found;
}

/* One probe shows most of the sea. */
static seaheat_status sound_further(patchwork *self, patch *own, rectangle window,
                                    seaheat_error *error)
{
    archive *source = self->source;
    selection cells;
    if (own->probes == 0) {
        TRY(ALLOCATE(&self->memory, own->is_sea, rectangle_cells(&window), error));
    }
    own->probes = own->probes == 0 ? 1 : SEA_PROBES;
    TRY(select_window(&source->catalog.grid, window, &self->memory, &cells, error));
    TRY(use_selection(source, cells, error));
    own->dropped = source->selection.dropped;
    return sound_selection(source, own->probes, own->is_sea, error);
}

static seaheat_status sound_cell(patchwork *self, size_t cell, bool *is_sea, seaheat_error *error)
{
    const patch_cell at = locate(self, cell);
    while (at.own->probes == 0 || (!at.own->is_sea[at.index] && at.own->probes < SEA_PROBES)) {
        TRY(sound_further(self, at.own, at.window, error));
    }
    *is_sea = at.own->is_sea[at.index];
    return SEAHEAT_OK;
}

static size_t cell_found(const sea_search *search)
{
    return search->cell.first[ROWS] * search->cells->shape[COLUMNS] + search->cell.first[COLUMNS];
}

/* The nearest of all cells is usually sea, and then no other patch is needed. */
static seaheat_status search_patches(void *context, const selection *cells, sea_search *search,
                                     seaheat_error *error)
{
    const size_t columns = cells->grid.shape[COLUMNS];
    sea_search among_all = *search;
    for (size_t cell = 0; cell < grid_cells(&cells->grid); cell++) {
        offer_sea_cell(&among_all, cell / columns, cell % columns);
    }
    bool is_sea;
    TRY(sound_cell(context, cell_found(&among_all), &is_sea, error));
    if (is_sea) {
        *search = among_all;
        return SEAHEAT_OK;
    }
    for (size_t cell = 0; cell < grid_cells(&cells->grid); cell++) {
        if (is_dropped(cells, cell)) {
            continue;
        }
        TRY(sound_cell(context, stored_cell(cells, search->cells, cell), &is_sea, error));
        if (is_sea) {
            offer_sea_cell(search, cell / columns, cell % columns);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status find_site(patchwork *self, size_t site, seaheat_error *error)
{
    const archive *source = self->source;
    site_set *sites = source->sites;
    const name_list *names = &sites->list.names;
    sea_search search = {.path = source->input.paths[0],
                         .cells = &source->catalog.grid,
                         .longitude = sites->list.places[site].longitude,
                         .latitude = sites->list.places[site].latitude};
    seaheat_run_options quiet = *source->base.run; /* the outputs name each cell */
    quiet.message = NULL;
    arena scratch = {0};
    const seaheat_status status =
        find_nearest_sea(&search, search_patches, self, &quiet, &scratch, error);
    arena_free(&scratch);
    if (status == SEAHEAT_ERROR_INPUT) {
        error_append(error, " (the site \"%s\" in %s)", names->items[site], names->path);
    }
    TRY(status);
    sites->cells[site] = cell_found(&search);
    sites->distances[site] = search.arc * RADIANS_PER_DEGREE * EARTH_RADIUS_KM;
    const patch_cell at = locate(self, sites->cells[site]);
    for (size_t layer = 0; layer < grid_layers(&source->catalog.kept); layer++) {
        sites->is_dropped[layer * names->count + site] =
            is_dropped(&(selection){.dropped = at.own->dropped},
                       layer * rectangle_cells(&at.window) + at.index);
    }
    return SEAHEAT_OK;
}

static seaheat_status find_all(patchwork *self, seaheat_error *error)
{
    archive *source = self->source;
    site_set *sites = source->sites;
    const size_t count = sites->list.names.count;
    const size_t *whole = source->catalog.grid.shape;
    self->across = divide_up(whole[COLUMNS], self->shape[COLUMNS]);
    TRY(ALLOCATE(&self->memory, self->patches,
                 self->across * divide_up(whole[ROWS], self->shape[ROWS]), error));
    TRY(ALLOCATE(&source->memory, sites->cells, count, error));
    TRY(ALLOCATE(&source->memory, sites->distances, count, error));
    TRY(ALLOCATE(&source->memory, sites->is_dropped, count * grid_layers(&source->catalog.kept),
                 error));
    for (size_t site = 0; site < count; site++) {
        TRY(check_progress(source->base.run, "seeking the sea", (double)site / (double)count,
                           error));
        TRY(find_site(self, site, error));
    }
    return SEAHEAT_OK;
}

seaheat_status find_site_cells(archive *self, seaheat_error *error)
{
    const storage_shape *storage = &self->facts.storage;
    patchwork patches = {self, .shape = {PLAIN_ROWS, PLAIN_COLUMNS}};
    for (int axis = ROWS; storage->is_blocked && axis <= COLUMNS; axis++) {
        patches.shape[axis] = storage->axes[axis].block;
    }
    const seaheat_status status = find_all(&patches, error);
    arena_free(&patches.memory);
    return status;
}
