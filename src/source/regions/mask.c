/* Regions as the positive integers of a netCDF variable. */
#include <stdlib.h>
#include <string.h>

#include "cf/variables.h"
#include "grid/alignment.h"
#include "source/regions/region_file.h"

/* A value of the mask, and a cell of the selection that has it, or SIZE_MAX. */
typedef struct {
    double value;
    size_t cell;
} marked_cell;

typedef struct {
    region_file *file;
    open_file opened;
    grid cells;
    alignment order;
    double *values;
    marked_cell *marked; /* by value */
    size_t marked_count;
} region_mask;

/* The higher, the more it is like a mask. */
static int mask_score(const header *contents, const variable *candidate)
{
    if (candidate->rank == 0 || !is_data(contents, candidate)) {
        return 0;
    }
    return find_attribute(candidate, "flag_meanings") ? 3 : is_integer(candidate->type) ? 2 : 1;
}

static seaheat_status choose_mask(const open_file *file, const char *name, const variable **chosen,
                                  seaheat_error *error)
{
    const header *contents = &file->contents;
    const variable *const end = contents->variables + contents->variable_count;
    contest masks = {0};
    size_t rivals = 0;
    for (const variable *next = contents->variables; next < end; next++) {
        enter_contest(&masks, next, mask_score(contents, next));
    }
    for (const variable *next = contents->variables; next < end; next++) {
        rivals += next != masks.best && mask_score(contents, next) == masks.score;
    }
    *chosen = name ? find_variable(contents, name) : rivals == 0 ? masks.best : NULL;
    if (*chosen && stored_is_numeric((*chosen)->type)) {
        return SEAHEAT_OK;
    }
    if (name) {
        error_set(error, "%s: has no numeric variable \"%s\"", file->path, name);
    } else {
        error_set(error, "%s: no variable is clearly that of the regions", file->path);
    }
    size_t listed = 0;
    for (const variable *next = contents->variables; next < end; next++) {
        if (mask_score(contents, next) > 0) {
            error_append(error, "%s%s",
                         listed++ ? ", " : "; pass --regions FILE:VAR with one of: ", next->name);
        }
    }
    return SEAHEAT_ERROR_INPUT;
}

/* Its longitudes may start elsewhere. */
static seaheat_status align_mask(region_mask *self, seaheat_error *error)
{
    const catalog *files = self->file->files;
    TRY(read_grid(&self->opened, &self->opened.scratch, &self->cells, error));
    const seaheat_status status = align_grids(&files->grid, files->main_file->found.path,
                                              &self->cells, self->opened.path, &self->order, error);
    return status != SEAHEAT_OK && grid_cells(&files->grid) == grid_cells(&self->cells) &&
                   align_part(&files->grid, &self->cells, &self->order)
               ? SEAHEAT_OK
               : status;
}

static seaheat_status read_mask_values(region_mask *self, const variable *source,
                                       seaheat_error *error)
{
    open_file *file = &self->opened;
    const axis_roles *roles = &file->roles;
    TRY(find_axes(&file->contents, source, &file->roles, error));
    if (axis_length(roles, roles->step) != 1 || axis_length(roles, roles->member) != 1 ||
        axis_length(roles, roles->level) != 1 || axis_length(roles, roles->version) != 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" has several values for each cell; make it one map, with a number "
                    "for each region",
                    file->path, source->name);
    }
    TRY(align_mask(self, error));
    field located;
    const rectangle all = whole_grid(&self->cells);
    TRY(field_locate(&file->contents, roles, first_layer, &file->scratch, &located, error));
    TRY(read_coding(&file->contents, source, &located.coding, error));
    TRY(ALLOCATE(&file->scratch, self->values, rectangle_cells(&all), error));
    return field_read(file->reader, &located, 0, 0, &all, &decoding_to_doubles, self->values, NULL,
                      error);
}

static int by_value(const void *left, const void *right)
{
    const double a = ((const marked_cell *)left)->value;
    const double b = ((const marked_cell *)right)->value;
    return (a > b) - (a < b);
}

static seaheat_status mark(region_mask *self, marked_cell next, seaheat_error *error)
{
    return APPEND(&self->opened.scratch, self->marked, self->marked_count, next, error);
}

