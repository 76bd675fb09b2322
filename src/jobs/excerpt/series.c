/* One cell of a result: choosing it, and its climatology or its years. */
#include "base/numbers.h"
#include "base/slots.h"
#include "grid/nearest.h"
#include "jobs/excerpt/excerpt.h"

enum {
    /* A cell is sea if it has a value at any of these. A prime, so that they spread over the
     * seasons. */
    PROBED_STEPS = 23
};

typedef struct {
    const result *from;
    const result_variable *source;
} probing;

static void consider(void *search, size_t row, size_t column, double value)
{
    if (!isnan(value)) {
        offer_sea_cell(search, row, column);
    }
}

static seaheat_status probe_steps(void *context, const selection *cells, sea_search *search,
                                  seaheat_error *error)
{
    const probing *task = context;
    const size_t steps = task->from->step_count;
    const size_t probes = size_min(steps, PROBED_STEPS);
    for (size_t probe = 0; probe < probes; probe++) {
        TRY(result_scan(task->from, task->source, probe * steps / probes, &cells->window, consider,
                        search, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status find_nearest(extraction *job, const result_variable *source, rectangle *cell,
                                   seaheat_error *error)
{
    result *from = &job->source;
    sea_search search = {.path = from->path,
                         .cells = &from->cells,
                         .longitude = job->options.longitude,
                         .latitude = job->options.latitude};
    TRY(find_nearest_sea(&search, probe_steps, &(probing){from, source}, &job->run,
                         &from->file.scratch, error));
    *cell = search.cell;
    return SEAHEAT_OK;
}

seaheat_status choose_cell(extraction *job, const result_variable *source, rectangle *cell,
                           seaheat_error *error)
{
    const grid *cells = &job->source.cells;
    *cell = whole_grid(cells);
    if (job->options.has_point) {
        TRY(find_nearest(job, source, cell, error));
    }
    if (grid_has_places(cells)) {
        job->box->series.longitude =
            coordinate_at(cells, LONGITUDE, cell->first[ROWS], cell->first[COLUMNS]);
        job->box->series.latitude =
            coordinate_at(cells, LATITUDE, cell->first[ROWS], cell->first[COLUMNS]);
    }
    return SEAHEAT_OK;
}

seaheat_status read_cell(const extraction *job, const result *from, const result_variable *source,
                         const rectangle *cell, size_t first, size_t count, double **values,
                         seaheat_error *error)
{
    const seaheat_run_options *run = &job->run;
    const size_t steps_between_reports = 32;
    *values = arena_array(&job->box->memory, count, sizeof **values);
    if (!*values) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        if (run->progress && i % steps_between_reports == 0 &&
            !run->progress(run->user, "reading the series", (double)i / (double)count)) {
            return FAIL(error, SEAHEAT_CANCELLED, "cancelled");
        }
        TRY(result_read(from, source, first + i, cell, *values + i, error));
    }
    return SEAHEAT_OK;
}

/* Days that lie between two of the climatology's, and that it lacks, are missing. */
static seaheat_status spread_over_year(const extraction *job, const double *mean,
                                       const double *threshold, seaheat_error *error)
{
    const saved_climatology *saved = &job->source.saved;
    arena *memory = &job->box->memory;
    seaheat_date *dates = arena_array(memory, MAX_SLOTS, sizeof *dates);
    double *means = arena_array(memory, MAX_SLOTS, sizeof *means);
    double *thresholds = arena_array(memory, MAX_SLOTS, sizeof *thresholds);
    if (!dates || !means || !thresholds) {
        return OUT_OF_MEMORY(error);
    }
    slot_table year;
    list_slots(saved->calendar, saved_find_day(saved, (seaheat_month_day){2, 29}) < 0, &year);
    seaheat_series *series = &job->box->series;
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
    result *source = &job->source;
    result_variable mean;
    result_variable threshold;
    TRY(result_find(source, source->saved.variables[0].name, &mean, error));
    TRY(result_find(source, job->options.variable, &threshold, error));
    const saved_variable *chosen = &source->saved.variables[threshold.saved_index];
    if (chosen->kind != SAVED_THRESHOLD) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: its series is the mean with a threshold; --var may name which threshold",
                    source->path);
    }
    job->box->series.percentile = chosen->percentile;
    rectangle cell;
    double *means;
    double *thresholds;
    TRY(name_excerpt(job, &threshold, error));
    TRY(choose_cell(job, &mean, &cell, error));
    TRY(read_cell(job, source, &mean, &cell, 0, source->step_count, &means, error));
    TRY(read_cell(job, source, &threshold, &cell, 0, source->step_count, &thresholds, error));
    return spread_over_year(job, means, thresholds, error);
}

static seaheat_status mark_incomplete_years(extraction *job, const rectangle *cell,
                                            seaheat_error *error)
{
    result *source = &job->source;
    result_variable coverage;
    double least;
    double *covered;
    TRY(result_find_coverage(source, &coverage, &least, error));
    TRY(read_cell(job, source, &coverage, cell, 0, source->step_count, &covered, error));
    bool *marks = arena_array(&job->box->memory, source->step_count, sizeof *marks);
    if (!marks) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < source->step_count; i++) {
        marks[i] = covered[i] < least;
    }
    job->box->series.is_incomplete = marks;
    return SEAHEAT_OK;
}

seaheat_status extract_years(extraction *job, seaheat_error *error)
{
    result *source = &job->source;
    result_variable days;
    result_variable shown;
    TRY(result_find(source, NULL, &days, error));
    TRY(result_find(source, job->options.variable, &shown, error));
    if (!shown.has_steps) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" is one number for each cell, not a series", source->path,
                    shown.name);
    }
    rectangle cell;
    double *values;
    TRY(name_excerpt(job, &shown, error));
    TRY(choose_cell(job, &days, &cell, error));
    TRY(read_cell(job, source, &shown, &cell, 0, source->step_count, &values, error));
    seaheat_date *dates = arena_array(&job->box->memory, source->step_count, sizeof *dates);
    if (!dates) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < source->step_count; i++) {
        dates[i] = public_date(source->steps[i]);
    }
    job->box->series.count = source->step_count;
    job->box->series.dates = dates;
    job->box->series.values = values;
    return mark_incomplete_years(job, &cell, error);
}
