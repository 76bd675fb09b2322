#include "cf/axes.h"

#include <string.h>
#include <strings.h>

#include "base/words.h"
#include "cf/time_units.h"
#include "cf/variables.h"

size_t axis_length(const axis_roles *roles, int axis)
{
    return axis == NO_AXIS ? 1 : roles->source->shape[axis];
}

const char *axis_name(const axis_roles *roles, int axis)
{
    return axis == NO_AXIS ? NULL : roles->source->dimensions[axis];
}

static int axis_named(const variable *source, const char *dimension)
{
    for (int axis = 0; source && dimension && axis < source->rank; axis++) {
        if (strcmp(source->dimensions[axis], dimension) == 0) {
            return axis;
        }
    }
    return NO_AXIS;
}

static bool is_vertical(const header *contents, const char *dimension)
{
    static const char *const names[] = {
        "depth",    "deptht", "lev",    "level", "levels",   "zlev",     "z",      "z_t",
        "st_ocean", "s_rho",  "siglay", "plev",  "pressure", "altitude", "height", NULL};
    const variable *coordinates = dimension_variable(contents, dimension);
    const char *axis = coordinates ? attribute_text(coordinates, "axis") : NULL;
    return is_one_of(dimension, names) || (axis && strcmp(axis, "Z") == 0) ||
           (coordinates && find_attribute(coordinates, "positive"));
}

const variable *realization_along(const header *contents, const char *dimension)
{
    contest found = {0};
    for (size_t i = 0; i < contents->variable_count; i++) {
        const variable *next = &contents->variables[i];
        enter_contest(&found, next,
                      next->rank == 1 && strcmp(next->dimensions[0], dimension) == 0 &&
                          same_name(attribute_text(next, "standard_name"), "realization"));
    }
    return found.best;
}

static bool is_ensemble(const header *contents, const char *dimension)
{
    static const char *const names[] = {"realization", "member", "member_id", "number", NULL};
    return is_one_of(dimension, names) || realization_along(contents, dimension);
}

static bool is_named_for_time(const char *dimension)
{
    static const char *const names[] = {"t", "day", "days", "date", NULL};
    return strcasestr(dimension, "time") || is_one_of(dimension, names);
}

/* The latitude or longitude that varies along the variable's own dimensions, and not with time. */
static const variable *find_place(const header *contents, const axis_roles *roles,
                                  bool (*is_wanted)(const variable *))
{
    contest places = {0};
    for (size_t i = 0; i < contents->variable_count; i++) {
        const variable *next = &contents->variables[i];
        bool fits = next != roles->source && next->rank <= 2 && is_wanted(next);
        for (int axis = 0; fits && axis < next->rank; axis++) {
            const int shared = axis_named(roles->source, next->dimensions[axis]);
            fits = next->shape[axis] == 1 || (shared != NO_AXIS && shared != roles->step);
        }
        const int score = fits ? 1 + (next->rank > 0) +
                                     2 * names_variable(roles->source, "coordinates", next->name) +
                                     2 * (dimension_variable(contents, next->name) != NULL)
                               : 0;
        enter_contest(&places, next, score);
    }
    return places.best;
}

static bool is_horizontal(const axis_roles *roles, int axis)
{
    const char *name = axis_name(roles, axis);
    return axis_named(roles->latitude, name) != NO_AXIS ||
           axis_named(roles->longitude, name) != NO_AXIS;
}

/* Such as when a file was made. The date of the data is then in its name, if anywhere. */
static bool dates_the_making(const variable *time)
{
    static const char words[] = "created creation production produced processing processed "
                                "generated generation modified modification updated";
    return strcasecmp(time->name, "time") != 0 &&
           (has_word(time->name, words) || has_word(attribute_text(time, "long_name"), words));
}

/* A forecast's axis may tell when it was started, and another variable for when it holds. */
static const variable *valid_time(const header *contents, const variable *time)
{
    if (!same_name(attribute_text(time, "standard_name"), "forecast_reference_time")) {
        return time;
    }
    for (size_t i = 0; i < contents->variable_count; i++) {
        const variable *next = &contents->variables[i];
        if (stored_is_numeric(next->type) && next->rank == time->rank &&
            (next->rank == 0 || same_name(next->dimensions[0], time->dimensions[0])) &&
            same_name(attribute_text(next, "standard_name"), "time") &&
            looks_like_time_units(attribute_text(next, "units"))) {
            return next;
        }
    }
    return time;
}

static seaheat_status find_time(const header *contents, axis_roles *roles, seaheat_error *error)
{
    const variable *source = roles->source;
    for (int axis = 0; axis < source->rank; axis++) {
        const variable *time = time_variable(contents, source->dimensions[axis]);
        const bool is_own = time && strcmp(time->name, source->dimensions[axis]) == 0;
        if (time && (!roles->time || is_own)) {
            roles->time = valid_time(contents, time);
            roles->step = axis;
        }
    }
    for (int axis = 0; !roles->time && axis < source->rank; axis++) {
        if (source->shape[axis] != 1 && is_named_for_time(source->dimensions[axis])) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: the dimension \"%s\" has no dates; it needs a variable with units "
                        "such as \"days since 1970-01-01\"",
                        file_path(contents->file), source->dimensions[axis]);
        }
    }
    if (!roles->time) {
        const variable *single = time_variable(contents, NULL);
        roles->time = single && !dates_the_making(single) ? single : NULL;
    }
    return SEAHEAT_OK;
}

