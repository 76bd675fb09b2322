/* What each cell counts in an area mean. */
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "grid/nearest.h"
#include "source/filters/averaging.h"

enum {
    WEIGHED_CELLS = 1 << 14 /* in one task */
};

/* From a place about which no grid is symmetrical. Cells without places are laid out by their
 * indexes. */
static uint32_t distance_of(const grid *cells, size_t row, size_t column)
{
    const double arc = grid_has_places(cells)
                           ? arc_to_cell(23.456, 12.345, cells, row, column)
                           : fmod(hypot((double)row + 0.3, (double)column + 0.7), 180);
    return arc > 0 ? (uint32_t)(arc * distance_units) : 0;
}

static seaheat_status weigh_some(void *context, size_t task, int thread, seaheat_error *error)
{
    (void)thread;
    (void)error;
    const averaging *state = context;
    const rectangle *tile = &state->tile;
    const grid *cells = &state->source->layout;
    const size_t end = size_min((task + 1) * WEIGHED_CELLS, rectangle_cells(tile));
    for (size_t i = task * WEIGHED_CELLS; i < end; i++) {
        const size_t row = (tile->first[ROWS] + i / tile->count[COLUMNS]) % cells->shape[ROWS];
        const size_t column = tile->first[COLUMNS] + i % tile->count[COLUMNS];
        state->weights[i] = cell_area(&state->areas, row, column);
        if (state->distances) {
            state->distances[i] = distance_of(cells, row, column);
        }
    }
    return SEAHEAT_OK;
}

/* On threads, since a huge grid takes long enough for a signal to come. */
static seaheat_status measure_tile(averaging *state, const rectangle *tile, seaheat_error *error)
{
    state->tile = *tile;
    return parallel_for(state->source->catalog.run, "weighing the cells",
                        divide_up(rectangle_cells(tile), WEIGHED_CELLS), weigh_some, state, error);
}

static seaheat_status find_largest_area(averaging *state, seaheat_error *error)
{
    const tiling *tiles = &state->tiles;
    for (size_t index = 0; index < tile_count(tiles); index++) {
        const rectangle tile = tile_at(tiles, index);
        TRY(measure_tile(state, &tile, error));
        for (size_t i = 0; i < rectangle_cells(&tile); i++) {
            state->largest_area = fmax(state->largest_area, state->weights[i]);
        }
    }
    if (state->largest_area == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: none of the cells has an area for --area-mean; mend their areas or "
                    "coordinates",
                    state->source->catalog.main_file->found.path);
    }
    return SEAHEAT_OK;
}

/* In each series that holds the first of those cells, which are of one layer and zone. */
static seaheat_status add_runs(averaging *state, const cell_span *tile, size_t first, size_t count,
                               seaheat_error *error)
{
    const region_set *regions = state->regions;
    const grid *cells = &state->source->selection.grid;
    const size_t cell = span_cell(cells, tile, first);
    cell_run run = {first, count, .series = cell / layer_cells(cells)};
    if (!regions) {
        return APPEND(&state->run_memory, state->runs, state->run_count, run, error);
    }
    const size_t before = run.series * regions->count;
    const size_t *starts = &regions->zone_starts[regions->cell_zones[cell % layer_cells(cells)]];
    for (size_t i = starts[0]; i < starts[1]; i++) {
        run.series = before + regions->members[i];
        TRY(APPEND(&state->run_memory, state->runs, state->run_count, run, error));
    }
    return SEAHEAT_OK;
}

static bool count_alike(const averaging *state, size_t a, size_t b)
{
    const size_t cells = grid_cells(&state->source->layout);
    const uint32_t *zones = state->regions ? state->regions->cell_zones : NULL;
    return a / cells == b / cells && (!zones || zones[a % cells] == zones[b % cells]);
}

