/* One cell's temperatures, curves and categories: from a daily CSV, or from a daily netCDF file
 * with its climatology. Or its coral stress. */
#include <string.h>

#include "base/numbers.h"
#include "base/units.h"
#include "cf/time_units.h"
#include "grid/layers.h"
#include "jobs/excerpt/excerpt.h"
#include "product/belonging.h"
#include "product/daily.h"
#include "product/ice.h"
#include "product/saved_search.h"
#include "source/table/table.h"

seaheat_status take_period(extraction *job, calendar_kind calendar, int first_day, size_t count,
                           size_t *skipped, seaheat_error *error)
{
    const seaheat_excerpt_options *options = &job->options;
    const int last_day = first_day + (int)count - 1;
    int first = first_day;
    int last = last_day;
    if (options->has_period) {
        const date from = {options->first_day.year, options->first_day.month,
                           options->first_day.day};
        const date to = {options->last_day.year, options->last_day.month, options->last_day.day};
        if (!date_exists(calendar, from) || !date_exists(calendar, to)) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: --period names a day that the %s calendar lacks", options->path,
                        calendar_name(calendar));
        }
        first = (int)fmax(first, day_from_date(calendar, from));
        last = (int)fmin(last, day_from_date(calendar, to));
    }
    if (first > last) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no day in that period; it runs from %s to %s", options->path,
                    day_text(calendar, first_day).text, day_text(calendar, last_day).text);
    }
    seaheat_series *series = &job->series;
    *skipped = (size_t)(first - first_day);
    series->count = (size_t)(last - first) + 1;
    seaheat_date *dates = arena_array(&job->memory, series->count, sizeof *dates);
    TRY(ALLOCATED(dates, error));
    for (int day = first; day <= last; day++) {
        dates[day - first] = public_day(calendar, day);
    }
    series->dates = dates;
    return SEAHEAT_OK;
}

static seaheat_status name_series(extraction *job, const char *units, seaheat_error *error)
{
    const statistic *own = &series_statistics[SERIES_VALUE];
    return name_excerpt(job, &(product_variable){own->name, own->long_name, .units = units}, error);
}

/* ---- From a CSV ---------------------------------------------------------------------------- */

static seaheat_status read_column(extraction *job, const char *name, table_series *column,
                                  seaheat_error *error)
{
    const seaheat_status status =
        table_read_days(job->options.path, name, &job->memory, column, error);
    if (status == SEAHEAT_ERROR_INPUT || status == SEAHEAT_ERROR_DAMAGED) {
        error_append(error, "; the one CSV that can be drawn is that of seaheat detect --daily");
    }
    return status;
}

/* A percentile's threshold lies on the events' side of the mean. A fixed one may lie on either, but
 * has the days of events on that side of it, and the others on the far one. */
static bool is_of_cold_spells(const seaheat_series *series, size_t count)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    int by_mean = 0;
    int by_days = 0;
    for (size_t i = 0; i < count; i++) {
        const double limit = series->thresholds[i];
        const int side = (series->values[i] > limit) - (series->values[i] < limit);
        lowest = fmin(lowest, limit);
        highest = fmax(highest, limit);
        by_mean += (limit > series->means[i]) - (limit < series->means[i]);
        by_days += series->categories[i] > 0 ? side : -side;
    }
    return (lowest == highest ? by_days : by_mean) < 0;
}

seaheat_status extract_table(extraction *job, seaheat_error *error)
{
    seaheat_series *series = &job->series;
    static const int columns[] = {SERIES_VALUE, SERIES_MEAN, SERIES_THRESHOLD, SERIES_CATEGORY};
    const double **arrays[] = {&series->values, &series->means, &series->thresholds,
                               &series->categories};
    table_series read[COUNT_OF(columns)];
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        TRY(read_column(job, series_statistics[columns[i]].name, &read[i], error));
        if (read[i].count != read->count) {
            return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: changed while it was read",
                        job->options.path);
        }
        *arrays[i] = read[i].values;
    }
    job->facts.is_cold = is_of_cold_spells(series, read->count);

    size_t skipped;
    TRY(take_period(job, read->calendar, day_of(read->instants[0]), read->count, &skipped, error));
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        *arrays[i] += skipped;
    }
    return name_series(job, read->units, error);
}

