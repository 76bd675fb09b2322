#include "output/product.h"

void add_variable(product_table *self, product_variable added)
{
    self->variables[self->variable_count++] = added;
}

const char *keep_text(product_table *self, const char *text)
{
    const char *kept = arena_print(&self->memory, "%s", text);
    self->is_out_of_memory = self->is_out_of_memory || !kept;
    return kept;
}

product_variable coordinate_variable(const grid *cells, int which)
{
    static const char *const units[COORDINATE_COUNT] = {"degrees_north", "degrees_east"};
    static const char *const names[COORDINATE_COUNT] = {"latitude", "longitude"};
    const coordinate *source = &cells->coordinates[which];
    return (product_variable){
        .name = source->name,
        .long_name = source->long_name,
        .standard_name = source->standard_name ? source->standard_name : names[which],
        .units = source->units ? source->units : units[which],
        .type = source->labels       ? NC_STRING
                : source->is_int32   ? NC_INT
                : source->is_float32 ? NC_FLOAT
                                     : NC_DOUBLE,
    };
}

size_t layers_before(const product_table *self, int which)
{
    size_t layers = 0;
    for (int i = 0; i < which; i++) {
        layers += variable_steps(self, i);
    }
    return layers;
}

uint64_t product_bytes(const product_table *self)
{
    uint64_t bytes = 0;
    for (int i = 0; i < self->variable_count; i++) {
        bytes += variable_steps(self, i) * (size_t)nctypelen(self->variables[i].type);
    }
    return bytes * grid_cells(&self->cells);
}

void add_column_value(csv_rows *rows, const product_table *self, int which, double value)
{
    const product_variable *own = &self->variables[which];
    if (own->meaning == MEANING_DATE) {
        csv_add_day(rows, self->calendar, self->first_day + (int)value);
    } else if (is_whole_type(own->type) && !isnan(value)) {
        csv_add_integer(rows, (int64_t)value);
    } else {
        csv_add_number(rows, value);
    }
}
