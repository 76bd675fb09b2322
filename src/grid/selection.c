#include "grid/selection.h"

#include <math.h>

#include "grid/layers.h"

/* So that a cell on the region's edge is inside, though float32 has rounded its coordinate. */
static const double edge_slack = 5e-5;

selection select_all(const grid *stored)
{
    return (selection){.window = whole_grid(stored), .grid = *stored};
}

static seaheat_status cut_coordinate(const grid *stored, selection *cut, int which, arena *memory,
                                     seaheat_error *error)
{
    const coordinate *from = &stored->coordinates[which];
    coordinate *to = &cut->grid.coordinates[which];
    const size_t rows = coordinate_length(&cut->grid, to, ROWS);
    const size_t columns = coordinate_length(&cut->grid, to, COLUMNS);
    double *values;
    TRY(ALLOCATE(memory, values, from->values ? rows * columns : 0, error));
    const char **labels;
    TRY(ALLOCATE(memory, labels, from->labels ? rows * columns : 0, error));
    for (size_t i = 0; i < rows * columns; i++) {
        const size_t index = coordinate_index(
            stored, from, (cut->window.first[ROWS] + i / columns) % stored->shape[ROWS],
            (cut->window.first[COLUMNS] + i % columns) % stored->shape[COLUMNS]);
        if (from->values) {
            values[i] = from->values[index];
        } else if (from->labels) {
            labels[i] = from->labels[index];
        }
    }
    to->values = from->values ? values : NULL;
    to->labels = from->labels ? labels : NULL;
    return SEAHEAT_OK;
}

seaheat_status select_window(const grid *stored, rectangle window, arena *memory, selection *result,
                             seaheat_error *error)
{
    *result = (selection){.window = window, .grid = *stored};
    result->grid.shape[ROWS] = window.count[ROWS];
    result->grid.shape[COLUMNS] = window.count[COLUMNS];
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        TRY(cut_coordinate(stored, result, which, memory, error));
    }
    return SEAHEAT_OK;
}

/* From just below 0 to just below 360. */
static double degrees_east_of(double west, double longitude)
{
    const double distance = longitude - west;
    return distance - 360 * floor((distance + edge_slack) / 360);
}

static bool holds_latitude(const region *wanted, double latitude)
{
    return latitude >= wanted->south - edge_slack && latitude <= wanted->north + edge_slack;
}

static bool holds_longitude(const region *wanted, double longitude)
{
    const double width =
        wanted->east - wanted->west >= 360 ? 360 : degrees_east_of(wanted->west, wanted->east);
    return degrees_east_of(wanted->west, longitude) <= width + edge_slack;
}

static bool holds_cell(const region *wanted, const grid *cells, size_t row, size_t column)
{
    return holds_latitude(wanted, coordinate_at(cells, LATITUDE, row, column)) &&
           holds_longitude(wanted, coordinate_at(cells, LONGITUDE, row, column));
}

static void mark_used(const grid *stored, const region *wanted, bool *used[2])
{
    if (grid_is_rectilinear(stored)) {
        const int along = coordinate_axis(stored, LATITUDE);
        for (size_t i = 0; i < stored->shape[along]; i++) {
            used[along][i] = holds_latitude(wanted, stored->coordinates[LATITUDE].values[i]);
        }
        for (size_t i = 0; i < stored->shape[1 - along]; i++) {
            used[1 - along][i] = holds_longitude(wanted, stored->coordinates[LONGITUDE].values[i]);
        }
        return;
    }
    for (size_t row = 0; row < stored->shape[ROWS]; row++) {
        for (size_t column = 0; column < stored->shape[COLUMNS]; column++) {
            if (holds_cell(wanted, stored, row, column)) {
                used[ROWS][row] = used[COLUMNS][column] = true;
            }
        }
    }
}

static size_t count_used(const bool *used, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += used[i];
    }
    return count;
}

/* The shortest stretch that covers every used index; it may wrap if the axis is a circle. */
static void cover(const bool *used, size_t length, bool is_circle, size_t *first, size_t *count)
{
    size_t end = length;
    while (end > 0 && !used[end - 1]) {
        end--;
    }
    *first = 0;
    while (*first < end && !used[*first]) {
        *first += 1;
    }
    *count = end - *first;
    for (size_t i = *first, gap = 0; is_circle && i < end; i++) {
        if (used[i] && length - gap < *count) {
            *first = i;
            *count = length - gap;
        }
        gap = used[i] ? 0 : gap + 1;
    }
}

seaheat_status drop_cell(selection *self, size_t cell, arena *memory, seaheat_error *error)
{
    if (!self->dropped) {
        self->dropped = arena_array(memory, divide_up(grid_cells(&self->grid), 8), 1);
    }
    TRY(ALLOCATED(self->dropped, error));
    self->dropped[cell / 8] |= (uint8_t)(1 << cell % 8);
    return SEAHEAT_OK;
}

seaheat_status stack_selection(const selection *one, const grid *stack, arena *memory,
                               selection *result, seaheat_error *error)
{
    if (!is_stacked(stack)) {
        *result = *one;
        return SEAHEAT_OK;
    }
    const size_t count = grid_cells(&one->grid);
    *result = (selection){.window = one->window, .grid = stack_layers(&one->grid, stack)};
    for (size_t cell = 0; one->dropped && cell < grid_cells(&result->grid); cell++) {
        TRY(is_dropped(one, cell % count) ? drop_cell(result, cell, memory, error) : SEAHEAT_OK);
    }
    return SEAHEAT_OK;
}

/* Longitudes that cross the stored seam are renumbered from the region's west, to stay monotonic.
 */
static void unwrap_longitudes(selection *cut, int axis, double west)
{
    coordinate *longitude = &cut->grid.coordinates[LONGITUDE];
    double *values = (double *)longitude->values; /* the window's own copy */
    for (size_t i = 0; i < cut->grid.shape[axis]; i++) {
        values[i] += 360 * round((west + degrees_east_of(west, values[i]) - values[i]) / 360);
    }
}

seaheat_status select_region(const grid *stored, const region *wanted, arena *memory,
                             selection *result, seaheat_error *error)
{
    bool *used[2] = {arena_array(memory, stored->shape[ROWS], sizeof(bool)),
                     arena_array(memory, stored->shape[COLUMNS], sizeof(bool))};
    TRY(ALLOCATED(used[ROWS] && used[COLUMNS], error));
    mark_used(stored, wanted, used);
    const int circle = grid_is_rectilinear(stored) ? coordinate_axis(stored, LONGITUDE) : -1;
    rectangle window;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        cover(used[axis], stored->shape[axis], axis == circle, &window.first[axis],
              &window.count[axis]);
    }
    TRY(select_window(stored, window, memory, result, error));
    if (circle >= 0 && window.first[circle] + window.count[circle] > stored->shape[circle]) {
        unwrap_longitudes(result, circle, wanted->west);
    }
    const bool is_whole =
        circle >= 0 && count_used(used[ROWS], stored->shape[ROWS]) *
                               count_used(used[COLUMNS], stored->shape[COLUMNS]) ==
                           rectangle_cells(&window);
    for (size_t row = 0; !is_whole && row < window.count[ROWS]; row++) {
        for (size_t column = 0; column < window.count[COLUMNS]; column++) {
            if (!holds_cell(wanted, &result->grid, row, column)) {
                TRY(drop_cell(result, row * window.count[COLUMNS] + column, memory, error));
            }
        }
    }
    return SEAHEAT_OK;
}
