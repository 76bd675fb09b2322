/* The parts of an array that were never written. */
#include <string.h>

#include "base/numbers.h"
#include "storage/layout.h"

static bool has_unwritten(const array_layout *layout)
{
    return layout->lacks_blocks || memcmp(layout->place.extent, layout->shape,
                                          (size_t)layout->rank * sizeof *layout->shape) != 0;
}

static bool is_written(const array_layout *layout, const size_t *index)
{
    const placement *place = &layout->place;
    uint64_t number = 0;
    for (int axis = 0; axis < layout->rank; axis++) {
        if (index[axis] >= place->extent[axis]) {
            return false;
        }
        if (place->is_chunked) {
            number = number * divide_up(place->extent[axis], place->chunk[axis]) +
                     index[axis] / place->chunk[axis];
        }
    }
    return !layout->lacks_blocks || find_chunk(&layout->index, number);
}

/* How many values from there on along the axis are surely all written, or all unwritten. */
static size_t run_length(const placement *place, int axis, const size_t *index)
{
    if (axis == NO_AXIS || index[axis] >= place->extent[axis]) {
        return SIZE_MAX;
    }
    const size_t left = place->extent[axis] - index[axis];
    const size_t chunk = place->chunk[axis];
    return place->is_chunked ? size_min(left, chunk - index[axis] % chunk) : left;
}

static void move_along(size_t *index, const array_box *box, int axis, size_t distance)
{
    if (axis != NO_AXIS) {
        index[axis] = box->start[axis] + distance;
    }
}

void array_blank_unwritten(const stored_array *array, const array_box *box, void *values,
                           size_t row_stride, const void *blank, size_t value_bytes)
{
    const array_layout *layout = array->layout;
    if (!has_unwritten(layout)) {
        return;
    }
    stored_value fill = {0};
    memcpy(&fill, blank, value_bytes);
    size_t index[MAX_RANK];
    memcpy(index, box->start, sizeof index);
    for (size_t row = 0; row < box->rows; row++) {
        move_along(index, box, array->axes.row, row);
        for (size_t column = 0, run; column < box->columns; column += run) {
            move_along(index, box, array->axes.column, column);
            run = size_min(box->columns - column,
                           run_length(&layout->place, array->axes.column, index));
            if (!is_written(layout, index)) {
                fill_values((char *)values + (row * row_stride + column) * value_bytes, run,
                            value_bytes, fill);
            }
        }
    }
}
