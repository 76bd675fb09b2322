/* One cell of a result: choosing it, and its climatology or its years. */
#include "base/slots.h"
#include "base/threads.h"
#include "grid/alignment.h"
#include "jobs/excerpt/excerpt.h"
#include "product/saved_search.h"

enum {
    /* A cell is sea if it has a value at any of these. A prime, so that they spread over the
     * seasons. */
    PROBED_STEPS = 23
};

static seaheat_status find_by_place(extraction *job, rectangle *cell, seaheat_error *error)
{
    if (job->source.kind == SEAHEAT_RESULT_EVENTS) {
        return find_event_cell(job, cell, error);
    }
    const size_t count = job->options.all_levels ? level_count(&job->source.stack) : 1;
    size_t *layers;
    TRY(ALLOCATE(&job->memory, layers, count, error));
    for (size_t i = 0; i < count; i++) {
        layers[i] = job->layer + i;
    }
    return saved_nearest_sea(&job->source, layers, count, job->options.longitude,
                             job->options.latitude, PROBED_STEPS, &job->run, cell, error);
}

static seaheat_status find_by_name(const extraction *job, rectangle *cell, seaheat_error *error)
{
    const grid *cells = &job->source.cells;
    const char *name = job->options.name;
    error_set(error, name ? "%s: has no site, region or station \"%s\"" : "%s: has several series",
              job->source.path, name);
    for (size_t i = 0; i < grid_cells(cells) && cell_name(cells, i); i++) {
        if (same_name(cell_name(cells, i), name)) {
            *cell = (rectangle){{0, i}, {1, 1}};
            return SEAHEAT_OK;
        }
        error_append(error, "%s %s", i ? "," : "; pass --name with one of:", cell_name(cells, i));
    }
    return SEAHEAT_ERROR_INPUT;
}

seaheat_status choose_cell(extraction *job, rectangle *cell, seaheat_error *error)
{
    const grid *cells = &job->source.cells;
    *cell = whole_grid(cells);
    TRY(job->options.has_point ? find_by_place(job, cell, error) : SEAHEAT_OK);
    const bool needs_name = !job->options.has_point && grid_cells(cells) > 1;
    TRY(job->options.name || needs_name ? find_by_name(job, cell, error) : SEAHEAT_OK);
    const char *name = cell_name(cells, cell->first[COLUMNS]);
    if (name) {
        const char *layer = job->facts.choice;
        job->facts.choice = arena_print(&job->memory, "%s %s%s%s", cells->dimensions[COLUMNS], name,
                                        *layer ? ", " : "", layer);
        TRY(ALLOCATED(job->facts.choice, error));
    }
    if (grid_has_places(cells)) {
        job->series.longitude =
            coordinate_at(cells, LONGITUDE, cell->first[ROWS], cell->first[COLUMNS]);
        job->series.latitude =
            coordinate_at(cells, LATITUDE, cell->first[ROWS], cell->first[COLUMNS]);
    }
    return SEAHEAT_OK;
}

seaheat_status read_cell(extraction *job, const saved_result *from, size_t which, size_t layer,
                         const rectangle *cell, size_t first, size_t count, double **values,
                         seaheat_error *error)
{
    const size_t steps_between_reports = 32;
    TRY(ALLOCATE(&job->memory, *values, count, error));
    array_reader *reader = array_reader_create(0);
    seaheat_status status = ALLOCATED(reader, error);
    for (size_t i = 0; i < count && status == SEAHEAT_OK; i++) {
        status = saved_read(from, reader, which, first + i, layer, cell, *values + i, error);
        if (status == SEAHEAT_OK && i % steps_between_reports == 0) {
            status =
                check_progress(&job->run, "reading the series", (double)i / (double)count, error);
        }
    }
    array_reader_destroy(reader);
    return status;
}

