/* Reading one file's header, and holding it to the main file's. */
#include "base/units.h"
#include "cf/names.h"
#include "cf/results.h"
#include "cf/time_units.h"
#include "cf/variables.h"
#include "source/archive/catalog.h"

seaheat_status open_source(const catalog *self, const source_file *file, open_file *opened,
                           seaheat_error *error)
{
    *opened = (open_file){.path = file->found.path, .reader = array_reader_create(0)};
    TRY(ALLOCATED(opened->reader, error));
    const reader_kind kind = self->input->library_reader ? READ_THROUGH_LIBRARY : READ_DIRECTLY;
    return header_read(file->handle, kind, &opened->scratch, &opened->contents, error);
}

void close_source(open_file *opened)
{
    arena_free(&opened->scratch);
    array_reader_destroy(opened->reader);
}

seaheat_status orient_source(const catalog *self, open_file *opened, const variable *source,
                             seaheat_error *error)
{
    axis_roles *roles = &opened->roles;
    TRY(find_axes(&opened->contents, source, roles, error));
    if (self->input->level >= 0 || self->input->all_levels) {
        find_unmarked_level(roles);
    }
    if (self->input->level >= 0 && self->input->member < 0) {
        take_members_as_levels(roles);
    }
    const char *rows = NULL;
    if (self->main_file) {
        rows = self->grid.dimensions[ROWS];
    } else if (self->latitude_first && roles->latitude && roles->latitude->rank == 1) {
        rows = roles->latitude->dimensions[0];
    }
    if (roles->space[ROWS] != NO_AXIS && same_name(axis_name(roles, roles->space[COLUMNS]), rows)) {
        swap_rows_and_columns(roles);
    }
    return SEAHEAT_OK;
}

bool is_earlier_result(const source_file *file, const header *contents)
{
    return !file->found.is_named && type_of_result(contents) == RESULT_CURVES;
}

seaheat_status read_source_coding(const catalog *self, const open_file *opened,
                                  value_coding *coding, seaheat_error *error)
{
    const variable *source = opened->roles.source;
    const temperature_scale scale = scale_of(attribute_text(source, "units"));
    TRY(holds_water(self) ? read_water_coding(&opened->contents, source, scale, coding, error)
                          : read_coding(&opened->contents, source, coding, error));
    for (size_t i = 0; i < self->input->missing_value_count; i++) {
        add_marker(coding, self->input->missing_values[i]);
    }
    return SEAHEAT_OK;
}

/* Water without units is in Celsius or kelvin, and its values are refused if not in the job's. */
static bool units_agree(const catalog *self, const char *units)
{
    const bool can_convert =
        units ? scale_of(units) != SCALE_NONE : scale_of(self->names.units) != SCALE_FAHRENHEIT;
    return same_units(units, self->names.units) || (holds_water(self) && can_convert);
}

/* These two agree on every day from 1582 on. */
static bool calendars_agree(calendar_kind main_file, const time_steps *times)
{
    if (main_file == times->calendar) {
        return true;
    }
    const int agreed_from =
        day_from_date(CALENDAR_STANDARD, (date){GREGORIAN_REFORM_YEAR + 1, 1, 1});
    bool agree = main_file <= CALENDAR_PROLEPTIC && times->calendar <= CALENDAR_PROLEPTIC;
    for (size_t i = 0; agree && i < times->count; i++) {
        agree = day_of(times->instants[i]) >= agreed_from;
    }
    return agree;
}

