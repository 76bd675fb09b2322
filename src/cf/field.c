#include "cf/field.h"

#include <string.h>

#include "base/numbers.h"

seaheat_status field_locate(const header *contents, const axis_roles *roles, layer_choice layers,
                            arena *memory, field *located, seaheat_error *error)
{
    located->shape[ROWS] = axis_length(roles, roles->space[ROWS]);
    located->shape[COLUMNS] = axis_length(roles, roles->space[COLUMNS]);
    located->level_axis = roles->level;
    located->member_axis = roles->member;
    located->layers = layers;
    located->version_axis = roles->version;
    located->versions = axis_length(roles, roles->version);
    const array_axes axes = {roles->step, roles->space[ROWS], roles->space[COLUMNS]};
    return array_locate(contents, roles->source, axes, memory, &located->array, error);
}

static void start_at(array_box *box, int axis, size_t index)
{
    if (axis != NO_AXIS) {
        box->start[axis] = index;
    }
}

static rectangle stored_part(const field *source, const rectangle *area)
{
    rectangle part = *area;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        part.count[axis] = source->shape[axis] == 1 ? 1 : area->count[axis];
    }
    return part;
}

int field_pieces(const field *source, size_t step, size_t layer, size_t version,
                 const rectangle *wanted, field_piece pieces[4])
{
    const rectangle part = stored_part(source, wanted);
    const rectangle *area = &part;
    const array_axes *axes = &source->array.axes;
    array_box box = {0};
    start_at(&box, axes->step, step);
    start_at(&box, source->member_axis, source->layers.member + layer / source->layers.levels);
    start_at(&box, source->level_axis, source->layers.level + layer % source->layers.levels);
    start_at(&box, source->version_axis, version);
    int count = 0;
    for (size_t row = 0; row < area->count[ROWS]; row += box.rows) {
        const size_t first_row = (area->first[ROWS] + row) % source->shape[ROWS];
        start_at(&box, axes->row, first_row);
        box.rows = size_min(area->count[ROWS] - row, source->shape[ROWS] - first_row);
        for (size_t column = 0; column < area->count[COLUMNS]; column += box.columns) {
            const size_t first_column = (area->first[COLUMNS] + column) % source->shape[COLUMNS];
            start_at(&box, axes->column, first_column);
            box.columns =
                size_min(area->count[COLUMNS] - column, source->shape[COLUMNS] - first_column);
            pieces[count++] = (field_piece){box, row * area->count[COLUMNS] + column};
        }
    }
    return count;
}

static seaheat_status read_version(array_reader *reader, const field *source, size_t step,
                                   size_t layer, size_t version, const rectangle *area,
                                   const decoding *how, char *samples, seaheat_error *error)
{
    field_piece pieces[4];
    const int count = field_pieces(source, step, layer, version, area, pieces);
    const size_t width = stored_bytes(source->array.type);
    for (int i = 0; i < count; i++) {
        TRY(array_read(reader, &source->array, &pieces[i].box, samples + pieces[i].offset * width,
                       area->count[COLUMNS], error));
    }
    decode(how, &source->coding, samples, rectangle_cells(area));
    double blank;
    fill_missing(&how->encoding, &blank, 0, 1);
    const size_t sample_width = sample_bytes(how->encoding.type);
    for (int i = 0; i < count; i++) {
        array_blank_unwritten(&source->array, &pieces[i].box,
                              samples + pieces[i].offset * sample_width, area->count[COLUMNS],
                              &blank, sample_width);
    }
    return SEAHEAT_OK;
}

/* In place, and so from the end. */
static void repeat_over(const rectangle *area, const rectangle *part, char *samples, size_t width)
{
    for (size_t cell = rectangle_cells(area); cell-- > 0;) {
        const size_t row = cell / area->count[COLUMNS] % part->count[ROWS];
        const size_t from = row * part->count[COLUMNS] + cell % part->count[COLUMNS];
        memmove(samples + cell * width, samples + from * width, width);
    }
}

seaheat_status field_read(array_reader *reader, const field *source, size_t step, size_t layer,
                          const rectangle *area, const decoding *how, void *samples, void *spare,
                          seaheat_error *error)
{
    const rectangle part = stored_part(source, area);
    TRY(read_version(reader, source, step, layer, 0, &part, how, samples, error));
    const size_t width = sample_bytes(how->encoding.type);
    for (size_t version = 1; version < source->versions; version++) {
        TRY(read_version(reader, source, step, layer, version, &part, how, spare, error));
        for (size_t cell = 0; cell < rectangle_cells(&part); cell++) {
            if (isnan(sample_value(&how->encoding, samples, cell))) {
                memcpy((char *)samples + cell * width, (char *)spare + cell * width, width);
            }
        }
    }
    if (rectangle_cells(&part) < rectangle_cells(area)) {
        repeat_over(area, &part, samples, width);
    }
    return SEAHEAT_OK;
}

size_t field_block_layers(const field *source, const grid *stack)
{
    return size_min(array_block_length(&source->array, source->member_axis), member_count(stack)) *
           size_min(array_block_length(&source->array, source->level_axis), level_count(stack));
}

static size_t blocks_along(const field *source, int axis, size_t length)
{
    return axis == NO_AXIS ? 1 : divide_up(length, array_block_length(&source->array, axis));
}

size_t field_layer_blocks(const field *source, const grid *stack)
{
    return blocks_along(source, source->member_axis, member_count(stack)) *
           blocks_along(source, source->level_axis, level_count(stack));
}

storage_shape window_storage(const stored_array *array, const size_t shape[2],
                             const rectangle *window)
{
    const size_t blocks[2] = {array->block_rows, array->block_columns};
    storage_shape storage = {.is_blocked = array->is_blocked, .block_days = 1};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        storage.axes[axis] = (axis_extent){
            .first = window->first[axis],
            .count = window->count[axis],
            .stored_length = shape[axis],
            .block = array->is_blocked ? size_min(blocks[axis], shape[axis]) : 1,
        };
    }
    return storage;
}