/* False where there would be two axes with several levels. */
static bool take_as_level(axis_roles *roles, int axis)
{
    if (axis_length(roles, roles->level) == 1) {
        roles->level = axis;
        return true;
    }
    return axis_length(roles, axis) == 1;
}

/* Of more than two axes, those without latitude or longitude give way, the shortest first. */
static bool keep_two_axes(axis_roles *roles, int *axes, int *count)
{
    while (*count > 2) {
        int spare = -1;
        for (int i = 0; i < *count; i++) {
            if (!is_horizontal(roles, axes[i]) && (spare < 0 || axis_length(roles, axes[i]) == 1)) {
                spare = i;
            }
        }
        if (spare < 0 || !take_as_level(roles, axes[spare])) {
            return false;
        }
        *count -= 1;
        memmove(&axes[spare], &axes[spare + 1], (size_t)(*count - spare) * sizeof *axes);
    }
    return true;
}

static bool find_space(const header *contents, axis_roles *roles)
{
    int axes[MAX_RANK];
    int count = 0;
    for (int axis = 0; axis < roles->source->rank; axis++) {
        const char *name = axis_name(roles, axis);
        if (axis == roles->step || (is_named_for_time(name) && axis_length(roles, axis) == 1)) {
            continue;
        }
        if (strcmp(name, "expver") == 0) {
            roles->version = axis;
        } else if (roles->member == NO_AXIS && axis_length(roles, axis) > 1 &&
                   !is_horizontal(roles, axis) && is_ensemble(contents, name)) {
            roles->member = axis;
        } else if (is_horizontal(roles, axis) || !is_vertical(contents, name)) {
            axes[count++] = axis;
        } else if (!take_as_level(roles, axis)) {
            return false;
        }
    }
    if (!keep_two_axes(roles, axes, &count)) {
        return false;
    }
    roles->space[ROWS] = count == 2 ? axes[0] : NO_AXIS;
    roles->space[COLUMNS] = count > 0 ? axes[count - 1] : NO_AXIS;
    return true;
}

axis_roles plain_axes(const variable *source, int rows, int columns)
{
    return (axis_roles){.source = source,
                        .step = NO_AXIS,
                        .space = {rows, columns},
                        .level = NO_AXIS,
                        .member = NO_AXIS,
                        .version = NO_AXIS};
}

seaheat_status find_axes(const header *contents, const variable *source, axis_roles *roles,
                         seaheat_error *error)
{
    *roles = plain_axes(source, NO_AXIS, NO_AXIS);
    TRY(find_time(contents, roles, error));
    roles->latitude = find_place(contents, roles, is_latitude);
    roles->longitude = find_place(contents, roles, is_longitude);
    if (!find_space(contents, roles)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" has more dimensions than time, member, level and two of space; "
                    "select one index of the others first",
                    file_path(contents->file), source->name);
    }
    return SEAHEAT_OK;
}

void find_unmarked_level(axis_roles *roles)
{
    const int rows = roles->space[ROWS];
    const int columns = roles->space[COLUMNS];
    if (roles->level == NO_AXIS && rows != NO_AXIS &&
        is_horizontal(roles, rows) != is_horizontal(roles, columns)) {
        roles->level = is_horizontal(roles, rows) ? columns : rows;
        roles->space[COLUMNS] = is_horizontal(roles, rows) ? rows : columns;
        roles->space[ROWS] = NO_AXIS;
    }
}

void take_members_as_levels(axis_roles *roles)
{
    const int columns = roles->space[COLUMNS];
    const bool is_map =
        roles->space[ROWS] != NO_AXIS || (columns != NO_AXIS && is_horizontal(roles, columns));
    if (roles->level == NO_AXIS && is_map) {
        roles->level = roles->member;
        roles->member = NO_AXIS;
    }
}

bool match_axes(const axis_roles *main, const variable *other, axis_roles *roles)
{
    *roles = (axis_roles){
        .source = other,
        .step = axis_named(other, axis_name(main, main->step)),
        .space = {axis_named(other, axis_name(main, main->space[ROWS])),
                  axis_named(other, axis_name(main, main->space[COLUMNS]))},
        .level = axis_named(other, axis_name(main, main->level)),
        .member = axis_named(other, axis_name(main, main->member)),
        .version = axis_named(other, axis_name(main, main->version)),
    };
    for (int axis = 0; axis < other->rank; axis++) {
        const bool is_shared = axis == roles->step || axis == roles->space[ROWS] ||
                               axis == roles->space[COLUMNS] || axis == roles->level ||
                               axis == roles->member || axis == roles->version;
        if (!is_shared && other->shape[axis] != 1) {
            return false;
        }
    }
    return true;
}

bool covers_grid(const axis_roles *main, const variable *other, axis_roles *roles)
{
    bool fits = other && stored_is_numeric(other->type) && match_axes(main, other, roles);
    for (int axis = ROWS; fits && axis <= COLUMNS; axis++) {
        fits = axis_length(roles, roles->space[axis]) == axis_length(main, main->space[axis]);
    }
    return fits;
}

void swap_rows_and_columns(axis_roles *roles)
{
    const int rows = roles->space[ROWS];
    roles->space[ROWS] = roles->space[COLUMNS];
    roles->space[COLUMNS] = rows;
}
