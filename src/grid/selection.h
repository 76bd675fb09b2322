/* The part of a stored grid that a job covers. */
#ifndef SEAHEAT_GRID_SELECTION_H
#define SEAHEAT_GRID_SELECTION_H

#include "base/arena.h"
#include "base/numbers.h"
#include "grid/grid.h"

/* In degrees, eastward from `west`. */
typedef struct {
    double west;
    double east;
    double south;
    double north;
} region;

typedef struct {
    rectangle window; /* on the stored grid; it may run past the last longitude to the first */
    grid grid;        /* of the window, in all layers once it is stacked */
    uint8_t *dropped; /* a bit for each of its cells that counts as land; NULL where none does */
} selection;

selection select_all(const grid *stored);
seaheat_status select_window(const grid *stored, rectangle window, arena *memory, selection *result,
                             seaheat_error *error);

/* The smallest window around the region's cells, with any others in it dropped. The window is empty
 * where the region holds no cell. The grid must have places. */
seaheat_status select_region(const grid *stored, const region *wanted, arena *memory,
                             selection *result, seaheat_error *error);

/* Repeats a selection of one layer in those of the stack. */
seaheat_status stack_selection(const selection *one, const grid *stack, arena *memory,
                               selection *result, seaheat_error *error);

seaheat_status drop_cell(selection *self, size_t cell, arena *memory, seaheat_error *error);

static inline bool is_dropped(const selection *self, size_t cell)
{
    return self->dropped && (self->dropped[cell / 8] >> cell % 8 & 1);
}

/* Where a rectangle of its first layer lies on the stored grid. */
static inline rectangle on_stored_grid(const selection *self, const rectangle *area)
{
    return (rectangle){{self->window.first[ROWS] + area->first[ROWS],
                        self->window.first[COLUMNS] + area->first[COLUMNS]},
                       {area->count[ROWS], area->count[COLUMNS]}};
}

/* The number on the stored grid of a cell of the first layer. */
static inline size_t stored_cell(const selection *self, const grid *stored, size_t cell)
{
    const rectangle *window = &self->window;
    const size_t row = window->first[ROWS] + cell / window->count[COLUMNS];
    const size_t column = window->first[COLUMNS] + cell % window->count[COLUMNS];
    return row % stored->shape[ROWS] * stored->shape[COLUMNS] + column % stored->shape[COLUMNS];
}

/* The rows of a rectangle that lie in one layer. */
typedef struct {
    size_t layer;
    rectangle area;   /* in the selection */
    rectangle stored; /* on the stored grid, which is that of one layer */
    size_t offset;    /* of its first cell in the whole rectangle */
} layer_part;

/* Steps through a rectangle of the selection, from a part of {0}. False after the last. */
static inline bool next_layer_part(const selection *self, const rectangle *area, layer_part *part)
{
    const size_t rows = self->window.count[ROWS];
    const size_t end = area->first[ROWS] + area->count[ROWS];
    const size_t row = part->area.count[ROWS] == 0
                           ? area->first[ROWS]
                           : part->area.first[ROWS] + part->area.count[ROWS];
    if (row == end) {
        return false;
    }
    part->offset = (row - area->first[ROWS]) * area->count[COLUMNS];
    part->layer = row < rows ? 0 : row / rows; /* dividing would show beside a narrow band's copy */
    part->area = (rectangle){{row, area->first[COLUMNS]},
                             {size_min(end, (part->layer + 1) * rows) - row, area->count[COLUMNS]}};
    part->stored = on_stored_grid(self, &part->area);
    part->stored.first[ROWS] -= part->layer * rows;
    return true;
}

#endif
