/* Reading a file's grid, and holding other files to it. */
#include <math.h>
#include <netcdf.h>
#include <stdlib.h>
#include <string.h>

#include "archive/field.h"
#include "archive/open_file.h"
#include "archive/variables.h"
#include "base/netcdf_lock.h"
#include "base/numbers.h"

enum {
    COMPARED_VALUES = 65536 /* of each coordinate, so that a large one is not read in every file */
};

/* The variable of one coordinate, with its axes. False where the file has none. */
static bool find_coordinate(const open_file *file, int which, axis_roles *axes)
{
    const axis_roles *roles = &file->roles;
    const variable *found = which == LATITUDE ? roles->latitude : roles->longitude;
    if (which >= ROW_COORDINATE) {
        const char *dimension = axis_name(roles, roles->space[which - ROW_COORDINATE]);
        found = dimension ? dimension_variable(&file->contents, dimension) : NULL;
        if (found == roles->latitude || found == roles->longitude) {
            return false;
        }
    }
    return found && found->type != STORED_OTHER && match_axes(roles, found, axes);
}

static seaheat_status read_values(open_file *file, const axis_roles *axes, const rectangle *area,
                                  arena *memory, const double **values, seaheat_error *error)
{
    field located;
    TRY(field_locate(&file->contents, axes, 0, &file->scratch, &located, error));
    TRY(read_coordinate_rules(&file->contents, axes->source, &located.rules, error));
    located.versions = 1;
    double *room = arena_array(memory, rectangle_cells(area), sizeof *room);
    if (!room) {
        return OUT_OF_MEMORY(error);
    }
    *values = room;
    return field_read(file->reader, &located, 0, area, &decoding_to_doubles, room, NULL, error);
}

/* Storage reads numbers alone. NULL where the variable is not of strings. */
static const char *const *read_labels(const open_file *file, const variable *source, arena *memory)
{
    const size_t count = source->shape[0];
    const char **labels = arena_array(memory, count, sizeof *labels);
    char **strings = calloc(count, sizeof *strings);
    char *absolute_path = realpath(file->path, NULL);
    bool is_read = false;
    int id;
    int variable_id;
    netcdf_lock();
    if (labels && strings && absolute_path && nc_open(absolute_path, NC_NOWRITE, &id) == NC_NOERR) {
        is_read = nc_inq_varid(id, source->name, &variable_id) == NC_NOERR &&
                  nc_get_var_string(id, variable_id, strings) == NC_NOERR;
        nc_close(id);
    }
    netcdf_unlock();
    for (size_t i = 0; labels && strings && i < count; i++) {
        labels[i] = arena_print(memory, "%s", strings[i] ? strings[i] : "");
        is_read = is_read && labels[i];
        free(strings[i]);
    }
    free(absolute_path);
    free(strings);
    return is_read ? labels : NULL;
}

/* False when memory runs out. */
static bool copy_text(arena *memory, const char *text, const char **copy)
{
    *copy = text ? arena_print(memory, "%s", text) : NULL;
    return *copy || !text;
}

static seaheat_status read_coordinate(open_file *file, const axis_roles *axes, arena *memory,
                                      coordinate *result, seaheat_error *error)
{
    const variable *source = axes->source;
    if (source->type == STORED_TEXT) {
        result->labels = read_labels(file, source, memory);
        if (!result->labels) {
            return SEAHEAT_OK;
        }
    } else {
        const rectangle all = {.count = {axis_length(axes, axes->space[ROWS]),
                                         axis_length(axes, axes->space[COLUMNS])}};
        if (rectangle_cells(&all) > SEAHEAT_MAX_AXIS_LENGTH) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: the coordinate \"%s\" has %zu values, but the limit is %d", file->path,
                        source->name, rectangle_cells(&all), SEAHEAT_MAX_AXIS_LENGTH);
        }
        TRY(read_values(file, axes, &all, memory, &result->values, error));
    }
    result->spans[ROWS] = axes->space[ROWS] != NO_AXIS;
    result->spans[COLUMNS] = axes->space[COLUMNS] != NO_AXIS;
    result->is_float32 = source->type == STORED_FLOAT32 && !find_attribute(source, "scale_factor");
    const bool is_copied =
        copy_text(memory, source->name, &result->name) &&
        copy_text(memory, attribute_text(source, "units"), &result->units) &&
        copy_text(memory, attribute_text(source, "standard_name"), &result->standard_name) &&
        copy_text(memory, attribute_text(source, "long_name"), &result->long_name);
    return is_copied ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