/* Days that lie between two of the climatology's, and that it lacks, are missing. */
static seaheat_status spread_over_year(extraction *job, const double *mean, const double *threshold,
                                       seaheat_error *error)
{
    const saved_result *saved = &job->source;
    arena *memory = &job->memory;
    seaheat_date *dates = arena_array(memory, MAX_SLOTS, sizeof *dates);
    double *means = arena_array(memory, MAX_SLOTS, sizeof *means);
    double *thresholds = arena_array(memory, MAX_SLOTS, sizeof *thresholds);
    TRY(ALLOCATED(dates && means && thresholds, error));
    slot_table year;
    list_slots(saved->calendar, saved_find_day(saved, (seaheat_month_day){2, 29}) < 0, &year);
    seaheat_series *series = &job->series;
    for (int i = 0, count = 0; i < year.count; i++) {
        const seaheat_month_day when = {year.slots[i].month, year.slots[i].day};
        const int step = saved_find_day(saved, when);
        if (step >= 0 || count > 0) {
            dates[count] = (seaheat_date){job->source.steps[0].year, when.month, when.day};
            means[count] = step < 0 ? NAN : mean[step];
            thresholds[count++] = step < 0 ? NAN : threshold[step];
        }
        series->count = step < 0 ? series->count : (size_t)count;
    }
    series->dates = dates;
    series->means = means;
    series->thresholds = thresholds;
    if (series->count == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no day of its calendar", saved->path);
    }
    return SEAHEAT_OK;
}

seaheat_status extract_curves(extraction *job, seaheat_error *error)
{
    saved_result *source = &job->source;
    size_t threshold;
    TRY(saved_choose(source, job->options.variable, &threshold, error));
    const product_variable *chosen = &source->variables[threshold];
    if (chosen->meaning != MEANING_THRESHOLD) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: its series is the mean with a threshold; --var may name which threshold",
                    source->path);
    }
    job->series.percentile = chosen->percentile;
    rectangle cell;
    double *means;
    double *thresholds;
    TRY(name_excerpt(job, chosen, error));
    TRY(choose_cell(job, &cell, error));
    TRY(read_cell(job, source, 0, job->layer, &cell, 0, source->step_count, &means, error));
    TRY(read_cell(job, source, threshold, job->layer, &cell, 0, source->step_count, &thresholds,
                  error));
    return spread_over_year(job, means, thresholds, error);
}

seaheat_status choose_series(extraction *job, const char *name, size_t *which, seaheat_error *error)
{
    saved_result *source = &job->source;
    TRY(saved_choose(source, name, which, error));
    const product_variable *shown = &source->variables[*which];
    if (!shown->has_steps) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" is one number for each cell, not a series", source->path,
                    shown->name);
    }
    return name_excerpt(job, shown, error);
}

/* Leaves it alone where the result has no such variable. */
static seaheat_status read_summary(extraction *job, size_t shown, const char *suffix,
                                   const rectangle *cell, double *summary, seaheat_error *error)
{
    size_t which;
    double *value = summary;
    if (find_companion(job, shown, suffix, &which)) {
        TRY(read_cell(job, &job->source, which, job->layer, cell, 0, 1, &value, error));
    }
    *summary = *value;
    return SEAHEAT_OK;
}

seaheat_status extract_years(extraction *job, seaheat_error *error)
{
    saved_result *source = &job->source;
    seaheat_series *series = &job->series;
    size_t which;
    series->count = source->step_count;
    rectangle cell;
    size_t coverage;
    double least;
    double *values;
    double *covered;
    TRY(choose_series(job, job->options.variable, &which, error));
    TRY(choose_cell(job, &cell, error));
    TRY(read_cell(job, source, which, job->layer, &cell, 0, series->count, &values, error));
    TRY(saved_choose_coverage(source, &coverage, &least, error));
    TRY(read_cell(job, source, coverage, job->layer, &cell, 0, series->count, &covered, error));
    seaheat_date *dates = arena_array(&job->memory, series->count, sizeof *dates);
    bool *marks = arena_array(&job->memory, series->count, sizeof *marks);
    TRY(ALLOCATED(dates && marks, error));
    for (size_t i = 0; i < series->count; i++) {
        dates[i] = public_date(source->steps[i]);
        marks[i] = covered[i] < least;
    }
    series->dates = dates;
    series->values = values;
    series->is_incomplete = marks;
    if (source->has_lost_years) {
        tell(&job->run, SEAHEAT_NOTE, "%s: lacks some of the years of its trend, which is left out",
             source->path);
        return SEAHEAT_OK;
    }
    TRY(read_summary(job, which, "_trend", &cell, &series->trend, error));
    return read_summary(job, which, "_trend_p", &cell, &series->trend_p, error);
}
