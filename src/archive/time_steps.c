/* Dating the steps of a file. */
#include <stdlib.h>

#include "archive/names.h"
#include "archive/open_file.h"
#include "archive/rules.h"
#include "archive/time_units.h"

static seaheat_status read_calendar(const open_file *file, calendar_kind *calendar,
                                    seaheat_error *error)
{
    const variable *time = file->roles.time;
    const char *name = time ? attribute_text(time, "calendar") : NULL;
    if (time && !name) {
        name = attribute_text(time, "calendar_type"); /* as GFDL's models have it */
    }
    *calendar = CALENDAR_STANDARD;
    if (name && *name && !calendar_from_name(name, calendar)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the calendar \"%s\" is none of standard, proleptic_gregorian, julian, "
                    "noleap, all_leap and 360_day",
                    file->path, name);
    }
    return SEAHEAT_OK;
}

/* A variable's units and values, with NaN where missing. Bounds may leave the units to the time. */
static seaheat_status read_times(open_file *file, const variable *source, calendar_kind calendar,
                                 time_units *units, double **values, seaheat_error *error)
{
    const char *text = attribute_text(source, "units");
    text = looks_like_time_units(text) ? text : attribute_text(file->roles.time, "units");
    const char *fault = parse_time_units(text, calendar, units);
    if (fault) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: the time units \"%s\" %s", file->path, text,
                    fault);
    }
    value_rules rules;
    TRY(read_coordinate_rules(&file->contents, source, &rules, error));
    TRY(array_read_all(file->reader, &file->contents, source, &file->scratch, values, error));
    const size_t count =
        axis_length(&file->roles, file->roles.step) * (source == file->roles.time ? 1 : 2);
    mark_missing(&rules, *values, count);
    unpack_values(&rules, *values, count);
    return SEAHEAT_OK;
}

/* Many models stamp a daily mean with the midnight that ends it. */
static seaheat_status centre_in_bounds(open_file *file, time_steps *steps, seaheat_error *error)
{
    const char *name = attribute_text(file->roles.time, "bounds");
    const variable *bounds = name ? find_variable(&file->contents, name) : NULL;
    if (!bounds || !stored_is_numeric(bounds->type) || bounds->rank != file->roles.time->rank + 1 ||
        bounds->shape[bounds->rank - 1] != 2 ||
        (bounds->rank == 2 && bounds->shape[0] != steps->count)) {
        return SEAHEAT_OK;
    }
    time_units units;
    double *values;
    TRY(read_times(file, bounds, steps->calendar, &units, &values, error));
    const int64_t slack = 3600000; /* bounds may end at 23:59:59, or lack a first hour */
    for (size_t i = 0; i < steps->count; i++) {
        int64_t start;
        int64_t end;
        if (instant_of(&units, values[2 * i], &start) &&
            instant_of(&units, values[2 * i + 1], &end) &&
            llabs(llabs(end - start) - DAY_MILLISECONDS) <= slack) {
            steps->instants[i] = (start + end) / 2;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status date_by_variable(open_file *file, time_steps *steps, seaheat_error *error)
{
    time_units units;
    double *values;
    TRY(read_times(file, file->roles.time, steps->calendar, &units, &values, error));
    for (size_t i = 0; i < steps->count; i++) {
        if (!instant_of(&units, values[i], &steps->instants[i])) {
            return FAIL(error, SEAHEAT_ERROR_DAMAGED,
                        "%s: step %zu of \"%s\" is %g, which is no date", file->path, i,
                        file->roles.time->name, values[i]);
        }
    }
    return centre_in_bounds(file, steps, error);
}

static seaheat_status date_by_name(open_file *file, date when, time_steps *steps,
                                   seaheat_error *error)
{
    if (!date_exists(steps->calendar, when)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the date in its name does not exist on the %s calendar", file->path,
                    calendar_name(steps->calendar));
    }
    /* A time that agrees adds the hour. */
    const int day = day_from_date(steps->calendar, when);
    if (!file->roles.time || date_by_variable(file, steps, NULL) != SEAHEAT_OK ||
        day_of(steps->instants[0]) != day) {
        steps->instants[0] = day * DAY_MILLISECONDS;
    }
    return SEAHEAT_OK;
}

seaheat_status read_time_steps(open_file *file, arena *memory, time_steps *steps,
                               seaheat_error *error)
{
    steps->count = axis_length(&file->roles, file->roles.step);
    if (steps->count == 0) {
        return FAIL(error, SEAHEAT_ERROR_DAMAGED, "%s: holds no time steps", file->path);
    }
    if (steps->count > SEAHEAT_MAX_STEPS) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has %zu time steps, but the limit is %d",
                    file->path, steps->count, SEAHEAT_MAX_STEPS);
    }
    TRY(read_calendar(file, &steps->calendar, error));
    steps->instants = arena_array(memory, steps->count, sizeof *steps->instants);
    if (!steps->instants) {
        return OUT_OF_MEMORY(error);
    }
    date when;
    if (file->roles.step == NO_AXIS && date_in_name(file->path, &when)) {
        return date_by_name(file, when, steps, error);
    }
    if (!file->roles.time) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" has no time coordinate, so the file's name must hold one date, as "
                    "YYYYMMDD or YYYY-MM-DD",
                    file->path, file->roles.source->name);
    }
    return date_by_variable(file, steps, error);
}
