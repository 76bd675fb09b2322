/* Opening a saved climatology, in either layout. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "product/curves.h"
#include "product/saved_opening.h"

enum {
    FULL_YEAR = 2000
};

static seaheat_status no_climatology(const char *path, const char *cause, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is not a climatology: %s; make one with seaheat climatology", path, cause);
}

static seaheat_status numeric_variable(const open_file *file, const char *name,
                                       const variable **found, seaheat_error *error)
{
    *found = find_variable(&file->contents, name);
    if (!*found || !stored_is_numeric((*found)->type)) {
        return no_climatology(file->path, short_print("it has no numeric \"%s\"", name).text,
                              error);
    }
    return SEAHEAT_OK;
}

/* The file's roles are those of its mean. */
/* A kelvin is as large as a degree Celsius. */
static bool is_yearly_rate(const char *units, const char *of_mean)
{
    const char *year = strstr(units, " year-1");
    if (!year || strcmp(year, " year-1") != 0) {
        return false;
    }
    const short_text own = short_print("%.*s", (int)(year - units), units);
    const temperature_scale scales[] = {scale_of(own.text), scale_of(of_mean)};
    return same_units(own.text, of_mean) || (scales[0] != SCALE_NONE && scales[1] != SCALE_NONE &&
                                             convert_difference(1, scales[0], scales[1]) == 1);
}

static seaheat_status locate_fields(saved_result *saved, const open_file *file, field *fields,
                                    seaheat_error *error)
{
    for (size_t i = 0; i < saved->variable_count; i++) {
        const variable *source;
        TRY(numeric_variable(file, saved->variables[i].name, &source, error));
        axis_roles roles;
        const bool has_steps = saved->variables[i].has_steps;
        const size_t steps = has_steps ? axis_length(&file->roles, file->roles.step) : 1;
        if (!match_axes(&file->roles, source, &roles) || !covers_saved_grid(saved, &roles) ||
            axis_length(&roles, roles.step) != steps) {
            const short_text cause = short_print("\"%s\" has not one value for each %scell",
                                                 source->name, has_steps ? "day and " : "");
            return no_climatology(file->path, cause.text, error);
        }
        const char *units = attribute_text(source, "units");
        if (saved->variables[i].meaning == MEANING_SLOPE && units && saved->units &&
            !is_yearly_rate(units, saved->units)) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: has a slope in \"%s\", but its mean needs one in \"%s year-1\"; "
                        "convert it to those",
                        file->path, units, saved->units);
        }
        TRY(locate_saved(saved, file, &roles, &fields[i], error));
    }
    return SEAHEAT_OK;
}

static product_variable *expect_variable(saved_result *saved, variable_meaning meaning)
{
    product_variable *added = &saved->variables[saved->variable_count++];
    *added = curve_variable(saved->layout, meaning);
    return added;
}

static seaheat_status expect_threshold(saved_result *saved, const char *name, double percentile,
                                       seaheat_error *error)
{
    product_variable *added = expect_variable(saved, MEANING_THRESHOLD);
    added->name = name ? arena_print(&saved->memory, "%s", name) : added->name;
    added->long_name = arena_print(&saved->memory, "%s %g", added->long_name, percentile);
    added->percentile = percentile;
    return ALLOCATED(added->name && added->long_name, error);
}

/* Makes room for the table, and lists what every file of that layout has. */
static seaheat_status begin_layout(saved_result *saved, seaheat_layout layout, seaheat_error *error)
{
    saved->layout = layout;
    TRY(ALLOCATE(&saved->memory, saved->variables, MAX_CURVE_VARIABLES, error));
    TRY(ALLOCATE(&saved->memory, saved->steps, MAX_SLOTS, error));
    expect_variable(saved, MEANING_MEAN);
    return layout == SEAHEAT_LAYOUT_MCC2026 ? expect_threshold(saved, NULL, 90, error) : SEAHEAT_OK;
}

static seaheat_status find_mean(const saved_result *saved, open_file *file, seaheat_error *error)
{
    const variable *mean;
    TRY(numeric_variable(file, saved->variables[0].name, &mean, error));
    return find_axes(&file->contents, mean, &file->roles, error);
}

