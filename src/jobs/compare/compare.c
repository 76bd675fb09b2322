/* Comparing two saved climatologies, one variable and day to a task. */
#include <stdlib.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/threads.h"
#include "base/units.h"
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
    arena memory;              /* of the result */

    seaheat_run_options run;
    saved_result sides[SIDES];
    alignment order;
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

static int find_counterpart(const saved_result *other, const product_variable *own)
{
    return saved_find_variable(other, own->meaning, own->percentile);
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
        const int other = find_counterpart(second, &first->variables[i]);
        if (other >= 0) {
            share_a_threshold |= first->variables[i].meaning == MEANING_THRESHOLD;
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
    if (result->days == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s and %s have no day in common: one starts on %02d-%02d, the other on "
                    "%02d-%02d",
                    first->path, second->path, first->steps[0].month, first->steps[0].day,
                    second->steps[0].month, second->steps[0].day);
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

static seaheat_status compare_area(const compare_job *job, size_t task, const rectangle *area,
                                   const side_buffers *buffers, seaheat_error *error)
{
    const size_t *variables = job->variables[task / job->result.days];
    const size_t *days = job->days[task % job->result.days];
    const grid *cells = &job->sides[0].cells;
    const rectangle areas[SIDES] = {*area, aligned_area(&job->order, cells, area)};
    for (int side = 0; side < SIDES; side++) {
        TRY(saved_read(&job->sides[side], buffers[side].reader, variables[side], days[side],
                       &areas[side], buffers[side].values, error));
    }
    if (job->sides[1].variables[variables[1]].meaning != MEANING_AMOUNT) {
        convert_values(job->units, buffers[1].values, rectangle_cells(area));
    }
    tally_add(&job->tallies[task], cells, area, &job->order, buffers[0].values, buffers[1].values);
    return SEAHEAT_OK;
}

static seaheat_status compare_field(void *context, size_t task, int thread, seaheat_error *error)
{
    const compare_job *job = context;
    const size_t *shape = job->sides[0].cells.shape;
    const size_t columns = size_min(shape[COLUMNS], BAND_CELLS);
    const size_t rows = BAND_CELLS / columns;
    for (size_t row = 0; row < shape[ROWS]; row += rows) {
        for (size_t column = 0; column < shape[COLUMNS]; column += columns) {
            const rectangle area = {
                {row, column},
                {size_min(rows, shape[ROWS] - row), size_min(columns, shape[COLUMNS] - column)}};
            TRY(compare_area(job, task, &area, job->buffers[thread], error));
        }
    }
    return SEAHEAT_OK;
}

/* False when memory runs out, here and in the next three. */
static bool name_place(compare_job *job, seaheat_position *position)
{
    position->place =
        arena_print(&job->memory, "%s", place_text(&job->sides[0].cells, position->cell).text);
    return position->place;
}

static bool sum_up_variable(compare_job *job, size_t index, seaheat_difference *result)
{
    const size_t days = job->result.days;
    tally_days(&job->tallies[index * days], job->dates, days, result);
    for (int side = 0; side < SIDES; side++) {
        const char *name = job->sides[side].variables[job->variables[index][side]].name;
        result->names[side] = arena_print(&job->memory, "%s", name);
    }
    return result->names[0] && result->names[1] && name_place(job, &result->largest_at) &&
           name_place(job, &result->first_missing);
}

static bool list_unpaired_variables(compare_job *job, int side)
{
    const saved_result *own = &job->sides[side];
    const char **items = arena_array(&job->memory, own->variable_count, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; items && i < own->variable_count; i++) {
        const product_variable *next = &own->variables[i];
        if (find_counterpart(&job->sides[1 - side], next) < 0) {
            const char *format = next->meaning == MEANING_THRESHOLD ? "%s (percentile %g)" : "%s";
            items[count] = arena_print(&job->memory, format, next->name, next->percentile);
            if (!items[count++]) {
                return false;
            }
        }
    }
    job->result.unpaired_variables[side] = (seaheat_text_list){items, count};
    return items;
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

static bool list_unpaired_days(compare_job *job, int side)
{
    const saved_result *own = &job->sides[side];
    const saved_result *other = &job->sides[1 - side];
    const char **items = arena_array(&job->memory, own->step_count, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; items && i < own->step_count; i++) {
        if (saved_find_day(other, day_at(own, i)) >= 0) {
            continue;
        }
        const size_t first = i;
        while (i + 1 < own->step_count &&
               follows(own->calendar, own->steps[i], own->steps[i + 1]) &&
               saved_find_day(other, day_at(own, i + 1)) < 0) {
            i++;
        }
        items[count] = arena_print(&job->memory, first == i ? "%02d-%02d" : "%02d-%02d:%02d-%02d",
                                   own->steps[first].month, own->steps[first].day,
                                   own->steps[i].month, own->steps[i].day);
        if (!items[count++]) {
            return false;
        }
    }
    job->result.unpaired_days[side] = (seaheat_text_list){items, count};
    return items;
}

static seaheat_status sum_up(compare_job *job, seaheat_error *error)
{
    seaheat_comparison *result = &job->result;
    result->cells = grid_cells(&job->sides[0].cells);
    result->is_reordered = is_reordered(&job->order);
    seaheat_difference *variables =
        arena_array(&job->memory, result->variable_count, sizeof *variables);
    result->variables = variables;
    bool has_room = variables;
    for (size_t i = 0; has_room && i < result->variable_count; i++) {
        has_room = sum_up_variable(job, i, &variables[i]);
    }
    for (int side = 0; has_room && side < SIDES; side++) {
        has_room = list_unpaired_variables(job, side) && list_unpaired_days(job, side);
    }
    return ALLOCATED(has_room, error);
}

static seaheat_status run_job(compare_job *job, const char *first, const char *second,
                              const seaheat_run_options *run, seaheat_error *error)
{
    TRY(run_options_import(&job->run, run, error));
    TRY(saved_open_curves(first, &job->sides[0], error));
    TRY(saved_open_curves(second, &job->sides[1], error));
    TRY(align_grids(&job->sides[0].cells, first, &job->sides[1].cells, second, &job->order, error));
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
