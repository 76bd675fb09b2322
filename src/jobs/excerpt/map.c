/* One variable on one day or year, thinned to what a picture can show. */
#include "base/numbers.h"
#include "base/threads.h"
#include "grid/selection.h"
#include "jobs/excerpt/excerpt.h"
#include "product/daily.h"

enum {
    /* The search for the sea reads up to so many further steps, and about so many values. */
    MOST_PROBES = 12,
    PROBED_VALUES = 60 * 1000 * 1000
};

typedef struct {
    size_t strides[2];
    size_t columns;
    double *values;
    bool *is_sea;
    bool is_zero_on_land; /* as a climatology's count of samples is */
} thinning;

static short_text step_text(const saved_result *source, size_t step)
{
    const date when = source->steps[step];
    if (source->kind == SEAHEAT_RESULT_DAILY) {
        return day_text(source->calendar, day_from_date(source->calendar, when));
    }
    return source->kind == SEAHEAT_RESULT_ANNUAL ? short_print("%d", when.year)
                                                 : short_print("%02d-%02d", when.month, when.day);
}

static seaheat_status choose_step(const extraction *job, const product_variable *shown,
                                  size_t *step, seaheat_error *error)
{
    const seaheat_excerpt_options *options = &job->options;
    const saved_result *source = &job->source;
    const char *unit = options->has_day ? "day" : "year";
    if (!shown->has_steps && (options->has_year || options->has_day)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: \"%s\" is one map for all %ss; leave out --%s",
                    source->path, shown->name, unit, unit);
    }
    for (*step = source->step_count; (*step)-- > 0;) {
        const date when = source->steps[*step];
        if ((!options->has_year || when.year == options->year) &&
            (!options->has_day ||
             (when.month == options->day.month && when.day == options->day.day))) {
            return SEAHEAT_OK;
        }
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no such %s; it runs from %s to %s",
                source->path, unit, step_text(source, 0).text,
                step_text(source, source->step_count - 1).text);
}

static seaheat_status choose_cells(extraction *job, selection *cells, seaheat_error *error)
{
    const seaheat_excerpt_options *options = &job->options;
    saved_result *source = &job->source;
    *cells = select_all(&source->cells);
    if (options->has_region) {
        const region wanted = {options->west, options->east, options->south, options->north};
        TRY(select_region(&source->cells, &wanted, &source->memory, cells, error));
    }
    if (grid_cells(&cells->grid) == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no cell%s", source->path,
                    options->has_region ? " in that region (WEST,EAST,SOUTH,NORTH)" : "");
    }
    return SEAHEAT_OK;
}

static void keep_some(void *context, size_t row, size_t column, double value)
{
    thinning *thin = context;
    if (row % thin->strides[ROWS] == 0 && column % thin->strides[COLUMNS] == 0) {
        const size_t cell =
            row / thin->strides[ROWS] * thin->columns + column / thin->strides[COLUMNS];
        const bool is_land = thin->is_zero_on_land && value == 0 && !thin->is_sea[cell];
        thin->values[cell] = is_land ? NAN : value;
        thin->is_sea[cell] |= !isnan(thin->values[cell]);
    }
}

/* A cell that has a value at other times is sea, though ice or cloud may hide it now. Steps that
 * follow the golden ratio spread over the seasons, whatever the length of the record. */
