#include "pass/plan.h"

#include <math.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "kernel/slab.h"

enum {
    MEASURED_TILES = 64 /* with more, one of them is taken to be all sea */
};

bool shape_fits(shape_search *self, const plan_shape *shape)
{
    if (shape->memory_bytes < self->least_bytes) {
        self->least_bytes = shape->memory_bytes;
    }
    return shape->memory_bytes <= self->room.spare;
}

bool offer_shape(shape_search *self, const plan_shape *shape, double cost)
{
    const bool is_best = cost < self->best_cost;
    if (is_best) {
        self->best = *shape;
        self->best_cost = cost;
    }
    return is_best;
}

size_t team_sea_cells(const shape_search *self, const tile_option *tile, const plan_shape *shape)
{
    if (!has_land(&self->sea)) {
        return tile->cells;
    }
    size_t most = tile->whole_cells;
    arena memory = {0};
    tiling tiles;
    if (tile->count <= MEASURED_TILES && make_tiling(&self->source->facts->storage, shape->cuts,
                                                     &memory, &tiles, NULL) == SEAHEAT_OK) {
        most = 1;
        for (size_t i = 0; i < tile_count(&tiles); i++) {
            const rectangle area = tile_at(&tiles, i);
            most = size_max(most, count_sea(&self->sea, &area));
        }
    }
    arena_free(&memory);
    const size_t part = divide_up(most, (size_t)tile->ranks) + tile->axes[COLUMNS]->measure.longest;
    return tile->is_relayed ? size_min(part, most) : most;
}

/* An odd number of strips, so that a strip's blocks fall in different cache sets. */
size_t cube_row_bytes(const day_source *source, size_t cells)
{
    return (divide_up(cells, STRIP_CELLS) | 1) * STRIP_CELLS *
           sample_bytes(source->facts->encoding.type);
}

size_t shape_reader_bytes(const shape_search *self, const tile_option *tile,
                          const plan_shape *shape)
{
    const size_t day = tile->whole_cells * sample_bytes(self->source->facts->encoding.type);
    const bool needs_day = sorts_cells(shape->is_cube, &self->sea) && !tile->is_relayed;
    return tile->reader_bytes + (needs_day ? day : 0);
}

size_t shape_relay_bytes(const day_source *source, const tile_option *tile, const plan_shape *shape)
{
    const size_t inbox_row = shape->is_cube ? shape->row_bytes : 0;
    return tile->is_relayed ? relay_bytes(source, tile->whole_cells, inbox_row, shape->threads) : 0;
}

static void try_teams(shape_search *self, const tile_option *tile, int threads, int teams)
{
    const plan_shape shape = {{tile->axes[ROWS]->cut, tile->axes[COLUMNS]->cut},
                              tile->is_relayed,
                              threads,
                              .teams = teams};
    self->propose(self, tile, shape);
}

static void try_tiles(shape_search *self, const tile_options *tiles, int threads)
{
    for (int i = 0; i < tiles->count; i++) {
        const tile_option tile = tile_option_at(tiles, i);
        for (int teams = (int)size_min((size_t)threads, tile.most_teams); teams >= 1; teams /= 2) {
            try_teams(self, &tile, threads, teams);
        }
    }
}

/* The widest that fit and give every thread one. */
static void try_bands(shape_search *self, int threads)
{
    const size_t share = divide_up(grid_cells(self->source->facts->grid), (size_t)threads);
    size_t width = divide_up(size_min(self->band_cells, share), CELL_ALIGNMENT);
    for (; width >= 1 && self->best.threads == 0; width /= 2) {
        tile_options bands;
        list_band_option(self->source, width * CELL_ALIGNMENT, &bands);
        const tile_option tile = tile_option_at(&bands, 0);
        const int teams = (int)size_min((size_t)threads, tile.count);
        try_teams(self, &tile, teams, teams);
    }
}

void search_shapes(shape_search *self)
{
    self->least_bytes = UINT64_MAX;
    self->best = (plan_shape){0};
    self->best_cost = INFINITY;
    const bool is_read_in_bands = self->source->facts->storage.is_read_in_bands;
    tile_options tiles;
    if (!is_read_in_bands) {
        list_tile_options(self->source, rank_count(self->run), &tiles);
    }
    for (int threads = self->room.threads; threads >= 1 && self->best.threads == 0; threads /= 2) {
        if (is_read_in_bands) {
            try_bands(self, threads);
        } else {
            try_tiles(self, &tiles, threads);
        }
    }
}

seaheat_status find_shape(shape_search *search, seaheat_error *error)
{
    TRY(find_room(search->run, search->reserved_bytes, &search->room, error));
    search_shapes(search);
    return SEAHEAT_OK;
}

seaheat_status adopt_shape(const shape_search *search, arena *memory, pass_plan *plan,
                           seaheat_error *error)
{
    *plan = (pass_plan){search->best, .process_bytes = search->room.in_use + search->least_bytes,
                        .sea = search->sea};
    if (plan->shape.threads == 0) {
        return refuse_memory_limit(search->run, plan->process_bytes, error);
    }
    /* Ranks with other back ends may have chosen otherwise. */
    TRY(ranks_broadcast(search->run, &plan->shape, sizeof plan->shape, error));
    plan->process_bytes = search->room.in_use + plan->shape.memory_bytes;
    return make_tiling(&search->source->facts->storage, plan->shape.cuts, memory, &plan->tiles,
                       error);
}

seaheat_status choose_shape(shape_search *search, arena *memory, pass_plan *plan,
                            seaheat_error *error)
{
    TRY(find_shape(search, error));
    return adopt_shape(search, memory, plan, error);
}

seaheat_status plan_on_device(const day_source *source, size_t band_cells, int threads,
                              arena *memory, pass_plan *plan, seaheat_error *error)
{
    static const team_step step = {.band_work = &step, .bands_serve = {{1}}, .finishes = {{1}}};
    const size_t bands = divide_up(grid_cells(source->facts->grid), band_cells);
    const int teams = (int)size_min((size_t)threads, bands);
    *plan = (pass_plan){.shape = {.cuts[COLUMNS] = {band_cells, band_cells},
                                  .threads = teams,
                                  .teams = teams,
                                  .band_cells = band_cells,
                                  .bands = 1},
                        .steps = &step,
                        .step_count = 1};
    return make_tiling(&source->facts->storage, plan->shape.cuts, memory, &plan->tiles, error);
}

uint64_t spare_memory(const pass_plan *plan, const seaheat_run_options *run)
{
    return run->memory_bytes - size_min(plan->process_bytes, run->memory_bytes);
}

void lend_spare_memory(pass_plan *plan, const seaheat_run_options *run, sink *place)
{
    const tiling *tiles = &plan->tiles;
    const size_t across = tiles->count[COLUMNS];
    const size_t at_once = (size_t)plan->shape.teams * (size_t)rank_count(run);
    const size_t rows =
        size_min(divide_up(at_once, across), tiles->count[ROWS]) * tiles->longest[ROWS];
    const size_t open_cells = across > 1 && rows > 1 ? rows * tiles->edges[COLUMNS][across] : 0;
    plan->process_bytes += sink_borrow(place, spare_memory(plan, run), open_cells);
}
