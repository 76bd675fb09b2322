/* Comparing two saved climatologies, one variable and day to a task. */
#include <stdlib.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/threads.h"
#include "base/units.h"
#include "grid/layers.h"
#include "jobs/compare/tally.h"
#include "product/saved_search.h"

enum {
    SIDES = 2,
    BAND_CELLS = 1 << 18, /* read at a time */
};

/* One thread's means of reading one side. */
typedef struct {
    array_reader *reader;
    double *values;
} side_buffers;

typedef struct {
    seaheat_comparison result; /* first, so that the caller's pointer is this one */
    seaheat_difference differences[MAX_CURVE_VARIABLES];
    const char *lone_variables[SIDES][MAX_CURVE_VARIABLES];
    const char *lone_days[SIDES][MAX_SLOTS];
    arena memory; /* of the result's texts */
    bool is_out_of_memory;

    seaheat_run_options run;
    saved_result sides[SIDES];
    grid cells; /* of the first side, in all layers */
    alignment order;
    size_t *layers;    /* of the second side, for each of the first's */
    unit_change units; /* of the second side */
    /* What both sides have: each side's indexes of it. */
    size_t variables[MAX_CURVE_VARIABLES][SIDES];
    size_t days[MAX_SLOTS][SIDES];
    seaheat_month_day dates[MAX_SLOTS];
    arena scratch;
    side_buffers (*buffers)[SIDES]; /* for each thread */
    tally *tallies;                 /* for each task */
} compare_job;

static seaheat_status settle_units(compare_job *job, seaheat_error *error)
{
    const saved_result *sides = job->sides;
    temperature_scale scales[SIDES];
    for (int side = 0; side < SIDES; side++) {
        TRY(saved_scale(&sides[side], &scales[side], error));
    }
    if (sides[0].units && sides[1].units && !same_units(sides[0].units, sides[1].units) &&
        (scales[0] == SCALE_NONE || scales[1] == SCALE_NONE)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s is in \"%s\", but %s is in \"%s\"; convert one of them", sides[0].path,
                    sides[0].units, sides[1].path, sides[1].units);
    }
    TRY(find_unit_change(&sides[1].subject, scales[1], scales[0], sides[1].path, &job->units,
                         error));
    if (changes_values(job->units)) {
        tell(&job->run, SEAHEAT_NOTE, "%s is converted from %s to %s", sides[1].path,
             scale_name(scales[1]), scale_name(scales[0]));
    }
    return SEAHEAT_OK;
}

static seaheat_month_day day_at(const saved_result *side, size_t step)
{
    return (seaheat_month_day){side->steps[step].month, side->steps[step].day};
}

static seaheat_status pair_up(compare_job *job, seaheat_error *error)
{
    const saved_result *first = &job->sides[0];
    const saved_result *second = &job->sides[1];
    seaheat_comparison *result = &job->result;
    bool share_a_threshold = false;
    for (size_t i = 0; i < first->variable_count; i++) {
        const product_variable *own = &first->variables[i];
        const int other = saved_find_variable(second, own->meaning, own->percentile);
        if (other >= 0) {
            share_a_threshold |= own->meaning == MEANING_THRESHOLD;
            job->variables[result->variable_count][0] = i;
            job->variables[result->variable_count++][1] = (size_t)other;
        }
    }
    for (size_t i = 0; i < first->step_count; i++) {
        const int other = saved_find_day(second, day_at(first, i));
        if (other >= 0) {
            job->dates[result->days] = day_at(first, i);
            job->days[result->days][0] = i;
            job->days[result->days++][1] = (size_t)other;
        }
    }
    if (!share_a_threshold) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s and %s have no percentile in common",
                    first->path, second->path);
    }
    const curve_traits traits[SIDES] = {saved_traits(first), saved_traits(second)};
    if (traits[0].has_slopes && traits[1].has_slopes &&
        traits[0].first_year + traits[0].last_year != traits[1].first_year + traits[1].last_year) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s and %s are detrended to the middles of other baselines, so their curves "
                    "hold at different times",
                    first->path, second->path);
    }
    if (result->days == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s and %s have no day in common: one starts on %02d-%02d, the other on "
                    "%02d-%02d",
                    first->path, second->path, first->steps[0].month, first->steps[0].day,
                    second->steps[0].month, second->steps[0].day);
    }
    return SEAHEAT_OK;
}

