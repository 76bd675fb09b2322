/* --area-mean: each day's mean over the cells that have a value, weighted by their areas. */

#include "source/filters/averaging.h"

static const double huge = 4096;

static void add_tile(void *context, const scanned_day *next)
{
    const averaging *state = context;
    const sample_encoding encoding = state->source->facts.encoding;
    day_sums sums = state->sums[next->day];
    for (size_t i = 0; i < rectangle_cells(next->tile); i++) {
        const double value = sample_value(&encoding, next->samples, i);
        if (isnan(value)) {
            continue;
        }
        sums.cells.count++;
        sums.cells.distances += state->distances[i];
        sums.weights += (int64_t)(state->weights[i] * whole_units);
        if (fabs(value) < huge) {
            sums.values += (int64_t)(state->weights[i] * value * whole_units);
        } else {
            sums.huge_values += state->weights[i] * value * whole_units;
        }
    }
    state->sums[next->day] = sums;
}

static cell_signature as_set(cell_sums cells)
{
    const double count = (double)cells.count;
    return (cell_signature){count, (double)cells.distances / distance_units / fmax(count, 1)};
}

static cell_origin trace_cells(const averaging *state)
{
    cell_origin origin = {.chosen = as_set(state->chosen)};
    for (size_t i = 0; i < state->source->facts.days; i++) {
        const cell_signature today = as_set(state->sums[i].cells);
        if (state->sums[i].weights > 0) {
            origin.fewest = origin.fewest > 0 ? fmin(origin.fewest, today.count) : today.count;
            origin.most = today.count > origin.most.count ? today : origin.most;
        }
    }
    return origin;
}

static seaheat_status use_means(averaging *state, seaheat_error *error)
{
    archive *self = state->source;
    double *means;
    TRY(begin_weighing(state, error));
    TRY(ALLOCATE(&state->memory, state->sums, self->facts.days, error));
    const scanner how = {"averaging the area",
                         weigh_tile,
                         add_tile,
                         state,
                         state->sums,
                         .day_bytes = sizeof *state->sums};
    TRY(scan_archive(self, &how, error));
    TRY(ALLOCATE(&self->base.memory, means, self->facts.days, error));
    for (size_t i = 0; i < self->facts.days; i++) {
        const day_sums *sums = &state->sums[i];
        means[i] = sums->weights > 0
                       ? ((double)sums->values + sums->huge_values) / (double)sums->weights
                       : NAN;
    }
    self->facts.origin = trace_cells(state);
    TRY(drop_shifted_days(state, means, error));
    self->selection = select_all(&(grid){.shape = {1, 1}});
    self->facts.encoding = decoding_to_doubles.encoding;
    source_hold(&self->base, means);
    return SEAHEAT_OK;
}

seaheat_status reduce_to_area_mean(archive *self, seaheat_error *error)
{
    averaging state = {.source = self};
    const seaheat_status status = use_means(&state, error);
    arena_free(&state.memory);
    return status;
}