seaheat_status read_grid(open_file *file, arena *memory, grid *result, seaheat_error *error)
{
    const axis_roles *roles = &file->roles;
    *result = (grid){0};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        result->shape[axis] = axis_length(roles, roles->space[axis]);
        if (!copy_text(memory, axis_name(roles, roles->space[axis]), &result->dimensions[axis])) {
            return OUT_OF_MEMORY(error);
        }
    }
    const double cells = (double)result->shape[ROWS] * (double)result->shape[COLUMNS];
    if (cells < 1 || cells > SEAHEAT_MAX_CELLS || result->shape[ROWS] > SEAHEAT_MAX_AXIS_LENGTH ||
        result->shape[COLUMNS] > SEAHEAT_MAX_AXIS_LENGTH) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the grid has %zu x %zu cells, but the limit is 1 to %lld cells, and %d "
                    "along one dimension",
                    file->path, result->shape[ROWS], result->shape[COLUMNS], SEAHEAT_MAX_CELLS,
                    SEAHEAT_MAX_AXIS_LENGTH);
    }
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        axis_roles axes;
        if (find_coordinate(file, which, &axes)) {
            TRY(read_coordinate(file, &axes, memory, &result->coordinates[which], error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status check_values(open_file *file, const axis_roles *axes, const grid *expected,
                                   int which, seaheat_error *error)
{
    const coordinate *known = &expected->coordinates[which];
    const size_t rows = coordinate_length(expected, known, ROWS);
    rectangle area = {0};
    area.count[COLUMNS] = size_min(coordinate_length(expected, known, COLUMNS), COMPARED_VALUES);
    area.count[ROWS] = size_min(rows, COMPARED_VALUES / area.count[COLUMNS]);
    area.first[ROWS] = (rows - area.count[ROWS]) / 2;
    const double *values;
    TRY(read_values(file, axes, &area, &file->scratch, &values, error));
    for (size_t row = 0; row < area.count[ROWS]; row++) {
        for (size_t column = 0; column < area.count[COLUMNS]; column++, values++) {
            const double wanted = coordinate_at(expected, which, area.first[ROWS] + row, column);
            if (!same_position(wanted, *values)) {
                return FAIL(error, SEAHEAT_ERROR_INPUT,
                            "%s: has another grid: %s is %.7g, but %.7g", file->path,
                            axes->source->name, *values, wanted);
            }
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status check_labels(open_file *file, const axis_roles *axes, const coordinate *known,
                                   seaheat_error *error)
{
    const char *const *labels = read_labels(file, axes->source, &file->scratch);
    for (size_t i = 0; labels && i < axes->source->shape[0]; i++) {
        if (strcmp(labels[i], known->labels[i]) != 0) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: has another grid: %s is \"%s\", but \"%s\"", file->path, known->name,
                        labels[i], known->labels[i]);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status check_coordinate(open_file *file, const grid *expected, int which,
                                       seaheat_error *error)
{
    const coordinate *known = &expected->coordinates[which];
    axis_roles axes;
    if (!known->name) {
        return SEAHEAT_OK;
    }
    const bool exists = find_coordinate(file, which, &axes);
    if (!exists && which >= ROW_COORDINATE) {
        return SEAHEAT_OK;
    }
    if (!exists || known->spans[ROWS] != (axes.space[ROWS] != NO_AXIS) ||
        known->spans[COLUMNS] != (axes.space[COLUMNS] != NO_AXIS) ||
        (known->labels != NULL) != (axes.source->type == STORED_TEXT)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has another grid: it has no %s like that",
                    file->path, known->name);
    }
    return known->labels ? check_labels(file, &axes, known, error)
                         : check_values(file, &axes, expected, which, error);
}

seaheat_status check_grid(open_file *file, const grid *expected, const char *other_path,
                          seaheat_error *error)
{
    const size_t rows = axis_length(&file->roles, file->roles.space[ROWS]);
    const size_t columns = axis_length(&file->roles, file->roles.space[COLUMNS]);
    seaheat_status status = SEAHEAT_OK;
    if (rows != expected->shape[ROWS] || columns != expected->shape[COLUMNS]) {
        status =
            FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has another grid: %zu x %zu cells, but %zu x %zu",
                 file->path, rows, columns, expected->shape[ROWS], expected->shape[COLUMNS]);
    }
    for (int which = 0; status == SEAHEAT_OK && which < COORDINATE_COUNT; which++) {
        status = check_coordinate(file, expected, which, error);
    }
    if (status == SEAHEAT_ERROR_INPUT) {
        error_append(error, " in %s; regrid it, or leave it out", other_path);
    }
    return status;
}