static seaheat_status pair_layers(compare_job *job, seaheat_error *error)
{
    const saved_result *sides = job->sides;
    job->cells = stack_layers(&sides[0].cells, &sides[0].stack);
    TRY(ALLOCATE(&job->scratch, job->layers, grid_layers(&job->cells), error));
    for (int axis = MEMBERS; axis <= LEVELS; axis++) {
        const size_t lengths[SIDES] = {dimension_length(&sides[0].stack, axis),
                                       dimension_length(&sides[1].stack, axis)};
        if (lengths[0] != lengths[1]) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s and %s have different grids: %zu %s against %zu", sides[0].path,
                        sides[1].path, lengths[0], axis == MEMBERS ? "members" : "levels",
                        lengths[1]);
        }
    }
    for (size_t layer = 0; layer < grid_layers(&job->cells); layer++) {
        if (!find_same_layer(&sides[0].stack, layer, &sides[1].stack, &job->layers[layer])) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s and %s have different grids: only the first has %s", sides[0].path,
                        sides[1].path, layer_text(&job->cells, layer).text);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status allocate_buffers(compare_job *job, size_t tasks, seaheat_error *error)
{
    const size_t band_cells = size_min(BAND_CELLS, grid_cells(&job->sides[0].cells));
    size_t caches[SIDES];
    uint64_t each = 0;
    for (int side = 0; side < SIDES; side++) {
        const field *stored = saved_field(&job->sides[side], 0, job->days[0][side]);
        caches[side] = saved_cache_bytes(stored, side == 1 && job->order.is_transposed);
        each += band_cells * sizeof(double) + array_reader_bytes(&stored->array, caches[side]);
    }
    job->run.threads = (int)size_min((size_t)job->run.threads, tasks);
    TRY(fit_threads(&job->run, 0, each, error));

    TRY(ALLOCATE(&job->scratch, job->tallies, tasks, error));
    TRY(ALLOCATE(&job->scratch, job->buffers, (size_t)job->run.threads, error));
    for (int thread = 0; thread < job->run.threads; thread++) {
        for (int side = 0; side < SIDES; side++) {
            side_buffers *buffers = &job->buffers[thread][side];
            TRY(ALLOCATED(buffers->reader = array_reader_create(caches[side]), error));
            TRY(ALLOCATE(&job->scratch, buffers->values, band_cells, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status compare_area(const compare_job *job, size_t task, size_t layer,
                                   const rectangle *area, const side_buffers *buffers,
                                   seaheat_error *error)
{
    const size_t *variables = job->variables[task / job->result.days];
    const size_t *days = job->days[task % job->result.days];
    const grid *cells = &job->sides[0].cells;
    const rectangle areas[SIDES] = {*area, aligned_area(&job->order, cells, area)};
    const size_t layers[SIDES] = {layer, job->layers[layer]};
    const product_variable *own = &job->sides[1].variables[variables[1]];
    for (int side = 0; side < SIDES; side++) {
        TRY(saved_read(&job->sides[side], buffers[side].reader, variables[side],
                       own->has_steps ? days[side] : 0, layers[side], &areas[side],
                       buffers[side].values, error));
    }
    if (own->meaning != MEANING_AMOUNT) {
        unit_change how = job->units;
        how.is_difference |= own->meaning == MEANING_SLOPE;
        convert_values(how, buffers[1].values, rectangle_cells(area));
    }
    rectangle stacked = *area;
    stacked.first[ROWS] += layer * cells->shape[ROWS];
    tally_add(&job->tallies[task], &job->cells, &stacked, &job->order, buffers[0].values,
              buffers[1].values);
    return SEAHEAT_OK;
}

static seaheat_status compare_layer(const compare_job *job, size_t task, size_t layer, int thread,
                                    seaheat_error *error)
{
    const size_t *shape = job->sides[0].cells.shape;
    const size_t columns = size_min(shape[COLUMNS], BAND_CELLS);
    const size_t rows = BAND_CELLS / columns;
    for (size_t row = 0; row < shape[ROWS]; row += rows) {
        for (size_t column = 0; column < shape[COLUMNS]; column += columns) {
            const rectangle area = {
                {row, column},
                {size_min(rows, shape[ROWS] - row), size_min(columns, shape[COLUMNS] - column)}};
            TRY(compare_area(job, task, layer, &area, job->buffers[thread], error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status compare_field(void *context, size_t task, int thread, seaheat_error *error)
{
    const compare_job *job = context;
    const size_t which = job->variables[task / job->result.days][0];
    if (task % job->result.days > 0 && !job->sides[0].variables[which].has_steps) {
        return SEAHEAT_OK;
    }
    for (size_t layer = 0; layer < grid_layers(&job->cells); layer++) {
        TRY(compare_layer(job, task, layer, thread, error));
    }
    return SEAHEAT_OK;
}

static const char *keep(compare_job *job, const char *text)
{
    const char *copy = arena_print(&job->memory, "%s", text);
    job->is_out_of_memory |= !copy;
    return copy;
}

static void sum_up_variable(compare_job *job, size_t index)
{
    seaheat_difference *own = &job->differences[index];
    tally_days(&job->tallies[index * job->result.days], job->dates, job->result.days, own);
    for (int side = 0; side < SIDES; side++) {
        own->names[side] = keep(job, job->sides[side].variables[job->variables[index][side]].name);
    }
    const grid *cells = &job->cells;
    own->largest_at.place = keep(job, place_text(cells, own->largest_at.cell).text);
    own->first_missing.place = keep(job, place_text(cells, own->first_missing.cell).text);
}

static seaheat_text_list unpaired_variables(compare_job *job, int side)
{
    size_t count = 0;
    for (size_t i = 0; i < job->sides[side].variable_count; i++) {
        const product_variable *next = &job->sides[side].variables[i];
        if (saved_find_variable(&job->sides[1 - side], next->meaning, next->percentile) < 0) {
            const char *format = next->meaning == MEANING_THRESHOLD ? "%s (percentile %g)" : "%s";
            job->lone_variables[side][count++] =
                keep(job, short_print(format, next->name, next->percentile).text);
        }
    }
    return (seaheat_text_list){job->lone_variables[side], count};
}

/* 1 March follows 28 February too. */
static bool follows(calendar_kind calendar, date earlier, date later)
{
    const int common_year = 2001;
    if (later.month == earlier.month) {
        return later.day == earlier.day + 1;
    }
    return later.month == earlier.month + 1 && later.day == 1 &&
           earlier.day >= month_length(calendar, common_year, earlier.month);
}

static seaheat_text_list unpaired_days(compare_job *job, int side)
{
    const saved_result *own = &job->sides[side];
    const saved_result *other = &job->sides[1 - side];
    size_t count = 0;
    for (size_t i = 0; i < own->step_count; i++) {
        if (saved_find_day(other, day_at(own, i)) >= 0) {
            continue;
        }
        const date *first = &own->steps[i];
        while (i + 1 < own->step_count &&
               follows(own->calendar, own->steps[i], own->steps[i + 1]) &&
               saved_find_day(other, day_at(own, i + 1)) < 0) {
            i++;
        }
        const date *last = &own->steps[i];
        const short_text range = short_print(first == last ? "%02d-%02d" : "%02d-%02d:%02d-%02d",
                                             first->month, first->day, last->month, last->day);
        job->lone_days[side][count++] = keep(job, range.text);
    }
    return (seaheat_text_list){job->lone_days[side], count};
}

static seaheat_status sum_up(compare_job *job, seaheat_error *error)
{
    seaheat_comparison *result = &job->result;
    result->cells = grid_cells(&job->cells);
    result->is_reordered = is_reordered(&job->order);
    result->variables = job->differences;
    for (size_t i = 0; i < result->variable_count; i++) {
        sum_up_variable(job, i);
    }
    for (int side = 0; side < SIDES; side++) {
        result->unpaired_variables[side] = unpaired_variables(job, side);
        result->unpaired_days[side] = unpaired_days(job, side);
    }
    return ALLOCATED(!job->is_out_of_memory, error);
}

static seaheat_status run_job(compare_job *job, const char *first, const char *second,
                              const seaheat_run_options *run, seaheat_error *error)
{
    TRY(run_options_import(&job->run, run, error));
    TRY(saved_open_curves(first, &job->sides[0], error));
    TRY(saved_open_curves(second, &job->sides[1], error));
    TRY(align_grids(&job->sides[0].cells, first, &job->sides[1].cells, second, &job->order, error));
    TRY(pair_layers(job, error));
    TRY(settle_units(job, error));
    TRY(pair_up(job, error));
    const size_t tasks = job->result.variable_count * job->result.days;
    TRY(allocate_buffers(job, tasks, error));
    TRY(parallel_for(&job->run, "comparing", tasks, compare_field, job, error));
    return sum_up(job, error);
}

seaheat_status seaheat_compare(const char *first, const char *second,
                               const seaheat_run_options *run, seaheat_comparison **comparison,
                               seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    *comparison = NULL;
    if (!first || !second) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "two climatologies must be named");
    }
    compare_job *job = calloc(1, sizeof *job);
    TRY(ALLOCATED(job, error));
    const seaheat_status status = run_job(job, first, second, run, error);
    for (int side = 0; side < SIDES; side++) {
        for (int thread = 0; job->buffers && thread < job->run.threads; thread++) {
            array_reader_destroy(job->buffers[thread][side].reader);
        }
        saved_close(&job->sides[side]);
    }
    arena_free(&job->scratch);
    if (status != SEAHEAT_OK) {
        seaheat_comparison_free(&job->result);
        return status;
    }
    *comparison = &job->result;
    return SEAHEAT_OK;
}

void seaheat_comparison_free(seaheat_comparison *comparison)
{
    if (comparison) {
        arena_free(&((compare_job *)comparison)->memory);
        free(comparison);
    }
}