/* ---- From netCDF --------------------------------------------------------------------------- */

static seaheat_status find_curve_layer(const extraction *job, const saved_result *curves,
                                       size_t *layer, seaheat_error *error)
{
    const saved_result *daily = &job->source;
    const grid *stack = &daily->stack;
    result_subject own = daily->subject;
    if (stack->dimensions[MEMBERS]) {
        own.member = layer_name(stack, MEMBERS, layer_index(stack, MEMBERS, job->layer));
    }
    if (stack->dimensions[LEVELS]) {
        own.level_index = (int)layer_index(stack, LEVELS, job->layer);
        own.level = level_at(stack, (size_t)own.level_index);
    }
    *layer = 0;
    return is_stacked(stack) || is_stacked(&curves->stack)
               ? match_layers(curves, daily->path, &own, &daily->cells, layer, error)
               : SEAHEAT_OK;
}

/* `cell` comes as that of the daily file. */
static seaheat_status find_curve_cell(extraction *job, const saved_result *curves, size_t layer,
                                      rectangle *cell, seaheat_error *error)
{
    const grid *ours = &job->source.cells;
    const grid *cells = &curves->cells;
    const seaheat_series *series = &job->series;
    const bool is_lone = grid_cells(ours) == 1;
    if (grid_cells(cells) == 1 && (is_lone || !grid_has_places(cells))) {
        *cell = whole_grid(cells);
        return SEAHEAT_OK;
    }
    if (is_lone && grid_has_places(cells) && grid_has_places(ours)) {
        return saved_nearest_sea(curves, &layer, 1, series->longitude, series->latitude,
                                 CURVE_PROBES, &job->run, cell, error);
    }
    const size_t same = find_same_cell(
        ours, cell->first[ROWS] * ours->shape[COLUMNS] + cell->first[COLUMNS], cells, 0);
    if (same != NO_CELL) {
        *cell = (rectangle){{same / cells->shape[COLUMNS], same % cells->shape[COLUMNS]}, {1, 1}};
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: lacks that cell of %s; pass the climatology that it was made with",
                curves->path, job->options.path);
}

static double on_day(const saved_result *saved, const double *curve, int month, int day)
{
    const int step = saved_find_day(saved, (seaheat_month_day){month, day});
    return step < 0 ? NAN : curve[step];
}

/* One cell of a climatology, as detection used it. */
typedef struct {
    saved_result *file;
    size_t layer;
    rectangle cell;
    unit_change units;
    double sign;
    ice_rules ice;
    double criterion;
} used_curves;

/* A curve's value on each of the series' days. */
static seaheat_status repeat_curve(extraction *job, const used_curves *used, size_t which,
                                   double **repeated, seaheat_error *error)
{
    saved_result *curves = used->file;
    const seaheat_series *series = &job->series;
    double *curve;
    TRY(read_cell(job, curves, which, used->layer, &used->cell, 0, curves->step_count, &curve,
                  error));
    convert_values(used->units, curve, curves->step_count);
    double *values = arena_array(&job->memory, series->count, sizeof *values);
    TRY(ALLOCATED(values, error));
    for (size_t i = 0; i < series->count; i++) {
        const seaheat_date when = series->dates[i];
        values[i] = on_day(curves, curve, when.month, when.day);
        if (isnan(values[i]) && when.month == 2 && when.day == 29) {
            values[i] = (on_day(curves, curve, 2, 28) + on_day(curves, curve, 3, 1)) / 2;
        }
    }
    *repeated = values;
    return SEAHEAT_OK;
}

/* Whether detecting with the series' curves could have given its categories: an event begins and
 * ends where the threshold is crossed, and each of its days lies within its class. */
