#include "storage/array.h"

#include <stdlib.h>
#include <string.h>

#include "storage/file_access.h"
#include "storage/layout.h"
#include "storage/library.h"

struct array_reader {
    library_file last;
    uint64_t bytes_read;
};

seaheat_status array_locate(const header *contents, const variable *source, array_axes axes,
                            arena *memory, stored_array *array, seaheat_error *error)
{
    array_layout *layout = arena_array(memory, 1, sizeof *layout);
    const char *name = arena_print(memory, "%s", source->name);
    if (!layout || !name) {
        return OUT_OF_MEMORY(error);
    }
    *layout = (array_layout){.name = name, .rank = source->rank, .place = *source->placement};
    layout->value_bytes = stored_bytes(source->type);
    *array = (stored_array){contents->file, source->type, axes, false, false, 1, 1, 1, 0, layout};
    return SEAHEAT_OK;
}

const char *array_describe(const stored_array *array, arena *memory)
{
    return arena_print(memory, "through netCDF-C (%s)", array->layout->place.obstacle);
}

array_reader *array_reader_create(size_t cache_bytes)
{
    (void)cache_bytes;
    return calloc(1, sizeof(array_reader));
}

void array_reader_destroy(array_reader *reader)
{
    if (reader) {
        library_close(&reader->last);
        free(reader);
    }
}

size_t array_reader_bytes(const stored_array *array, size_t cache_bytes)
{
    return cache_bytes + array->block_bytes;
}

uint64_t array_reader_bytes_read(const array_reader *reader)
{
    return reader->bytes_read;
}

seaheat_status array_read(array_reader *reader, const stored_array *array, const array_box *box,
                          void *values, size_t row_stride, seaheat_error *error)
{
    const array_axes axes = array->axes;
    const size_t bytes = array->layout->value_bytes;
    size_t count[MAX_RANK];
    for (int axis = 0; axis < MAX_RANK; axis++) {
        count[axis] = axis == axes.row ? box->rows : axis == axes.column ? box->columns : 1;
    }
    char *packed = malloc(box->rows * box->columns * bytes + 1);
    if (!packed) {
        return OUT_OF_MEMORY(error);
    }
    const seaheat_status status =
        library_read(&reader->last, array, box->start, count, packed, error);
    for (size_t row = 0; row < box->rows; row++) {
        for (size_t column = 0; column < box->columns; column++) {
            const size_t from =
                axes.row < axes.column ? row * box->columns + column : column * box->rows + row;
            memcpy((char *)values + (row * row_stride + column) * bytes, packed + from * bytes,
                   bytes);
        }
    }
    free(packed);
    reader->bytes_read += array_box_bytes(array, box);
    return status;
}

uint64_t array_box_bytes(const stored_array *array, const array_box *box)
{
    return box->rows * box->columns * array->layout->value_bytes;
}

void array_prefetch(const stored_array *array, const array_box *box)
{
    (void)array;
    (void)box;
}

seaheat_status array_read_all(array_reader *reader, const header *contents, const variable *source,
                              arena *memory, double **values, seaheat_error *error)
{
    const int rank = source->rank;
    const array_axes axes = {NO_AXIS, rank == 2 ? 0 : NO_AXIS, rank - 1};
    const array_box box = {.rows = rank == 2 ? source->shape[0] : 1,
                           .columns = rank > 0 ? source->shape[rank - 1] : 1};
    stored_array array;
    TRY(array_locate(contents, source, axes, memory, &array, error));
    *values = arena_array(memory, box.rows * box.columns, sizeof **values);
    if (!*values) {
        return OUT_OF_MEMORY(error);
    }
    TRY(array_read(reader, &array, &box, *values, box.columns, error));
    stored_to_doubles(source->type, *values, box.rows * box.columns, *values);
    return SEAHEAT_OK;
}

bool variable_offset(const variable *source, uint64_t *offset)
{
    const placement *place = source->placement;
    *offset = place->address;
    return !place->obstacle && !place->is_chunked && !place->is_swapped &&
           place->record_bytes == 0 && place->address != NO_ADDRESS;
}
