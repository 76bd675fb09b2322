/* Opening a saved daily or annual result. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "cf/time_units.h"
#include "product/annual.h"
#include "product/daily.h"
#include "product/saved_opening.h"

/* Years are no dates to find_axes, which is therefore shown the variable without them. */
static seaheat_status find_annual_axes(const header *contents, const variable *source,
                                       axis_roles *roles, seaheat_error *error)
{
    variable one_year = *source;
    one_year.rank--;
    for (int axis = 0; axis < one_year.rank; axis++) {
        one_year.dimensions[axis] = source->dimensions[axis + 1];
        one_year.shape[axis] = source->shape[axis + 1];
    }
    const seaheat_status status = find_axes(contents, &one_year, roles, error);
    int *axes[] = {&roles->space[ROWS], &roles->space[COLUMNS], &roles->member, &roles->level,
                   &roles->version};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        *axes[i] += *axes[i] != NO_AXIS;
    }
    roles->source = source;
    roles->step = 0;
    return status;
}

static seaheat_status refuse_gaps(const saved_result *saved, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: its days or years are not consecutive, as seaheat detect writes them",
                saved->path);
}

static seaheat_status open_daily(saved_result *saved, open_file *file, const variable *globals,
                                 seaheat_error *error)
{
    const variable *category =
        find_variable(&file->contents, saved->is_coral        ? "alert_7day"
                                       : saved->is_coverage   ? "fraction"
                                       : saved->object_tracks ? "label"
                                                              : cold_category.name);
    const double percentile = recorded_number(globals, "percentile", NAN);
    saved->kind = SEAHEAT_RESULT_DAILY;
    saved->is_cold = isnan(percentile)
                         ? same_name(attribute_text(category, "long_name"), cold_category.long_name)
                         : percentile < 50;
    time_steps times;
    TRY(find_axes(&file->contents, category, &file->roles, error));
    TRY(read_time_steps(file, &file->scratch, &times, error));
    TRY(ALLOCATE(&saved->memory, saved->steps, times.count, error));
    saved->calendar = times.calendar;
    for (size_t i = 0; i < times.count; i++) {
        if (day_of(times.instants[i]) != day_of(times.instants[0]) + (int)i) {
            return refuse_gaps(saved, error);
        }
        saved->steps[saved->step_count++] =
            date_from_day(times.calendar, day_of(times.instants[i]));
    }
    return SEAHEAT_OK;
}

/* The first and last years of a period may have no day of a season. */
static bool has_lost_years(const saved_result *saved, const char *period)
{
    const char *colon = period ? strchr(period, ':') : NULL;
    const int slack = *saved->season.text != 0;
    return colon &&
           (saved->steps[0].year - slack > strtol(period, NULL, 10) ||
            saved->steps[saved->step_count - 1].year + slack < strtol(colon + 1, NULL, 10));
}

static seaheat_status open_annual(saved_result *saved, open_file *file, const variable *globals,
                                  seaheat_error *error)
{
    const variable *days =
        find_variable(&file->contents, saved->is_coral ? "dhw_max" : annual_name(ANNUAL_DAYS));
    const variable *year = find_variable(&file->contents, "year");
    saved->kind = SEAHEAT_RESULT_ANNUAL;
    if (year->rank != 1 || year->shape[0] != days->shape[0] || year->shape[0] == 0 ||
        year->shape[0] > MAX_YEAR) {
        return refuse_gaps(saved, error);
    }
    double *years;
    TRY(find_annual_axes(&file->contents, days, &file->roles, error));
    TRY(array_read_all(file->reader, &file->contents, year, &file->scratch, &years, error));
    TRY(ALLOCATE(&saved->memory, saved->steps, year->shape[0], error));
    for (size_t i = 0; i < year->shape[0]; i++) {
        if (years[i] != years[0] + (double)i || fabs(years[i]) > MAX_YEAR) {
            return refuse_gaps(saved, error);
        }
        saved->steps[saved->step_count++] = (date){(int)years[i], 1, 1};
    }
    const char *season = attribute_text(globals, "season");
    saved->season = short_print("%s", season ? season : "");
    saved->has_lost_years = has_lost_years(saved, attribute_text(globals, "period"));
    return SEAHEAT_OK;
}

/* Whether it has a value for each cell, and then its axes. Coordinates have no fill value. */
static bool is_field(const saved_result *saved, const axis_roles *primary, const variable *source,
                     axis_roles *roles)
{
    return stored_is_numeric(source->type) &&
           (source == primary->source || find_attribute(source, "_FillValue")) &&
           match_axes(primary, source, roles) && covers_saved_grid(saved, roles) &&
           (roles->step == NO_AXIS || axis_length(roles, roles->step) == saved->step_count);
}

