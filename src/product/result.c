#include "product/result.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/numbers.h"
#include "cf/time_units.h"
#include "grid/tiling.h"

enum {
    RESERVED_DESCRIPTORS = 64,
    ANY_LEAP_YEAR = 2000
};

static const char year_dimension[] = "year";

static bool has_years(const variable *source)
{
    return source->rank > 0 && strcmp(source->dimensions[0], year_dimension) == 0;
}

/* Years are no dates to find_axes, which is therefore shown the variable without them. */
static seaheat_status find_result_axes(const header *contents, const variable *source,
                                       axis_roles *roles, seaheat_error *error)
{
    if (!has_years(source)) {
        return find_axes(contents, source, roles, error);
    }
    variable one_year = *source;
    one_year.rank--;
    for (int axis = 0; axis < one_year.rank; axis++) {
        one_year.dimensions[axis] = source->dimensions[axis + 1];
        one_year.shape[axis] = source->shape[axis + 1];
    }
    const seaheat_status status = find_axes(contents, &one_year, roles, error);
    int *axes[] = {&roles->space[ROWS], &roles->space[COLUMNS], &roles->level, &roles->version};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        *axes[i] += *axes[i] != NO_AXIS;
    }
    roles->source = source;
    roles->step = 0;
    return status;
}

static seaheat_status make_steps(result *self, size_t count, seaheat_error *error)
{
    self->step_count = count;
    self->steps = arena_array(&self->file.scratch, count, sizeof *self->steps);
    return self->steps ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status refuse_gaps(const result *self, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: its days or years are not consecutive, as seaheat detect writes them",
                self->path);
}

static seaheat_status open_climatology(result *self, seaheat_error *error)
{
    self->kind = SEAHEAT_RESULT_CLIMATOLOGY;
    TRY(saved_open(self->path, &self->saved, error));
    self->subject = self->saved.subject;
    self->calendar = self->saved.calendar;
    self->cells = self->saved.cells;
    TRY(make_steps(self, self->saved.day_count, error));
    for (size_t i = 0; i < self->step_count; i++) {
        self->steps[i] = (date){ANY_LEAP_YEAR, self->saved.days[i].month, self->saved.days[i].day};
    }
    return SEAHEAT_OK;
}

static seaheat_status open_daily(result *self, const variable *category, seaheat_error *error)
{
    open_file *file = &self->file;
    const char *long_name = attribute_text(category, "long_name");
    self->kind = SEAHEAT_RESULT_DAILY;
    self->is_cold = long_name && strstr(long_name, "cold spell");
    time_steps times;
    TRY(find_axes(&file->contents, category, &file->roles, error));
    TRY(read_time_steps(file, &file->scratch, &times, error));
    TRY(make_steps(self, times.count, error));
    self->calendar = times.calendar;
    for (size_t i = 0; i < times.count; i++) {
        if (day_of(times.instants[i]) != day_of(times.instants[0]) + (int)i) {
            return refuse_gaps(self, error);
        }
        self->steps[i] = date_from_day(times.calendar, day_of(times.instants[i]));
    }
    return read_grid(file, &file->scratch, &self->cells, error);
}

static seaheat_status open_annual(result *self, const variable *days, const variable *year,
                                  seaheat_error *error)
{
    open_file *file = &self->file;
    self->kind = SEAHEAT_RESULT_ANNUAL;
    if (year->rank != 1 || year->shape[0] != days->shape[0] || year->shape[0] == 0 ||
        year->shape[0] > MAX_YEAR) {
        return refuse_gaps(self, error);
    }
    double *years;
    TRY(find_result_axes(&file->contents, days, &file->roles, error));
    TRY(array_read_all(file->reader, &file->contents, year, &file->scratch, &years, error));
    TRY(make_steps(self, year->shape[0], error));
    for (size_t i = 0; i < self->step_count; i++) {
        if (years[i] != years[0] + (double)i || fabs(years[i]) > MAX_YEAR) {
            return refuse_gaps(self, error);
        }
        self->steps[i] = (date){(int)years[i], 1, 1};
    }
    return read_grid(file, &file->scratch, &self->cells, error);
}