/* Of the whole mask, so that --region does not change which regions there are. */
static seaheat_status mark_values(region_mask *self, seaheat_error *error)
{
    for (size_t i = 0; i < grid_cells(&self->cells); i++) {
        const double value = self->values[i];
        if (value != floor(value) && !isnan(value)) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: \"%s\" holds %.7g, but regions need whole numbers", self->opened.path,
                        self->opened.roles.source->name, value);
        }
        if (value > 0 && (i == 0 || value != self->values[i - 1])) {
            TRY(mark(self, (marked_cell){value, SIZE_MAX}, error));
        }
    }
    if (self->marked_count == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" has no positive value, and so no region", self->opened.path,
                    self->opened.roles.source->name);
    }
    return SEAHEAT_OK;
}

static seaheat_status mark_cells(region_mask *self, seaheat_error *error)
{
    const grid *stored = &self->file->files->grid;
    const selection *cells = self->file->cells;
    const cell_match match = {.order = self->order};
    for (size_t cell = 0; cell < grid_cells(&cells->grid); cell++) {
        const double value = self->values[matched_cell(&match, stored, &self->cells,
                                                       stored_cell(cells, stored, cell))];
        TRY(value > 0 ? mark(self, (marked_cell){value, cell}, error) : SEAHEAT_OK);
    }
    qsort(self->marked, self->marked_count, sizeof *self->marked, by_value);
    return SEAHEAT_OK;
}

static bool starts_region(const region_mask *self, size_t index)
{
    return index == 0 || self->marked[index].value != self->marked[index - 1].value;
}

/* Each of the flag_meanings, with its value. Without flag_values they are those of the regions. */
typedef struct {
    const char **words;
    size_t count;
    const double *values;
} legend;

static seaheat_status read_legend(region_mask *self, legend *names, seaheat_error *error)
{
    const variable *source = self->opened.roles.source;
    const char *meanings = attribute_text(source, "flag_meanings");
    const attribute *values = find_attribute(source, "flag_values");
    arena *memory = &self->opened.scratch;
    char *rest = arena_print(memory, "%s", meanings ? meanings : "");
    TRY(ALLOCATED(rest, error));
    for (const char *word; (word = strtok_r(rest, " \t\r\n", &rest));) {
        TRY(APPEND(memory, names->words, names->count, word, error));
    }
    double *present = NULL;
    size_t count = 0;
    for (size_t i = 0; !values && i < self->marked_count; i++) {
        TRY(starts_region(self, i) ? APPEND(memory, present, count, self->marked[i].value, error)
                                   : SEAHEAT_OK);
    }
    names->values = values ? values->numbers : present;
    if (names->count > 0 && names->count != (values ? values->count : count)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: \"%s\" lacks one number in flag_values for each of its %zu flag_meanings",
                    self->opened.path, source->name, names->count);
    }
    return SEAHEAT_OK;
}

static seaheat_status name_value(name_list *list, const legend *names, double value,
                                 seaheat_error *error)
{
    for (size_t i = 0; names->values && i < names->count; i++) {
        if (names->values[i] == value) {
            return add_name(list, names->words[i], error);
        }
    }
    return add_name(list, short_print("%.0f", value).text, error);
}

static seaheat_status read_opened(region_mask *self, input_file *source, const char *name,
                                  seaheat_error *error)
{
    open_file *opened = &self->opened;
    region_file *file = self->file;
    const variable *chosen;
    legend names = {0};
    TRY(ALLOCATED(opened->reader, error));
    TRY(header_read(source, READ_DIRECTLY, &opened->scratch, &opened->contents, error));
    TRY(choose_mask(opened, name, &chosen, error));
    TRY(read_mask_values(self, chosen, error));
    TRY(mark_values(self, error));
    TRY(mark_cells(self, error));
    TRY(read_legend(self, &names, error));
    for (size_t i = 0; i < self->marked_count; i++) {
        const marked_cell *next = &self->marked[i];
        if (starts_region(self, i)) {
            TRY(name_value(&file->names, &names, next->value, error));
        }
        if (next->cell != SIZE_MAX) {
            TRY(add_to_region(&file->zones, next->cell, (uint32_t)file->names.count - 1, error));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status read_region_mask(region_file *self, input_file *source, const char *name,
                                seaheat_error *error)
{
    region_mask mask = {self,
                        .opened = {.path = self->names.path, .reader = array_reader_create(0)}};
    const seaheat_status status = read_opened(&mask, source, name, error);
    close_source(&mask.opened);
    return status;
}
