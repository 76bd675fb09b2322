/* Members and levels. A stack is a grid of which only those two dimensions count. */
#ifndef SEAHEAT_GRID_LAYERS_H
#define SEAHEAT_GRID_LAYERS_H

#include "base/text.h"
#include "grid/grid.h"

/* The rows and columns of one layer of the first, in each layer of the second. */
grid stack_layers(const grid *cells, const grid *stack);
grid one_layer(const grid *cells);

/* Both take MEMBERS or LEVELS. */
grid without_axis(const grid *cells, int axis);
int layer_coordinate(int axis);

/* Without its sign, and a length in metres. The second is NaN where levels have no coordinate. */
double level_in_metres(double level, const char *units);
double level_at(const grid *stack, size_t index);

/* A member's or a level's coordinate as text, such as "r2i1p1f1", "5.5" or "index 3". */
short_text layer_name(const grid *stack, int axis, size_t index);

/* Whether a member or level of one stack is that of another. */
bool same_along(int axis, const grid *a, size_t a_index, const grid *b, size_t b_index);

/* The second stack's layer that is this one of the first. They have the same lengths. */
bool find_same_layer(const grid *first, size_t layer, const grid *second, size_t *found);

/* Such as "member 2, depth 5.5"; empty for a grid that is not stacked. */
short_text layer_text(const grid *stack, size_t layer);

#endif
