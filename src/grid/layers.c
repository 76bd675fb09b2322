#include "grid/layers.h"

#include <string.h>

#include "base/words.h"

int layer_coordinate(int axis)
{
    return axis == MEMBERS ? MEMBER_COORDINATE : LEVEL_COORDINATE;
}

grid stack_layers(const grid *cells, const grid *stack)
{
    grid stacked = *cells;
    for (int axis = MEMBERS; axis <= LEVELS; axis++) {
        stacked.dimensions[axis] = stack->dimensions[axis];
        stacked.coordinates[layer_coordinate(axis)] = stack->coordinates[layer_coordinate(axis)];
    }
    stacked.members = stack->members;
    stacked.levels = stack->levels;
    stacked.shape[ROWS] = layer_rows(cells) * grid_layers(stack);
    return stacked;
}

grid one_layer(const grid *cells)
{
    return stack_layers(cells, &(grid){0});
}

grid without_axis(const grid *cells, int axis)
{
    grid rest = *cells;
    rest.dimensions[axis] = NULL;
    rest.coordinates[layer_coordinate(axis)] = (coordinate){0};
    return stack_layers(cells, &rest);
}

double level_in_metres(double level, const char *units)
{
    level = fabs(level);
    return has_word(units, "cm centimeter centimeters centimetre centimetres") ? level / 100
           : has_word(units, "km kilometer kilometers kilometre kilometres")   ? level * 1000
                                                                               : level;
}

double level_at(const grid *stack, size_t index)
{
    const coordinate *levels = &stack->coordinates[LEVEL_COORDINATE];
    return levels->values && !levels->is_index
               ? level_in_metres(levels->values[index], levels->units)
               : NAN;
}

short_text layer_name(const grid *stack, int axis, size_t index)
{
    const coordinate *own = &stack->coordinates[layer_coordinate(axis)];
    return own->labels      ? short_print("%s", own->labels[index])
           : own->is_index  ? short_print("index %zu", index)
           : axis == LEVELS ? short_print("%.7g", own->values[index])
                            : short_print("%.15g", own->values[index]);
}

bool same_along(int axis, const grid *a, size_t a_index, const grid *b, size_t b_index)
{
    return axis == LEVELS && !isnan(level_at(a, a_index))
               ? same_position(level_at(a, a_index), level_at(b, b_index))
               : strcmp(layer_name(a, axis, a_index).text, layer_name(b, axis, b_index).text) == 0;
}

bool find_same_layer(const grid *first, size_t layer, const grid *second, size_t *found)
{
    *found = 0;
    for (int axis = MEMBERS; axis <= LEVELS; axis++) {
        const size_t length = dimension_length(first, axis);
        const size_t own = layer_index(first, axis, layer);
        size_t shift = 0;
        while (length > 1 && shift < length &&
               !same_along(axis, first, own, second, (own + shift) % length)) {
            shift++;
        }
        if (shift == length) {
            return false;
        }
        *found = *found * length + (own + shift) % length;
    }
    return true;
}

short_text layer_text(const grid *stack, size_t layer)
{
    short_text text = {""};
    for (int axis = MEMBERS; axis <= LEVELS; axis++) {
        if (stack->dimensions[axis]) {
            text =
                short_print("%s%s%s %s", text.text, *text.text ? ", " : "", stack->dimensions[axis],
                            layer_name(stack, axis, layer_index(stack, axis, layer)).text);
        }
    }
    return text;
}