static const variable *find_numbers(const result *self, const char *name)
{
    const variable *found = find_variable(&self->file.contents, name);
    return found && stored_is_numeric(found->type) ? found : NULL;
}

static seaheat_status open_netcdf(result *self, input_file *source, seaheat_error *error)
{
    TRY(header_read(source, READ_DIRECTLY, &self->file.scratch, &self->file.contents, error));
    const variable *category = find_numbers(self, "category");
    const variable *days = find_numbers(self, "days");
    const variable *year = find_numbers(self, year_dimension);
    TRY(recall_subject(source, &self->subject, error));
    if (category && find_numbers(self, "anomaly")) {
        return open_daily(self, category, error);
    }
    if (days && year && has_years(days)) {
        return open_annual(self, days, year, error);
    }
    if (find_numbers(self, "mean") || find_numbers(self, "Climmean")) {
        return open_climatology(self, error);
    }
    return FAIL(
        error, SEAHEAT_ERROR_INPUT,
        "%s: is neither a climatology, nor what seaheat detect writes for --annual or --daily",
        self->path);
}

seaheat_status result_open(const char *path, result *self, seaheat_error *error)
{
    *self = (result){.path = path,
                     .pool = file_pool_create(1, RESERVED_DESCRIPTORS),
                     .file = {.path = path, .reader = array_reader_create(0)}};
    input_file *source = self->pool ? file_pool_add(self->pool, path) : NULL;
    if (!source || !self->file.reader) {
        return OUT_OF_MEMORY(error);
    }
    struct stat found;
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode)) {
        return open_climatology(self, error);
    }
    content_kind content;
    TRY(file_content(source, &content, error));
    if (content == CONTENT_TEXT) {
        self->is_table = true;
        self->kind = SEAHEAT_RESULT_DAILY;
        self->cells = (grid){.shape = {1, 1}};
        return SEAHEAT_OK;
    }
    return open_netcdf(self, source, error);
}

void result_close(result *self)
{
    array_reader_destroy(self->file.reader);
    arena_free(&self->file.scratch);
    saved_close(&self->saved);
    file_pool_destroy(self->pool);
}

/* ---- Variables ----------------------------------------------------------------------------- */

static seaheat_status find_saved(result *self, const char *name, result_variable *found,
                                 seaheat_error *error)
{
    const saved_climatology *saved = &self->saved;
    const char *wanted = name ? name : saved->variables[1].name;
    error_set(error, "%s: has no variable \"%s\"; pass --var with one of:", self->path, wanted);
    for (size_t i = 0; i < saved->variable_count; i++) {
        const saved_variable *next = &saved->variables[i];
        if (strcmp(next->name, wanted) != 0) {
            error_append(error, "%s %s", i ? "," : "", next->name);
            continue;
        }
        *found = (result_variable){
            .name = next->name,
            .long_name = next->kind == SAVED_MEAN ? "climatological mean"
                         : next->kind == SAVED_SAMPLES
                             ? "number of values in the pool"
                             : arena_print(&self->file.scratch, "threshold at percentile %g",
                                           next->percentile),
            .units = next->kind == SAVED_SAMPLES ? NULL : saved->units,
            .has_steps = true,
            .saved_index = i,
            .stored = *saved_field(saved, i, 0),
        };
        return SEAHEAT_OK;
    }
    return SEAHEAT_ERROR_INPUT;
}

