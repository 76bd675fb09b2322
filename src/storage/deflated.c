#include "storage/deflated.h"

#include "base/numbers.h"
#include "storage/format.h"

static bool is_next(const filter_list *filters, int *next, filter_kind kind)
{
    const bool is = *next < filters->count && filters->kinds[*next] == kind;
    *next += is;
    return is;
}

/* A device takes Fletcher-32 first or last, and a shuffle only before deflate. */
static bool describe_filters(const stored_array *array, deflated_chunk *chunk, bool *stays_shuffled)
{
    const filter_list *filters = &array->layout->place.filters;
    int next = 0;
    const bool sums_values = is_next(filters, &next, FILTER_FLETCHER32);
    const bool shuffles = is_next(filters, &next, FILTER_SHUFFLE);
    const bool deflates = is_next(filters, &next, FILTER_CODEC) && filters->codec == CODEC_DEFLATE;
    const bool sums_stream = is_next(filters, &next, FILTER_FLETCHER32);
    /* The sum is of values in their order. Otherwise they may as well stay as they are. */
    *stays_shuffled = shuffles && !sums_values;
    *chunk = (deflated_chunk){
        .plain_bytes = (uint32_t)(array->block_bytes + (sums_values ? FLETCHER_BYTES : 0)),
        .shuffle_width = shuffles && sums_values ? (uint32_t)array->layout->value_bytes : 1,
        .fletcher = sums_values   ? FLETCHER_OF_VALUES
                    : sums_stream ? FLETCHER_OF_STREAM
                                  : FLETCHER_NONE};
    return deflates && next == filters->count && array->block_bytes < GIB;
}

uint64_t deflated_variable_bytes(const variable *source)
{
    const filter_list *filters = &source->placement->filters;
    bool is_compressed = false;
    for (int i = 0; i < filters->count; i++) {
        is_compressed |= filters->kinds[i] == FILTER_CODEC;
    }
    return is_compressed && filters->codec == CODEC_DEFLATE && !has_keys(source->placement)
               ? shape_bytes(source->shape, source->rank, source->type)
               : 0;
}

static chunk_piece describe_piece(const stored_array *array, const piece *part, bool is_shuffled)
{
    const size_t width = array->layout->value_bytes;
    const size_t divisor = is_shuffled ? width : 1;
    const int32_t byte_step = is_shuffled ? (int32_t)(array->block_bytes / width) : 1;
    const bool is_big_endian = array->layout->place.is_swapped != HOST_IS_BIG_ENDIAN;
    return (chunk_piece){
        .rows = (uint32_t)part->rows,
        .columns = (uint32_t)part->columns,
        .first = (int32_t)(part->offset / divisor) +
                 (is_big_endian ? (int32_t)(width - 1) * byte_step : 0),
        .row_step = (int32_t)(part->row_bytes / divisor),
        .column_step = (int32_t)(part->column_bytes / divisor),
        .byte_step = is_big_endian ? -byte_step : byte_step,
    };
}

bool array_list_deflated(const stored_array *array, const array_box *box, size_t first_cell,
                         size_t row_stride, deflated_list *list)
{
    const array_layout *layout = array->layout;
    const array_box written = written_part(array, box);
    deflated_piece next = {.file = array->file};
    bool is_shuffled;
    if (layout->access != ACCESS_CHUNKS || has_keys(&layout->place) || written.rows < box->rows ||
        written.columns < box->columns || !describe_filters(array, &next.chunk, &is_shuffled)) {
        return false;
    }
    for (piece part = {0}; next_piece(array, box, &part); list->count++) {
        const stored_chunk *chunk = find_chunk(&layout->index, part.number);
        if (!chunk || chunk->skipped_filters) {
            return false;
        }
        next.address = chunk->address;
        next.chunk.stored_bytes = chunk->bytes;
        next.cells = describe_piece(array, &part, is_shuffled);
        next.cells.first_cell =
            (uint32_t)(first_cell + part.first_row * row_stride + part.first_column);
        list->stored_bytes += chunk->bytes;
        list->inflated_bytes += inflating_room(&next.chunk);
        if (list->count < list->room) {
            list->pieces[list->count] = next;
        }
    }
    return true;
}

seaheat_status fetch_deflated(const deflated_piece *from, size_t first, size_t count, void *bytes,
                              seaheat_error *error)
{
    acquired_file opened;
    TRY(file_acquire(from->file, &opened, error));
    const seaheat_status status = file_read(&opened, from->address + first, count, bytes, error);
    file_release(&opened);
    return status;
}