/* Takes the grid and units from the first file, once the variables and days are known. */
static seaheat_status adopt_file(saved_result *saved, open_file *file, size_t file_count,
                                 seaheat_error *error)
{
    TRY(copy_text(&saved->memory, attribute_text(file->roles.source, "units"), &saved->units,
                  error));
    TRY(ALLOCATE(&saved->memory, saved->fields, file_count * saved->variable_count, error));
    for (size_t i = 0; i < saved->variable_count; i++) {
        product_variable *next = &saved->variables[i];
        next->units = next->meaning == MEANING_AMOUNT ? NULL : saved->units;
        if (next->meaning == MEANING_SLOPE && saved->units) {
            TRY(ALLOCATED(next->units = arena_print(&saved->memory, "%s year-1", saved->units),
                          error));
        }
    }
    return read_saved_grid(saved, file, error);
}

/* ---- The cf layout ------------------------------------------------------------------------- */

static seaheat_status add_threshold(saved_result *saved, const open_file *file,
                                    const variable *source, seaheat_error *error)
{
    const attribute *percentile = find_attribute(source, "percentile");
    if (!percentile || !stored_is_numeric(percentile->type) || percentile->count != 1 ||
        !(percentile->numbers[0] >= 0 && percentile->numbers[0] <= 100)) {
        const short_text cause = short_print("\"%s\" records no percentile", source->name);
        return no_climatology(file->path, cause.text, error);
    }
    if (saved_find_variable(saved, MEANING_THRESHOLD, percentile->numbers[0]) >= 0) {
        return no_climatology(file->path, "two thresholds have the same percentile", error);
    }
    if (saved->variable_count > SEAHEAT_MAX_PERCENTILES) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has more than the limit of %d thresholds",
                    file->path, SEAHEAT_MAX_PERCENTILES);
    }
    return expect_threshold(saved, source->name, percentile->numbers[0], error);
}

static int by_percentile(const void *left, const void *right)
{
    const double a = ((const product_variable *)left)->percentile;
    const double b = ((const product_variable *)right)->percentile;
    return (a > b) - (a < b);
}

static seaheat_status list_variables(saved_result *saved, const open_file *file,
                                     seaheat_error *error)
{
    const header *contents = &file->contents;
    const variable *main_threshold;
    TRY(numeric_variable(file, curve_variable(saved->layout, MEANING_THRESHOLD).name,
                         &main_threshold, error));
    TRY(add_threshold(saved, file, main_threshold, error));

    const size_t first = saved->variable_count;
    for (size_t i = 0; i < contents->variable_count; i++) {
        if (fnmatch("threshold_p[0-9]*", contents->variables[i].name, 0) == 0) {
            TRY(add_threshold(saved, file, &contents->variables[i], error));
        }
    }
    /* A header lists its variables in no fixed order. */
    qsort(&saved->variables[first], saved->variable_count - first, sizeof *saved->variables,
          by_percentile);

    if (find_variable(contents, curve_variable(saved->layout, MEANING_AMOUNT).name)) {
        expect_variable(saved, MEANING_AMOUNT);
    }
    /* Either sign will do, since other programs may drop attributes or variables. */
    if (!saved->subject.is_detrended &&
        !find_variable(contents, curve_variable(saved->layout, MEANING_SLOPE).name)) {
        return SEAHEAT_OK;
    }
    expect_variable(saved, MEANING_SLOPE);
    return saved->subject.has_baseline
               ? SEAHEAT_OK
               : no_climatology(file->path, "it is detrended, but records no baseline", error);
}

static seaheat_status read_slots(saved_result *saved, open_file *file, seaheat_error *error)
{
    const variable *numbers;
    TRY(numeric_variable(file, "slot", &numbers, error));
    const char *dimension = axis_name(&file->roles, file->roles.step);
    if (!dimension || numbers->rank != 1 || strcmp(numbers->dimensions[0], dimension) != 0 ||
        numbers->shape[0] < 1 || numbers->shape[0] > MAX_SLOTS) {
        return no_climatology(file->path, "\"slot\" does not number the days of a year", error);
    }
    const char *name = attribute_text(file->roles.time, "calendar");
    if (name && !calendar_from_name(name, &saved->calendar)) {
        return no_climatology(file->path, "its calendar is none that CF knows", error);
    }
    double *slots;
    TRY(array_read_all(file->reader, &file->contents, numbers, &file->scratch, &slots, error));

    const int eve = day_from_date(saved->calendar, (date){FULL_YEAR, 1, 1}) - 1;
    const int length = day_from_date(saved->calendar, (date){FULL_YEAR + 1, 1, 1}) - 1 - eve;
    for (size_t i = 0; i < numbers->shape[0]; i++) {
        if (!(slots[i] > (i > 0 ? slots[i - 1] : 0) && slots[i] <= length) ||
            slots[i] != floor(slots[i])) {
            const short_text cause = short_print("its slots do not ascend from 1 to %d", length);
            return no_climatology(file->path, cause.text, error);
        }
        saved->steps[saved->step_count++] = date_from_day(saved->calendar, eve + (int)slots[i]);
    }
    return SEAHEAT_OK;
}