static bool explains_categories(const seaheat_series *series, const double *anomalies,
                                const used_curves *used)
{
    const double sign = used->sign;
    const double slack = 1e-3; /* far above the rounding of --float32 */
    const double *categories = series->categories;
    for (size_t i = 0; i < series->count; i++) {
        const double unit = sign * (series->thresholds[i] - series->means[i]);
        const double excess = sign * anomalies[i] - unit;
        const double before = i > 0 ? categories[i - 1] : NAN;
        const double after = i + 1 < series->count ? categories[i + 1] : NAN;
        const double category = categories[i];
        const double value = sign * (series->means[i] + anomalies[i]);
        const bool is_barred =
            value > used->ice.frozen - slack || value < sign * used->criterion + slack;
        const bool is_wrong =
            category == 0 ? (before > 0 || after > 0) && excess > slack && !is_barred
                          : ((before == 0 || after == 0 || category > 1) &&
                             excess < (category - 1) * unit - slack) ||
                                (category < 4 && unit > slack && excess > category * unit + slack);
        if (is_wrong) {
            return false;
        }
    }
    return true;
}

/* Anomalies without units are in kelvin, or so in degrees Celsius. */
static seaheat_status recall_use(extraction *job, used_curves *used, seaheat_error *error)
{
    const saved_result *daily = &job->source;
    const seaheat_excerpt *facts = &job->facts;
    temperature_scale from;
    TRY(find_curve_layer(job, used->file, &used->layer, error));
    TRY(find_curve_cell(job, used->file, used->layer, &used->cell, error));
    TRY(saved_scale(used->file, &from, error));
    const temperature_scale to = *facts->units              ? scale_of(facts->units)
                                 : from == SCALE_FAHRENHEIT ? SCALE_CELSIUS
                                                            : from;
    used->sign = facts->is_cold ? -1 : 1;
    used->criterion = daily->criterion;
    used->ice = make_ice_rules(daily->ice_margin, to, facts->is_cold);
    return find_unit_change(&daily->subject, from, to, used->file->path, &used->units, error);
}

/* Gives the series the mean and that threshold, as detection used them. */
static seaheat_status follow_curves(extraction *job, const used_curves *used, size_t threshold,
                                    seaheat_error *error)
{
    seaheat_series *series = &job->series;
    const calendar_kind calendar = job->source.calendar;
    const trend_clock clock = baseline_clock(saved_traits(used->file), calendar, 0);
    const int slope_variable = saved_find_variable(used->file, MEANING_SLOPE, 0);
    double *slope = &(double){0};
    double *means;
    double *limits;
    if (slope_variable >= 0) {
        TRY(read_cell(job, used->file, (size_t)slope_variable, used->layer, &used->cell, 0, 1,
                      &slope, error));
        *slope = convert_difference(*slope, used->units.from, used->units.to);
    }
    TRY(repeat_curve(job, used, 0, &means, error));
    TRY(repeat_curve(job, used, threshold, &limits, error));
    const double sign = used->sign;
    const double fixed = job->source.fixed_threshold;
    for (size_t i = 0; i < series->count; i++) {
        const seaheat_date when = series->dates[i];
        const int day = day_from_date(calendar, (date){when.year, when.month, when.day});
        const day_curves own =
            shifted_curves(&used->ice, sign, (day_curves){sign * means[i], sign * limits[i]},
                           sign * *slope * trend_time(clock, day));
        means[i] = sign * own.mean;
        limits[i] = isnan(fixed) || isnan(own.mean) ? sign * own.threshold : fixed;
    }
    series->means = means;
    series->thresholds = limits;
    return SEAHEAT_OK;
}

static bool same_value(const attribute *a, const attribute *b)
{
    return a->text || b->text ? same_name(a->text, b->text)
                              : a->count == b->count && memcmp(a->numbers, b->numbers,
                                                               a->count * sizeof *a->numbers) == 0;
}

