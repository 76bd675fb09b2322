/* --area-mean: each day's mean over the cells that have a value, weighted by their areas. */
#include <float.h>
#include <stdlib.h>

#include "archive/cell_area.h"
#include "archive/scan.h"
#include "base/ranks.h"

/* Tiles follow the storage, and so would the rounding of a floating-point sum over them. Whole
 * numbers, here of 2^-50, add up the same in any order. */
typedef struct {
    __int128 weights;
    __int128 values;
    double huge_values; /* that do not fit, being no temperatures */
} day_sums;

static const double whole_units = 0x1p50;
static const double huge = 4096;

typedef struct {
    const archive *source;
    cell_areas areas;
    double largest_area;
    double *weights; /* of the current tile, from 0 to 1 */
    day_sums *sums;
} averaging;

static double area_at(const averaging *state, size_t row, size_t column)
{
    const grid *stored = state->areas.cells;
    const rectangle *window = &state->source->selection.window;
    const double area = cell_area(&state->areas, (window->first[ROWS] + row) % stored->shape[ROWS],
                                  (window->first[COLUMNS] + column) % stored->shape[COLUMNS]);
    return area > 0 ? area : 0;
}

static seaheat_status weigh_tile(void *context, const rectangle *tile, seaheat_error *error)
{
    averaging *state = context;
    free(state->weights);
    state->weights = malloc(rectangle_cells(tile) * sizeof *state->weights);
    if (!state->weights) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < rectangle_cells(tile); i++) {
        state->weights[i] = area_at(state, tile->first[ROWS] + i / tile->count[COLUMNS],
                                    tile->first[COLUMNS] + i % tile->count[COLUMNS]) /
                            state->largest_area;
    }
    return SEAHEAT_OK;
}

static void add_tile(void *context, const rectangle *tile, size_t day, const void *samples)
{
    const averaging *state = context;
    const sample_encoding encoding = state->source->facts.encoding;
    day_sums sums = state->sums[day];
    for (size_t i = 0; i < rectangle_cells(tile); i++) {
        const double value = sample_value(&encoding, samples, i);
        if (isnan(value)) {
            continue;
        }
        sums.weights += (int64_t)(state->weights[i] * whole_units);
        if (fabs(value) < huge) {
            sums.values += (int64_t)(state->weights[i] * value * whole_units);
        } else {
            sums.huge_values += state->weights[i] * value * whole_units;
        }
    }
    state->sums[day] = sums;
}

/* Each day is added up by one rank. */
static void carry_sums(parcel *load, void *context)
{
    const averaging *state = context;
    for (size_t day = 0; day < state->source->facts.days; day++) {
        bool is_there = state->sums[day].weights > 0;
        CARRY(load, is_there);
        if (is_there) {
            CARRY(load, state->sums[day]);
        }
    }
}

/* Where ice or cloud takes cells out of the mean, their leaving looks like a change of temperature.
 */
static void warn_if_area_varies(const archive *self, const day_sums *sums)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < self->facts.days; i++) {
        least = sums[i].weights > 0 ? fmin(least, (double)sums[i].weights) : least;
        most = fmax(most, (double)sums[i].weights);
    }
    if (least < 0.9 * most) {
        tell(self->catalog.run, SEAHEAT_WARNING,
             "--area-mean covers only %.0f%% of its largest area on some days, which moves the "
             "mean though no water has warmed or cooled",
             100 * least / most);
    }
}

seaheat_status reduce_to_area_mean(archive *self, seaheat_error *error)
{
    averaging state = {.source = self, .areas = measure_cells(&self->catalog.grid)};
    state.sums = arena_array(&self->memory, self->facts.days, sizeof *state.sums);
    double *series = arena_array(&self->memory, self->record.day_count, sizeof *series);
    if (!state.sums || !series) {
        return OUT_OF_MEMORY(error);
    }
    if (state.areas.basis == AREAS_UNKNOWN && grid_cells(&self->selection.grid) > 1) {
        tell(self->catalog.run, SEAHEAT_WARNING,
             "the cells are not on a grid of latitude and longitude, so --area-mean weighs them "
             "all the same");
    }
    state.largest_area = DBL_MIN;
    for (size_t row = 0; row < self->selection.grid.shape[ROWS]; row++) {
        for (size_t column = 0; column < self->selection.grid.shape[COLUMNS]; column++) {
            state.largest_area = fmax(state.largest_area, area_at(&state, row, column));
        }
    }
    const scanner how = {"averaging the area", weigh_tile, add_tile, &state};
    const seaheat_status status = scan_archive(self, &how, error);
    free(state.weights);
    TRY(status);
    TRY(ranks_share(self->catalog.run, carry_sums, &state, &self->memory, error));
    for (size_t i = 0; i < self->facts.days; i++) {
        const day_sums *sums = &state.sums[i];
        series[self->days[i] - self->record.days] =
            sums->weights > 0 ? ((double)sums->values + sums->huge_values) / (double)sums->weights
                              : NAN;
    }
    warn_if_area_varies(self, state.sums);
    use_series(self, series);
    return SEAHEAT_OK;
}
