/* Finding each cell of one grid in another that may store the same places in another order. */
#ifndef SEAHEAT_GRID_ALIGNMENT_H
#define SEAHEAT_GRID_ALIGNMENT_H

#include "base/text.h"
#include "grid/grid.h"

typedef struct {
    bool is_transposed;  /* the second grid's rows are the first's columns */
    bool is_reversed[2]; /* along the first grid's rows, and its columns */
} alignment;

static inline bool is_reordered(const alignment *order)
{
    return order->is_transposed || order->is_reversed[ROWS] || order->is_reversed[COLUMNS];
}

/* Fails, naming a difference, unless the coordinates agree in some order. */
seaheat_status align_grids(const grid *first, const char *first_path, const grid *second,
                           const char *second_path, alignment *order, seaheat_error *error);

/* The second grid's rectangle that has the cells of this one in the first. */
rectangle aligned_area(const alignment *order, const grid *first, const rectangle *area);

/* Where a rectangle's cell lies among the values of its aligned one: at start + row * steps[ROWS] +
 * column * steps[COLUMNS]. */
typedef struct {
    ptrdiff_t start;
    ptrdiff_t steps[2];
} cell_walk;

cell_walk aligned_walk(const alignment *order, const rectangle *area);

/* The cell's coordinates, such as "lat -42.125, lon 147.375", or else its number. */
short_text place_text(const grid *cells, size_t cell);

#endif
