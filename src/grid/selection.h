/* The part of a stored grid that a job covers. */
#ifndef SEAHEAT_GRID_SELECTION_H
#define SEAHEAT_GRID_SELECTION_H

#include "base/arena.h"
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
    grid grid;        /* of the window */
    uint8_t *dropped; /* a bit for each of its cells that counts as land; NULL where none does */
} selection;

selection select_all(const grid *stored);
seaheat_status select_window(const grid *stored, rectangle window, arena *memory, selection *result,
                             seaheat_error *error);

/* The smallest window around the region's cells, with any others in it dropped. The window is empty
 * where the region holds no cell. The grid must have places. */
seaheat_status select_region(const grid *stored, const region *wanted, arena *memory,
                             selection *result, seaheat_error *error);

seaheat_status drop_cell(selection *self, size_t cell, arena *memory, seaheat_error *error);

static inline bool is_dropped(const selection *self, size_t cell)
{
    return self->dropped && (self->dropped[cell / 8] >> cell % 8 & 1);
}

/* Where a rectangle of the selection lies on the stored grid. */
static inline rectangle on_stored_grid(const selection *self, const rectangle *area)
{
    return (rectangle){{self->window.first[ROWS] + area->first[ROWS],
                        self->window.first[COLUMNS] + area->first[COLUMNS]},
                       {area->count[ROWS], area->count[COLUMNS]}};
}

#endif