static seaheat_status open_cf(saved_result *saved, open_file *file, seaheat_error *error)
{
    TRY(begin_layout(saved, SEAHEAT_LAYOUT_CF, error));
    TRY(find_mean(saved, file, error));
    TRY(list_variables(saved, file, error));
    TRY(read_slots(saved, file, error));
    TRY(adopt_file(saved, file, 1, error));
    return locate_fields(saved, file, saved->fields, error);
}

/* ---- The mcc2026 layout -------------------------------------------------------------------- */

static bool day_in_name(const char *name, date *when)
{
    if (fnmatch("[0-9][0-9][0-9][0-9].nc", name, 0) != 0) {
        return false;
    }
    const int number = (int)strtol(name, NULL, 10);
    *when = (date){FULL_YEAR, number / 100, number % 100};
    return is_on_some_calendar((seaheat_month_day){when->month, when->day});
}

static seaheat_status add_day_file(saved_result *saved, open_file *file, size_t day,
                                   const char *first_path, seaheat_error *error)
{
    TRY(find_mean(saved, file, error));
    if (axis_length(&file->roles, file->roles.step) != 1) {
        return no_climatology(file->path, "it is named for one day, but holds several", error);
    }
    if (day == 0) {
        TRY(adopt_file(saved, file, saved->step_count, error));
    }
    TRY(check_grid(file, &saved->cells, first_path, error));
    const char *units = attribute_text(file->roles.source, "units");
    if (units && saved->units && !same_units(units, saved->units)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: is in \"%s\", but %s is in \"%s\"", file->path,
                    units, first_path, saved->units);
    }
    return locate_fields(saved, file, &saved->fields[day * saved->variable_count], error);
}

static int is_day_file(const struct dirent *entry)
{
    return day_in_name(entry->d_name, &(date){0});
}

static seaheat_status list_day_files(saved_result *saved, seaheat_error *error)
{
    struct dirent **entries;
    const int count = scandir(saved->path, &entries, is_day_file, alphasort);
    if (count < 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", saved->path, strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        saved->step_count += i < MAX_SLOTS && day_in_name(entries[i]->d_name, &saved->steps[i]);
        free(entries[i]);
    }
    free(entries);
    if (count == 0 || count > MAX_SLOTS) {
        return no_climatology(saved->path,
                              count == 0 ? "it holds no file named like 0601.nc"
                                         : "it holds more days than a year has",
                              error);
    }
    return SEAHEAT_OK;
}

seaheat_status open_curve_folder(saved_result *saved, open_file *file, seaheat_error *error)
{
    TRY(begin_layout(saved, SEAHEAT_LAYOUT_MCC2026, error));
    TRY(list_day_files(saved, error));
    const char *first_path = NULL;
    for (size_t day = 0; day < saved->step_count; day++) {
        const char *path = arena_print(&saved->memory, "%s/%02d%02d.nc", saved->path,
                                       saved->steps[day].month, saved->steps[day].day);
        input_file *source = path ? file_pool_add(saved->files, path) : NULL;
        TRY(ALLOCATED(source, error));
        result_identity identity;
        first_path = day == 0 ? path : first_path;
        TRY(read_saved_header(saved, source, file, &identity, error));
        TRY(add_day_file(saved, file, day, first_path, error));
    }
    return SEAHEAT_OK;
}

/* ---- Either -------------------------------------------------------------------------------- */

seaheat_status open_curve_file(saved_result *saved, open_file *file, seaheat_error *error)
{
    if (!find_variable(&file->contents,
                       curve_variable(SEAHEAT_LAYOUT_MCC2026, MEANING_MEAN).name)) {
        return open_cf(saved, file, error);
    }
    TRY(begin_layout(saved, SEAHEAT_LAYOUT_MCC2026, error));
    if (!day_in_name(file_name(saved->path), &saved->steps[saved->step_count++])) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the mcc2026 layout, but its name gives no day; name it like 0601.nc",
                    saved->path);
    }
    return add_day_file(saved, file, 0, saved->path, error);
}