/* Whether it has a value for each cell, and then its axes. Coordinates have no fill value. */
static bool is_field(const result *self, const variable *source, axis_roles *roles)
{
    const axis_roles *primary = &self->file.roles;
    bool fits = stored_is_numeric(source->type) && find_attribute(source, "_FillValue") &&
                match_axes(primary, source, roles) && axis_length(roles, roles->version) == 1 &&
                axis_length(roles, roles->level) == 1;
    for (int axis = ROWS; fits && axis <= COLUMNS; axis++) {
        fits = axis_length(roles, roles->space[axis]) == self->cells.shape[axis];
    }
    return fits && (roles->step == NO_AXIS || axis_length(roles, roles->step) == self->step_count);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static seaheat_status list_fields(result *self, const char *name, seaheat_error *error)
{
    const header *contents = &self->file.contents;
    const char **names = arena_array(&self->file.scratch, contents->variable_count, sizeof *names);
    if (!names) {
        return OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < contents->variable_count; i++) {
        axis_roles roles;
        if (is_field(self, &contents->variables[i], &roles)) {
            names[count++] = contents->variables[i].name;
        }
    }
    qsort(names, count, sizeof *names, by_name);
    error_set(error, "%s: has no variable \"%s\"; pass --var with one of:", self->path, name);
    for (size_t i = 0; i < count; i++) {
        error_append(error, "%s %s", i ? "," : "", names[i]);
    }
    return SEAHEAT_ERROR_INPUT;
}

seaheat_status result_find(result *self, const char *name, result_variable *found,
                           seaheat_error *error)
{
    if (self->kind == SEAHEAT_RESULT_CLIMATOLOGY) {
        return find_saved(self, name, found, error);
    }
    const header *contents = &self->file.contents;
    const char *wanted = name ? name : self->file.roles.source->name;
    const variable *source = find_variable(contents, wanted);
    axis_roles roles;
    if (!source || !is_field(self, source, &roles)) {
        return list_fields(self, wanted, error);
    }
    *found = (result_variable){.name = source->name,
                               .long_name = attribute_text(source, "long_name"),
                               .units = attribute_text(source, "units"),
                               .has_steps = roles.step != NO_AXIS};
    TRY(read_rules(contents, source, &found->stored.rules, error));
    return field_locate(contents, &roles, 0, &self->file.scratch, &found->stored, error);
}

seaheat_status result_find_coverage(result *self, result_variable *found, double *least,
                                    seaheat_error *error)
{
    if (find_numbers(self, "complete")) {
        *least = 1;
        return result_find(self, "complete", found, error);
    }
    /* Release 0.1.0 did not write it, nor the calendar. */
    const int year_days = 365;
    double share = 0.9;
    TRY(recall_setting(self->file.contents.file, "min_coverage", &share, error));
    *least = share * year_days;
    return result_find(self, "days_valid", found, error);
}

/* ---- Values -------------------------------------------------------------------------------- */

seaheat_status result_read(const result *self, const result_variable *source, size_t step,
                           const rectangle *area, double *values, seaheat_error *error)
{
    array_reader *reader = self->file.reader;
    if (self->kind == SEAHEAT_RESULT_CLIMATOLOGY) {
        return saved_read(&self->saved, reader, source->saved_index, step, area, values, error);
    }
    return field_read(reader, &source->stored, step, area, &decoding_to_doubles, values, NULL,
                      error);
}

seaheat_status result_scan(const result *self, const result_variable *source, size_t step,
                           const rectangle *window, cell_visitor visit, void *context,
                           seaheat_error *error)
{
    const storage_shape storage =
        window_storage(&source->stored.array, source->stored.shape, window);
    arena memory = {0};
    tiling tiles = {0};
    seaheat_status status = make_scan_tiling(&storage, &memory, &tiles, error);
    double *values = arena_array(&memory, tile_capacity(&tiles), sizeof *values);
    status = values ? status : OUT_OF_MEMORY(error);
    for (size_t index = 0; status == SEAHEAT_OK && index < tile_count(&tiles); index++) {
        const rectangle tile = tile_at(&tiles, index);
        const rectangle stored = on_stored_grid(&(selection){.window = *window}, &tile);
        status = result_read(self, source, step, &stored, values, error);
        for (size_t i = 0; status == SEAHEAT_OK && i < rectangle_cells(&tile); i++) {
            visit(context, tile.first[ROWS] + i / tile.count[COLUMNS],
                  tile.first[COLUMNS] + i % tile.count[COLUMNS], values[i]);
        }
    }
    arena_free(&memory);
    return status;
}
