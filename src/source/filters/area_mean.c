/* --area-mean: each day's mean over the cells that have a value, weighted by their areas. */

#include "source/filters/averaging.h"

static const double huge = 4096;

static void add_run(const averaging *state, const scanned_day *next, const cell_run *run)
{
    const sample_encoding encoding = state->source->facts.encoding;
    day_sums *kept = &state->sums[next->day * state->series + run->series];
    day_sums sums = *kept;
    for (size_t i = run->first; i < run->first + run->count; i++) {
        const double value = sample_value(&encoding, next->samples, i);
        if (isnan(value)) {
            continue;
        }
        sums.cells.count++;
        sums.without_area += state->weights[i] == 0;
        sums.cells.distances += state->distances[i];
        sums.weights += (int64_t)(state->weights[i] * whole_units);
        if (fabs(value) < huge) {
            sums.values += (int64_t)(state->weights[i] * value * whole_units);
        } else {
            sums.huge_values += state->weights[i] * value * whole_units;
        }
    }
    *kept = sums;
}

static void add_tile(void *context, const scanned_day *next)
{
    const averaging *state = context;
    for (size_t i = 0; i < state->run_count; i++) {
        add_run(state, next, &state->runs[i]);
    }
}

static cell_signature as_set(cell_sums cells)
{
    const double count = (double)cells.count;
    return (cell_signature){count, (double)cells.distances / distance_units / fmax(count, 1)};
}

static mean_origin trace_cells(const averaging *state, size_t series)
{
    mean_origin origin = {.chosen = as_set(state->chosen[series])};
    for (size_t day = 0; day < state->source->facts.days; day++) {
        const day_sums *sums = &state->sums[day * state->series + series];
        const cell_signature today = as_set(sums->cells);
        if (sums->weights > 0) {
            origin.fewest = origin.fewest > 0 ? fmin(origin.fewest, today.count) : today.count;
            origin.most = today.count > origin.most.count ? today : origin.most;
        }
    }
    return origin;
}

static seaheat_status trace_means(const averaging *state, seaheat_error *error)
{
    mean_origin *origins;
    TRY(ALLOCATE(&state->source->base.memory, origins, state->series, error));
    for (size_t i = 0; i < state->series; i++) {
        origins[i] = trace_cells(state, i);
    }
    state->source->facts.origin = (cell_origin){.means = origins, .mean_count = state->series};
    return SEAHEAT_OK;
}

static seaheat_status use_means(averaging *state, seaheat_error *error)
{
    archive *self = state->source;
    const size_t count = self->facts.days * state->series;
    double *means;
    TRY(begin_weighing(state, error));
    TRY(ALLOCATE(&state->memory, state->sums, count, error));
    const scanner how = {"averaging the area",
                         weigh_tile,
                         add_tile,
                         state,
                         state->sums,
                         .day_bytes = state->series * sizeof *state->sums};
    TRY(scan_archive(self, &how, error));
    TRY(ALLOCATE(&self->base.memory, means, count, error));
    bool omits_sea = false;
    for (size_t i = 0; i < count; i++) {
        const day_sums *sums = &state->sums[i];
        omits_sea |= sums->without_area > 0;
        means[i] = sums->weights > 0
                       ? ((double)sums->values + sums->huge_values) / (double)sums->weights
                       : NAN;
    }
    if (omits_sea) {
        tell(self->catalog.run, SEAHEAT_WARNING,
             "%s: some cells have values but no area, and weigh nothing in the mean",
             self->facts.input->paths[0]);
    }
    TRY(trace_means(state, error));
    TRY(drop_shifted_days(state, means, error));
    const grid cells = region_grid(state->regions);
    self->facts.encoding = decoding_to_doubles.encoding;
    self->facts.regions = NULL;
    hold_series(self, &cells, means);
    return SEAHEAT_OK;
}

seaheat_status reduce_to_area_mean(archive *self, seaheat_error *error)
{
    const region_set *regions = self->facts.regions;
    averaging state = {self, regions,
                       .series = grid_layers(self->facts.grid) * (regions ? regions->count : 1)};
    const seaheat_status status = use_means(&state, error);
    arena_free(&state.run_memory);
    arena_free(&state.memory);
    return status;
}
