/* Dating the steps of a file. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/numbers.h"
#include "cf/decoding.h"
#include "cf/names.h"
#include "cf/open_file.h"
#include "cf/time_units.h"

#define HOUR_MILLISECONDS (DAY_MILLISECONDS / 24)

static seaheat_status read_calendar(const open_file *file, calendar_kind *calendar,
                                    seaheat_error *error)
{
    const variable *time = file->roles.time;
    const char *name = time ? attribute_text(time, "calendar") : NULL;
    if (time && !name) {
        name = attribute_text(time, "calendar_type"); /* as GFDL's models have it */
    }
    if (time && !name && find_attribute(time, "month_lengths")) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" defines a calendar of its own by month_lengths; name it in the "
                    "attribute calendar, such as noleap or 360_day",
                    file->path, time->name);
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

typedef struct {
    time_units units;
    double *values; /* NaN where missing */
} time_values;

/* Bounds may leave the units to the time. */
static seaheat_status read_times(open_file *file, const variable *source, calendar_kind calendar,
                                 time_values *times, seaheat_error *error)
{
    const char *text = attribute_text(source, "units");
    text = looks_like_time_units(text) ? text : attribute_text(file->roles.time, "units");
    const char *fault = parse_time_units(text, calendar, &times->units);
    if (fault) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: the time units \"%s\" %s", file->path, text,
                    fault);
    }
    value_coding coding;
    TRY(read_coordinate_coding(&file->contents, source, &coding, error));
    TRY(array_read_all(file->reader, &file->contents, source, &file->scratch, &times->values,
                       error));
    const size_t count =
        axis_length(&file->roles, file->roles.step) * (source == file->roles.time ? 1 : 2);
    coding.type = STORED_FLOAT64; /* as they have been read */
    decode(&decoding_to_doubles, &coding, times->values, count);
    return SEAHEAT_OK;
}

/* Half the distance to the next float32. */
static double float32_rounding(double value)
{
    return value == 0 ? 0 : ldexp(FLT_EPSILON / 2, ilogb(value));
}

/* By how many milliseconds float32 may have changed a value of the time. */
static double rounding_of(const variable *time, const time_units *units, double value)
{
    if (time->type == STORED_FLOAT32) {
        return float32_rounding(value) * units->unit_milliseconds;
    }
    const attribute *scale = find_attribute(time, "scale_factor");
    if (scale && scale->type == STORED_FLOAT32 && scale->numbers[0] != round(scale->numbers[0])) {
        return FLT_EPSILON / 2 * fabs(value) * units->unit_milliseconds;
    }
    /* Tools widen a float32 axis as they copy it. But a round value fits float32 without that. */
    const double rounding = float32_rounding(value) * units->unit_milliseconds;
    const bool was_widened = time->type == STORED_FLOAT64 && rounding <= HOUR_MILLISECONDS / 12.0 &&
                             fabs(value) < FLT_MAX && (float)value == value;
    return was_widened ? rounding : 0;
}

/* The calendar utc counts leap seconds, which here make the times before an epoch seem early. */
static double leap_allowance(const variable *time, double value)
{
    const char *calendar = value < 0 ? attribute_text(time, "calendar") : NULL;
    return calendar && strcasecmp(calendar, "utc") == 0 ? 30e3 : 0;
}

/* A midnight that came out a little early is put back, since it would be in the day before. */
static seaheat_status date_stamp(const open_file *file, const time_values *times, size_t step,
                                 int64_t *instant, seaheat_error *error)
{
    const variable *time = file->roles.time;
    const double value = times->values[step];
    const double rounding = isfinite(value) ? rounding_of(time, &times->units, value) : 0;
    const bool is_date = instant_of(&times->units, value, instant);
    if (rounding > 3.0 * HOUR_MILLISECONDS && (is_date || times->units.is_absolute)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: float32 rounds the dates of \"%s\" by up to %.0f hours; write them again "
                    "in double precision",
                    file->path, time->name, rounding / HOUR_MILLISECONDS);
    }
    if (!is_date) {
        return FAIL(error, SEAHEAT_ERROR_DAMAGED, "%s: step %zu of \"%s\" is %g, which is no date",
                    file->path, step, time->name, value);
    }
    const int64_t midnight = (day_of(*instant) + 1) * DAY_MILLISECONDS;
    if ((double)(midnight - *instant) <= round(rounding) + leap_allowance(time, value)) {
        *instant = midnight;
    }
    return SEAHEAT_OK;
}