static seaheat_status add_field(saved_result *saved, const open_file *file, const axis_roles *roles,
                                seaheat_error *error)
{
    const variable *source = roles->source;
    field *stored = &saved->fields[saved->variable_count];
    product_variable *added = &saved->variables[saved->variable_count++];
    added->has_steps = roles->step != NO_AXIS;
    TRY(copy_text(&saved->memory, source->name, &added->name, error));
    TRY(copy_text(&saved->memory, attribute_text(source, "long_name"), &added->long_name, error));
    TRY(copy_text(&saved->memory, attribute_text(source, "units"), &added->units, error));
    return locate_saved(saved, file, roles, stored, error);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const axis_roles *)left)->source->name,
                  ((const axis_roles *)right)->source->name);
}

static seaheat_status list_fields(saved_result *saved, open_file *file, seaheat_error *error)
{
    const header *contents = &file->contents;
    axis_roles *found;
    TRY(ALLOCATE(&file->scratch, found, contents->variable_count, error));
    TRY(ALLOCATE(&saved->memory, saved->variables, contents->variable_count, error));
    TRY(ALLOCATE(&saved->memory, saved->fields, contents->variable_count, error));
    size_t count = 0;
    for (size_t i = 0; i < contents->variable_count; i++) {
        count += is_field(saved, &file->roles, &contents->variables[i], &found[count]);
    }
    qsort(found, count, sizeof *found, by_name);
    for (size_t i = 0; i < count; i++) {
        TRY(add_field(saved, file, &found[i], error));
    }
    return saved_choose(saved, file->roles.source->name, &saved->sea_variable, error);
}

static seaheat_status read_object_tracks(saved_result *saved, open_file *file, seaheat_error *error)
{
    const variable *tracks = find_variable(&file->contents, "track");
    double *values;
    saved->object_count = tracks->rank == 1 ? tracks->shape[0] : 0;
    TRY(saved->object_count > 0
            ? array_read_all(file->reader, &file->contents, tracks, &saved->memory, &values, error)
            : ALLOCATE(&saved->memory, values, 1, error));
    saved->object_tracks = values;
    return SEAHEAT_OK;
}

seaheat_status open_detection(saved_result *saved, open_file *file, const result_identity *identity,
                              seaheat_error *error)
{
    const variable *globals = &identity->globals;
    saved->ice_margin = recorded_number(globals, "ice_margin", 0);
    saved->min_coverage = recorded_number(globals, "min_coverage", 0.9);
    saved->is_coral = identity->type == RESULT_DAILY_CORAL || identity->type == RESULT_ANNUAL_CORAL;
    saved->is_cold = recorded_number(globals, "percentile", NAN) < 50;
    saved->fixed_threshold = recorded_number(globals, "threshold", NAN);
    saved->criterion = recorded_number(globals, saved->is_cold ? "below" : "above", NAN);
    saved->has_yearly_curves =
        recorded_number(globals, "moving", 0) > 0 || attribute_text(globals, "leave_out");
    saved->is_coverage = identity->type == RESULT_COVERAGE;
    TRY(identity->type == RESULT_LABELS ? read_object_tracks(saved, file, error) : SEAHEAT_OK);
    TRY(identity->type == RESULT_ANNUAL || identity->type == RESULT_ANNUAL_CORAL
            ? open_annual(saved, file, globals, error)
            : open_daily(saved, file, globals, error));
    TRY(read_saved_grid(saved, file, error));
    return list_fields(saved, file, error);
}

seaheat_status open_maxima(saved_result *saved, open_file *file, seaheat_error *error)
{
    const variable *maxima = find_variable(&file->contents, monthly_maximum.name);
    if (!maxima || !stored_is_numeric(maxima->type)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no variable \"%s\", as the netCDF outputs of seaheat coral do",
                    saved->path, monthly_maximum.name);
    }
    const axis_roles *roles = &file->roles;
    TRY(find_axes(&file->contents, maxima, &file->roles, error));
    if (axis_length(roles, roles->step) * axis_length(roles, roles->version) != 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: \"%s\" has several values for each cell",
                    saved->path, maxima->name);
    }
    saved->kind = SEAHEAT_RESULT_ANNUAL;
    saved->step_count = 1;
    TRY(read_saved_grid(saved, file, error));
    TRY(ALLOCATE(&saved->memory, saved->variables, 1, error));
    TRY(ALLOCATE(&saved->memory, saved->fields, 1, error));
    return add_field(saved, file, roles, error);
}

seaheat_status saved_choose_coverage(const saved_result *saved, size_t *which, double *least,
                                     seaheat_error *error)
{
    if (saved_choose(saved, annual_name(ANNUAL_COMPLETE), which, NULL) == SEAHEAT_OK) {
        *least = 1;
        return SEAHEAT_OK;
    }
    /* Release 0.1.0 did not write it, nor the calendar. */
    const int year_days = 365;
    *least = saved->min_coverage * year_days;
    return saved_choose(saved, annual_name(ANNUAL_DAYS_VALID), which, error);
}
