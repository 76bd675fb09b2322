/* A product's dimensions, variables and attributes in netCDF. */
#include "output/netcdf/files.h"

typedef struct {
    const product_table *contents;
    netcdf_writer netcdf;
    const size_t *chunk;
    size_t dimensions[FIELD_AXES];
} definition;

static const int stored_order[FIELD_AXES] = {STEPS, MEMBERS, LEVELS, ROWS, COLUMNS};

static void describe_variable(netcdf_writer *netcdf, int id, const product_table *contents,
                              const product_variable *own, bool has_steps)
{
    if (own->has_gaps) {
        const double fill = own->type == NC_INT    ? (double)NC_FILL_INT
                            : own->type == NC_BYTE ? (double)NC_FILL_BYTE
                                                   : NAN;
        netcdf_number(netcdf, id, "_FillValue", own->type, fill);
    }
    /* In the order that they have always had, so that dumps of old and new files compare equal. */
    const bool is_curve = own->meaning == MEANING_MEAN || own->meaning == MEANING_THRESHOLD;
    netcdf_text(netcdf, id, "standard_name", own->standard_name);
    netcdf_text(netcdf, id, "units", is_curve ? own->units : NULL);
    netcdf_text(netcdf, id, "long_name", own->long_name);
    netcdf_text(netcdf, id, "units", is_curve ? NULL : own->units);
    if (own->meaning == MEANING_DATE) {
        netcdf_text(netcdf, id, "calendar", calendar_name(contents->calendar));
    } else if (own->meaning == MEANING_CATEGORY) {
        netcdf_numbers(netcdf, id, "flag_values", NC_BYTE, 5, (double[]){0, 1, 2, 3, 4});
        netcdf_text(netcdf, id, "flag_meanings", "none moderate strong severe extreme");
    } else if (own->meaning == MEANING_ALERT) {
        netcdf_numbers(netcdf, id, "flag_values", NC_BYTE, 8, (double[]){0, 1, 2, 3, 4, 5, 6, 7});
        netcdf_text(netcdf, id, "flag_meanings",
                    "no_stress watch warning level_1 level_2 level_3 level_4 level_5");
    } else if (own->meaning == MEANING_MEAN && has_steps) {
        netcdf_text(netcdf, id, "cell_methods", "time: mean within years time: mean over years");
    } else if (own->meaning == MEANING_THRESHOLD) {
        netcdf_number(netcdf, id, "percentile", NC_DOUBLE, own->percentile);
    }
}

static void define_coordinate(definition *self, int which)
{
    const product_table *contents = self->contents;
    int dimensions[2];
    int rank = 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (contents->cells.coordinates[which].spans[axis]) {
            dimensions[rank++] = (int)self->dimensions[axis];
        }
    }
    const product_variable own = coordinate_variable(&contents->cells, which);
    const int id = netcdf_variable(&self->netcdf, own.name, own.type, rank, dimensions);
    describe_variable(&self->netcdf, id, contents, &own, false);
    if (which == LEVEL_COORDINATE) {
        netcdf_text(&self->netcdf, id, "axis", "Z");
        netcdf_text(&self->netcdf, id, "positive", contents->cells.coordinates[which].positive);
    }
}

/* Steps that are a dimension of the variables come before the grid. */
static void define_axes(definition *self)
{
    const product_table *contents = self->contents;
    const product_frame *frame = contents->frame;
    if (frame->define_steps && !frame->step_file) {
        self->dimensions[STEPS] = (size_t)frame->define_steps(contents, &self->netcdf);
    }
    for (int i = 1; i < FIELD_AXES; i++) {
        const int axis = stored_order[i];
        if (contents->cells.dimensions[axis]) {
            self->dimensions[axis] =
                (size_t)netcdf_dimension(&self->netcdf, contents->cells.dimensions[axis],
                                         dimension_length(&contents->cells, axis));
        }
    }
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        if (contents->cells.coordinates[which].name) {
            define_coordinate(self, which);
        }
    }
    if (frame->define_steps && frame->step_file) {
        frame->define_steps(contents, &self->netcdf);
    }
}