/* Whether the variable has two values for each step. It may have them in either order. */
static bool can_bound(const variable *candidate, const axis_roles *roles)
{
    if (!candidate || !stored_is_numeric(candidate->type) || candidate->rank > 2) {
        return false;
    }
    size_t count = 1;
    bool has_pairs = false;
    for (int axis = 0; axis < candidate->rank; axis++) {
        count *= candidate->shape[axis];
        has_pairs |= candidate->shape[axis] == 2;
    }
    return has_pairs && count == 2 * axis_length(roles, roles->step);
}

/* Tools that keep the variable may still drop the attribute that names it. */
static const variable *find_time_bounds(const open_file *file)
{
    const variable *time = file->roles.time;
    const char *stated = attribute_text(time, "bounds");
    const short_text usual[] = {short_print("%s_bnds", time->name),
                                short_print("%s_bounds", time->name)};
    const char *const names[] = {stated ? stated : "", usual[0].text, usual[1].text};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const variable *found = find_variable(&file->contents, names[i]);
        if (can_bound(found, &file->roles)) {
            return found;
        }
    }
    return NULL;
}

/* Many models stamp a mean with the instant that ends it. */
static seaheat_status centre_in_bounds(open_file *file, const variable *bounds, time_steps *steps,
                                       seaheat_error *error)
{
    time_values ends;
    TRY(read_times(file, bounds, steps->calendar, &ends, error));
    const char *step_name = axis_name(&file->roles, file->roles.step);
    const bool has_steps_last =
        bounds->rank == 2 && (bounds->shape[1] != 2 || same_name(bounds->dimensions[1], step_name));
    /* A day of local time may have 25 hours, and rounding may add to them. */
    const int64_t longest = 26 * HOUR_MILLISECONDS;
    for (size_t i = 0; i < steps->count; i++) {
        const double *first = &ends.values[has_steps_last ? i : 2 * i];
        int64_t start;
        int64_t end;
        if (!instant_of(&ends.units, first[0], &start) ||
            !instant_of(&ends.units, first[has_steps_last ? steps->count : 1], &end) ||
            start == end || llabs(end - start) > longest) {
            continue;
        }
        const int64_t middle = (start + end) / 2;
        if (llabs(middle - steps->instants[i]) <= 2 * DAY_MILLISECONDS) {
            steps->instants[i] = middle;
        } else if (same_name(attribute_text(file->roles.time, "bounds"), bounds->name)) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: \"%s\" dates step %zu on %s, but its bounds \"%s\" on %s; correct the "
                        "one that is wrong, or remove the attribute bounds",
                        file->path, file->roles.time->name, i,
                        day_text(steps->calendar, day_of(steps->instants[i])).text, bounds->name,
                        day_text(steps->calendar, day_of(middle)).text);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status date_by_name(const open_file *file, date when, time_steps *steps,
                                   seaheat_error *error)
{
    if (!date_exists(steps->calendar, when)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the date in its name does not exist on the %s calendar", file->path,
                    calendar_name(steps->calendar));
    }
    steps->instants[0] = day_from_date(steps->calendar, when) * DAY_MILLISECONDS;
    return SEAHEAT_OK;
}

/* `named` is the date in the name of a file without a time dimension, or NULL. */
static seaheat_status date_by_variable(open_file *file, const date *named, time_steps *steps,
                                       seaheat_error *error)
{
    time_values times;
    TRY(read_times(file, file->roles.time, steps->calendar, &times, error));
    if (named && isnan(times.values[0])) {
        return date_by_name(file, *named, steps, error);
    }
    for (size_t i = 0; i < steps->count; i++) {
        TRY(date_stamp(file, &times, i, &steps->instants[i], error));
    }
    const variable *bounds = find_time_bounds(file);
    return bounds ? centre_in_bounds(file, bounds, steps, error) : SEAHEAT_OK;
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
    TRY(ALLOCATE(memory, steps->instants, steps->count, error));
    date when;
    const bool is_named = file->roles.step == NO_AXIS && date_in_name(file->path, &when);
    if (file->roles.time) {
        return date_by_variable(file, is_named ? &when : NULL, steps, error);
    }
    if (!is_named) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" has no time coordinate, so the file's name must hold one date, as "
                    "YYYYMMDD or YYYY-MM-DD",
                    file->path, file->roles.source->name);
    }
    return date_by_name(file, when, steps, error);
}