/* Days without events have no categories to tell that the curves are others. */
static seaheat_status check_settings(extraction *job, const saved_result *curves,
                                     seaheat_error *error)
{
    static const char *const settings[] = {"baseline", "half_window", "smooth",
                                           "edges",    "leap_day",    "method",
                                           "pool",     "detrend",     "preset"};
    variable used;
    variable given;
    TRY(saved_attributes(&job->source, &job->memory, &used, error));
    TRY(saved_attributes(curves, &job->memory, &given, error));
    const char *prefix = find_attribute(&used, "climatology_baseline") ? "climatology_" : "";
    const bool both_tell =
        (*prefix || find_attribute(&used, "half_window")) && find_attribute(&given, "half_window");
    for (size_t i = 0; both_tell && i < COUNT_OF(settings); i++) {
        const attribute *ours =
            find_attribute(&used, short_print("%s%s", prefix, settings[i]).text);
        const attribute *theirs = find_attribute(&given, settings[i]);
        if (ours && theirs ? !same_value(ours, theirs) : ours != theirs) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: differs from %s in \"%s\"; pass the climatology that it was made with",
                        curves->path, job->options.path, settings[i]);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status add_curves(extraction *job, saved_result *curves, rectangle cell,
                                 const double *anomalies, seaheat_error *error)
{
    seaheat_series *series = &job->series;
    if (curves->kind != SEAHEAT_RESULT_CLIMATOLOGY) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: is not a climatology in netCDF", curves->path);
    }
    const bool is_fixed = !isnan(job->source.fixed_threshold);
    used_curves used = {.file = curves, .cell = cell};
    TRY(check_settings(job, curves, error));
    TRY(recall_use(job, &used, error));
    for (size_t i = 0; i < curves->variable_count; i++) {
        const product_variable *next = &curves->variables[i];
        if (next->meaning == MEANING_THRESHOLD &&
            (is_fixed || (next->percentile < 50) == job->facts.is_cold)) {
            TRY(follow_curves(job, &used, i, error));
            series->percentile = is_fixed ? NAN : next->percentile;
            if (explains_categories(series, anomalies, &used)) {
                return SEAHEAT_OK;
            }
        }
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: none of its thresholds gives the categories in %s; pass the climatology that "
                "it was made with",
                curves->path, job->options.path);
}

/* The period's values of one variable, with another as their categories. */
static seaheat_status read_days(extraction *job, size_t which, const char *classes, rectangle *cell,
                                double **values, seaheat_error *error)
{
    saved_result *source = &job->source;
    seaheat_series *series = &job->series;
    size_t category;
    size_t skipped;
    double *categories;
    const int first_day = day_from_date(source->calendar, source->steps[0]);
    TRY(saved_choose(source, classes, &category, error));
    TRY(take_period(job, source->calendar, first_day, source->step_count, &skipped, error));
    TRY(choose_cell(job, cell, error));
    TRY(read_cell(job, source, which, job->layer, cell, skipped, series->count, values, error));
    TRY(read_cell(job, source, category, job->layer, cell, skipped, series->count, &categories,
                  error));
    series->values = *values;
    series->categories = categories;
    return SEAHEAT_OK;
}

seaheat_status extract_stress(extraction *job, seaheat_error *error)
{
    size_t which;
    rectangle cell;
    double *values;
    TRY(choose_series(job, job->options.variable ? job->options.variable : "dhw", &which, error));
    return read_days(job, which, "alert", &cell, &values, error);
}

seaheat_status extract_days(extraction *job, seaheat_error *error)
{
    saved_result *source = &job->source;
    seaheat_series *series = &job->series;
    size_t anomaly;
    rectangle cell;
    double *values;
    TRY(saved_choose(source, series_statistics[SERIES_ANOMALY].name, &anomaly, error));
    TRY(name_series(job, source->variables[anomaly].units, error));
    TRY(read_days(job, anomaly, series_statistics[SERIES_CATEGORY].name, &cell, &values, error));

    saved_result curves;
    seaheat_status status = saved_open(job->options.climatology, &curves, error);
    if (status == SEAHEAT_OK) {
        status = add_curves(job, &curves, cell, values, error);
    }
    saved_close(&curves);
    TRY(status);
    for (size_t i = 0; i < series->count; i++) {
        values[i] += series->means[i];
    }
    return SEAHEAT_OK;
}