static seaheat_status find_sea(extraction *job, const rectangle *window, thinning thin,
                               seaheat_error *error)
{
    const saved_result *source = &job->source;
    const double golden_ratio = 1.618033988749895;
    const size_t steps = source->step_count;
    const size_t probes = size_min(divide_up(PROBED_VALUES, rectangle_cells(window)), MOST_PROBES);
    /* Samples also tell of sea that has too few for a mean. Release 0.1.0 counted some on land. */
    size_t which;
    thin.is_zero_on_land =
        source->subject.is_whole && saved_choose(source, "samples", &which, NULL) == SEAHEAT_OK;
    which = thin.is_zero_on_land ? which : source->sea_variable;
    for (size_t i = 0; i < size_min(probes, steps); i++) {
        const size_t step =
            steps <= probes ? i : (size_t)(fmod((double)i * golden_ratio, 1) * (double)steps);
        TRY(check_progress(&job->run, "finding the coast", (double)i / (double)probes, error));
        TRY(saved_scan(source, which, step, job->layer, window, keep_some, &thin, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_p_values(extraction *job, size_t shown, const rectangle *window,
                                    thinning thin, seaheat_error *error)
{
    size_t which;
    if (!find_companion(job, shown, "_p", &which)) {
        return SEAHEAT_OK;
    }
    TRY(ALLOCATE(&job->memory, thin.values, job->map.rows * job->map.columns, error));
    job->map.p_values = thin.values;
    return saved_scan(&job->source, which, 0, job->layer, window, keep_some, &thin, error);
}

static void keep_greatest(void *context, size_t row, size_t column, double value)
{
    (void)row, (void)column;
    *(double *)context = fmax(*(double *)context, value);
}

/* The year nearest to one end in which any of the window's cells is complete. */
static seaheat_status find_complete_year(extraction *job, const rectangle *window, bool is_last,
                                         seaheat_date *year, seaheat_error *error)
{
    const saved_result *source = &job->source;
    size_t coverage;
    double least;
    double most = NAN;
    TRY(saved_choose_coverage(source, &coverage, &least, error));
    for (size_t i = 0; i < source->step_count && !(most >= least); i++) {
        const size_t step = is_last ? source->step_count - 1 - i : i;
        TRY(saved_scan(source, coverage, step, job->layer, window, keep_greatest, &most, error));
        *year = most >= least ? public_date(source->steps[step]) : *year;
    }
    return SEAHEAT_OK;
}

/* A trend or a mean is of the complete years. */
static seaheat_status date_summary(extraction *job, size_t shown, const rectangle *window,
                                   seaheat_error *error)
{
    const saved_result *source = &job->source;
    const product_variable *own = &source->variables[shown];
    if (own->has_steps || same_name(own->name, monthly_maximum.name)) {
        return SEAHEAT_OK;
    }
    if (source->has_lost_years) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: lacks some of the years that \"%s\" is of; draw the whole result, or "
                    "detect again with --period",
                    source->path, own->name);
    }
    TRY(find_complete_year(job, window, false, &job->facts.first_day, error));
    return find_complete_year(job, window, true, &job->facts.last_day, error);
}

/* Every sea cell has one. Its values are then overwritten. */
static seaheat_status read_coverage(extraction *job, size_t shown, size_t step,
                                    const rectangle *window, thinning *thin, seaheat_error *error)
{
    size_t coverage;
    double least;
    TRY(saved_choose_coverage(&job->source, &coverage, &least, error));
    TRY(saved_scan(&job->source, coverage, step, job->layer, window, keep_some, thin, error));
    if (!job->source.variables[shown].has_steps) {
        return SEAHEAT_OK;
    }
    seaheat_map *map = &job->map;
    bool *marks = arena_array(&job->memory, map->rows * map->columns, sizeof *marks);
    TRY(ALLOCATED(marks, error));
    for (size_t i = 0; i < map->rows * map->columns; i++) {
        marks[i] = thin->values[i] < least;
    }
    map->is_incomplete = marks;
    return SEAHEAT_OK;
}

static void keep_footprint(const extraction *job, const rectangle *window, thinning *thin)
{
    const size_t *shape = job->source.cells.shape;
    for (size_t i = 0; i < job->map.rows * job->map.columns; i++) {
        const size_t row = window->first[ROWS] + i / thin->columns * thin->strides[ROWS];
        const size_t column = window->first[COLUMNS] + i % thin->columns * thin->strides[COLUMNS];
        const double days =
            job->footprint[row % shape[ROWS] * shape[COLUMNS] + column % shape[COLUMNS]];
        thin->values[i] = days > 0 ? days : NAN;
        thin->is_sea[i] = !isnan(days);
    }
}

static seaheat_status read_values(extraction *job, size_t shown, size_t step,
                                  const rectangle *window, thinning *thin, seaheat_error *error)
{
    saved_result *source = &job->source;
    seaheat_map *map = &job->map;
    const size_t count = map->rows * map->columns;
    map->values = thin->values = arena_array(&job->memory, count, sizeof *thin->values);
    map->is_sea = thin->is_sea = arena_array(&job->memory, count, sizeof *thin->is_sea);
    TRY(ALLOCATED(thin->values && thin->is_sea, error));
    if (job->footprint) {
        keep_footprint(job, window, thin);
        return SEAHEAT_OK;
    }
    TRY(find_sea(job, window, *thin, error));
    if (source->kind == SEAHEAT_RESULT_ANNUAL) {
        TRY(date_summary(job, shown, window, error));
        TRY(read_coverage(job, shown, step, window, thin, error));
        TRY(read_p_values(job, shown, window, *thin, error));
    }
    thin->is_zero_on_land = same_name(source->variables[shown].name, "samples");
    TRY(saved_scan(source, shown, step, job->layer, window, keep_some, thin, error));
    for (size_t i = 0; i < count; i++) {
        if (!isnan(map->values[i])) {
            return SEAHEAT_OK;
        }
    }
    tell(&job->run, SEAHEAT_WARNING, "%s: every value of that map is missing", source->path);
    return SEAHEAT_OK;
}

/* Stations outside the region get no place. */
static seaheat_status place_cells(extraction *job, const selection *cells, const size_t strides[2],
                                  seaheat_error *error)
{
    seaheat_map *map = &job->map;
    const size_t count = map->rows * map->columns;
    double *longitudes = arena_array(&job->memory, count, sizeof *longitudes);
    double *latitudes = arena_array(&job->memory, count, sizeof *latitudes);
    bool *is_outside = arena_array(&job->memory, count, sizeof *is_outside);
    TRY(ALLOCATED(longitudes && latitudes && is_outside, error));
    map->is_outside = cells->dropped ? is_outside : NULL;
    map->has_places = grid_has_places(&cells->grid);
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / map->columns * strides[ROWS];
        const size_t column = i % map->columns * strides[COLUMNS];
        is_outside[i] = is_dropped(cells, row * cells->grid.shape[COLUMNS] + column);
        if (map->rows == 1 && is_outside[i]) {
            longitudes[i] = latitudes[i] = NAN;
        } else if (map->has_places) {
            longitudes[i] = coordinate_at(&cells->grid, LONGITUDE, row, column);
            latitudes[i] = coordinate_at(&cells->grid, LATITUDE, row, column);
        } else {
            longitudes[i] = (double)column;
            latitudes[i] = (double)row;
        }
    }
    map->longitudes = longitudes;
    map->latitudes = latitudes;
    return SEAHEAT_OK;
}

seaheat_status extract_map(extraction *job, seaheat_error *error)
{
    size_t which;
    selection cells;
    size_t step = 0;
    TRY(saved_choose(&job->source, job->options.variable, &which, error));
    const product_variable *shown = &job->source.variables[which];
    TRY(name_excerpt(job, shown, error));
    TRY(choose_step(job, shown, &step, error));
    TRY(choose_cells(job, &cells, error));

    const size_t *shape = cells.grid.shape;
    const size_t side = SEAHEAT_MAX_MAP_SIDE;
    thinning thin = {.strides = {divide_up(shape[ROWS], side),
                                 divide_up(shape[COLUMNS], shape[ROWS] == 1 ? side * side : side)}};
    seaheat_map *map = &job->map;
    map->rows = divide_up(shape[ROWS], thin.strides[ROWS]);
    map->columns = thin.columns = divide_up(shape[COLUMNS], thin.strides[COLUMNS]);
    map->is_dated = shown->has_steps;
    map->date = public_date(job->source.steps[step]);
    TRY(read_values(job, which, step, &cells.window, &thin, error));
    return place_cells(job, &cells, thin.strides, error);
}