static seaheat_status check_like_main_file(const catalog *self, const source_file *file,
                                           open_file *opened, seaheat_error *error)
{
    const char *main_file = self->main_file->found.path;
    const char *units = attribute_text(opened->roles.source, "units");
    const size_t levels = axis_length(&opened->roles, opened->roles.level);
    TRY(check_grid(opened, &self->grid, main_file, error));
    if (levels != self->levels) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has another grid: %zu levels, but %zu in %s; leave it out", opened->path,
                    levels, self->levels, main_file);
    }
    TRY(check_stack(opened, &self->stack, main_file, error));
    double level;
    TRY(read_level(opened, chosen_layers(self).level, &level, error));
    if (!isnan(level) && !isnan(self->level_coordinate) &&
        !same_position(level, self->level_coordinate)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has another grid: its level lies at %g, but at %g in %s; leave it out",
                    opened->path, level, self->level_coordinate, main_file);
    }
    if (!units_agree(self, units)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the units \"%s\", but %s has \"%s\"; convert it, or leave it out",
                    opened->path, units ? units : "", main_file,
                    self->names.units ? self->names.units : "");
    }
    if (!calendars_agree(self->calendar, &file->times)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the calendar %s, but %s has %s; leave it out", opened->path,
                    calendar_name(file->times.calendar), main_file, calendar_name(self->calendar));
    }
    return SEAHEAT_OK;
}

/* Such as the years of another version of the product, which has renamed its variable. */
static seaheat_status check_no_rival(const catalog *self, const open_file *opened,
                                     seaheat_error *error)
{
    const variable *rival;
    bool is_guess;
    if (self->input->variable ||
        choose_variable(&opened->contents, NULL, &rival, &is_guess, NULL) != SEAHEAT_OK ||
        is_guess || !is_on_time(&opened->contents, rival)) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: holds \"%s\", but %s holds \"%s\"; give them one name, or choose with --var",
                opened->path, rival->name, self->main_file->found.path, self->names.name);
}

static seaheat_status describe(const catalog *self, source_file *file, open_file *opened,
                               seaheat_error *error)
{
    if (is_earlier_result(file, &opened->contents)) {
        file->state = FILE_BYSTANDER;
        return SEAHEAT_OK;
    }
    const variable *source = find_variable(&opened->contents, self->names.name);
    if (!source || !stored_is_numeric(source->type)) {
        if (!file->found.is_named &&
            compare_name_patterns(opened->path, self->main_file->found.path) != 0) {
            file->state = FILE_OTHER_DATA;
            return check_no_rival(self, opened, error);
        }
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: lacks the variable \"%s\" that %s has; leave it out", opened->path,
                    self->names.name, self->main_file->found.path);
    }
    TRY(orient_source(self, opened, source, error));
    TRY(read_time_steps(opened, &file->memory, &file->times, error));
    TRY(check_like_main_file(self, file, opened, error));
    file->scale = scale_of(attribute_text(source, "units"));
    TRY(read_source_coding(self, opened, &file->values.coding, error));
    TRY(field_locate(&opened->contents, &opened->roles, chosen_layers(self), &file->memory,
                     &file->values, error));
    TRY(find_companions(opened, self->input, chosen_layers(self), &file->memory, &file->companions,
                        error));
    file->state = FILE_USABLE;
    return SEAHEAT_OK;
}

static bool is_bystander(const catalog *self, const source_file *file)
{
    if (file->found.is_named || is_named_like(file->found.path, self->main_file->found.path)) {
        return false;
    }
    content_kind content;
    return file_content(file->handle, &content, NULL) != SEAHEAT_OK || content != CONTENT_NETCDF;
}

seaheat_status blame_file(source_file *file, const char *fault, seaheat_error *error)
{
    file->fault = arena_print(&file->memory, "%s", fault);
    return file->fault ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

seaheat_status survey_file(const catalog *self, source_file *file, seaheat_error *error)
{
    if (is_bystander(self, file)) {
        file->state = FILE_BYSTANDER;
        return SEAHEAT_OK;
    }
    open_file opened;
    seaheat_status status = open_source(self, file, &opened, error);
    if (status == SEAHEAT_OK) {
        status = describe(self, file, &opened, error);
    }
    close_source(&opened);
    if (status == SEAHEAT_ERROR_DAMAGED || status == SEAHEAT_ERROR_INPUT) {
        file->state = status == SEAHEAT_ERROR_DAMAGED ? FILE_DAMAGED : FILE_UNSUITABLE;
        return blame_file(file, error->message, error);
    }
    return status;
}