static seaheat_status list_runs(averaging *state, const cell_span *tile, seaheat_error *error)
{
    const grid *cells = &state->source->selection.grid;
    arena_free(&state->run_memory);
    state->runs = NULL;
    state->run_count = 0;
    for (size_t first = 0, end = 0; first < tile->count; first = end) {
        const size_t cell = span_cell(cells, tile, first);
        while (end < tile->count && count_alike(state, cell, span_cell(cells, tile, end))) {
            end++;
        }
        TRY(add_runs(state, tile, first, end - first, error));
    }
    return SEAHEAT_OK;
}

seaheat_status weigh_tile(void *context, const rectangle *tile, seaheat_error *error)
{
    averaging *state = context;
    const selection *cells = &state->source->selection;
    const cell_span all = {*tile, 0, rectangle_cells(tile)};
    TRY(measure_tile(state, tile, error));
    for (size_t i = 0; i < all.count; i++) {
        state->weights[i] /= state->largest_area;
    }
    TRY(list_runs(state, &all, error));
    for (const cell_run *run = state->runs; run < state->runs + state->run_count; run++) {
        for (size_t i = run->first; i < run->first + run->count; i++) {
            if (!cells->dropped || !is_dropped(cells, span_cell(&cells->grid, &all, i))) {
                state->chosen[run->series].count++;
                state->chosen[run->series].distances += state->distances[i];
            }
        }
    }
    return SEAHEAT_OK;
}

/* Asks at once for all that the scan and the job after it will, so that one refusal is enough. */
static seaheat_status check_memory(const averaging *state, seaheat_error *error)
{
    const archive *self = state->source;
    const tiling *tiles = &state->tiles;
    const size_t tile_bytes = tile_capacity(tiles) * sizeof(double);
    const size_t span = (size_t)(self->base.days[self->facts.days - 1] - self->base.days[0]) + 1;
    const size_t own = state->areas.bytes + tile_bytes + tile_capacity(tiles) * sizeof(uint32_t) +
                       span * state->series * (sizeof(day_sums) + sizeof(double)) +
                       series_job_bytes(span) + cover_bytes(state);
    seaheat_run_options run = *self->catalog.run;
    return fit_threads(&run, own, 2 * tile_bytes + source_reader_bytes(&self->base, tiles->longest),
                       error);
}

static seaheat_status read_main_areas(averaging *state, open_file *main_file, seaheat_error *error)
{
    const catalog *files = &state->source->catalog;
    TRY(open_for_areas(files, main_file, error));
    TRY(find_areas(main_file, &files->grid, state->source->selection.window, &state->areas, error));
    TRY(check_memory(state, error));
    return read_areas(main_file, &state->memory, &state->areas, error);
}

static seaheat_status measure_cells(averaging *state, seaheat_error *error)
{
    static const double lone_area = 1;
    const catalog *files = &state->source->catalog;
    const selection *cells = &state->source->selection;
    state->areas = (cell_areas){&files->grid, cells->window,
                                .listed = rectangle_cells(&cells->window) == 1 ? &lone_area : NULL,
                                .given = files->array ? files->array->areas : NULL};
    if (state->areas.listed || state->areas.given) {
        return check_memory(state, error);
    }
    open_file main_file;
    const seaheat_status status = read_main_areas(state, &main_file, error);
    close_source(&main_file);
    return status;
}

seaheat_status begin_weighing(averaging *state, seaheat_error *error)
{
    TRY(make_scan_tiling(&state->source->facts.storage, &state->memory, &state->tiles, error));
    TRY(measure_cells(state, error));
    const size_t cells = tile_capacity(&state->tiles);
    TRY(ALLOCATE(&state->memory, state->weights, cells, error));
    uint32_t *distances;
    TRY(ALLOCATE(&state->memory, distances, cells, error));
    TRY(ALLOCATE(&state->memory, state->chosen, state->series, error));
    TRY(find_largest_area(state, error));
    state->distances = distances; /* which that pass could do without */
    return SEAHEAT_OK;
}