static bool names_a_dimension(const grid *cells, const char *name)
{
    bool is_one = false;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        is_one |= same_name(name, cells->dimensions[axis]);
    }
    return is_one;
}

static void name_coordinates(const grid *cells, const char *of_steps, netcdf_writer *netcdf,
                             int variable_id)
{
    seaheat_error list;
    error_set(&list, "%s", of_steps ? of_steps : "");
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const char *name = cells->coordinates[which].name;
        if (name && !names_a_dimension(cells, name)) {
            error_append(&list, "%s%s", *list.message ? " " : "", name);
        }
    }
    netcdf_text(netcdf, variable_id, "coordinates", *list.message ? list.message : NULL);
}

static bool has_step_axis(const product_table *contents, int which)
{
    return contents->variables[which].has_steps && !contents->frame->step_file;
}

int field_axes(const product_table *contents, int which, const size_t all[FIELD_AXES], size_t *kept)
{
    int rank = 0;
    for (int i = 0; i < FIELD_AXES; i++) {
        const int axis = stored_order[i];
        if (axis == STEPS ? has_step_axis(contents, which)
                          : contents->cells.dimensions[axis] != NULL) {
            kept[rank++] = all[axis];
        }
    }
    return rank;
}

static void define_field(definition *self, int which)
{
    const product_table *contents = self->contents;
    const product_variable *own = &contents->variables[which];
    size_t kept[FIELD_AXES];
    const int rank = field_axes(contents, which, self->dimensions, kept);
    int dimensions[FIELD_AXES] = {0};
    for (int axis = 0; axis < rank; axis++) {
        dimensions[axis] = (int)kept[axis];
    }
    const int id = netcdf_variable(&self->netcdf, own->name, own->type, rank, dimensions);
    if (self->chunk[COLUMNS] > 0 && stored_steps(contents, which) > 0) {
        field_axes(contents, which, (size_t[]){self->chunk[ROWS], self->chunk[COLUMNS], 1, 1, 1},
                   kept);
        netcdf_chunks(&self->netcdf, id, kept, contents->compress);
    }
    name_coordinates(&contents->cells, own->has_steps ? contents->frame->step_coordinate : NULL,
                     &self->netcdf, id);
    describe_variable(&self->netcdf, id, contents, own, has_step_axis(contents, which));
}

static void write_coordinates(definition *self)
{
    const product_table *contents = self->contents;
    netcdf_writer *netcdf = &self->netcdf;
    if (contents->frame->step_variable) {
        const double value = contents->frame->step_value(contents, 0);
        netcdf_values(netcdf, netcdf_find(netcdf, contents->frame->step_variable), &value);
    }
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *source = &contents->cells.coordinates[which];
        if (source->labels) {
            NETCDF_CALL(netcdf, nc_put_var_string(netcdf->id, netcdf_find(netcdf, source->name),
                                                  (const char **)source->labels));
        } else if (source->name) {
            netcdf_values(netcdf, netcdf_find(netcdf, source->name), source->values);
        }
    }
}

seaheat_status define_frame(const file_set *set, seaheat_error *error)
{
    const product_table *contents = set->contents;
    definition self = {.contents = contents, .chunk = set->chunk};
    netcdf_begin(&self.netcdf, set->frame_path);
    define_axes(&self);
    for (int i = 0; i < contents->variable_count; i++) {
        define_field(&self, i);
    }
    contents->frame->record(contents, &self.netcdf);
    write_coordinates(&self);
    for (int i = 0; i < contents->variable_count; i++) {
        if (stored_steps(contents, i) > 0) {
            netcdf_allocate(&self.netcdf, netcdf_find(&self.netcdf, contents->variables[i].name));
        }
    }
    return netcdf_finish(&self.netcdf, set->staged->given, error);
}
