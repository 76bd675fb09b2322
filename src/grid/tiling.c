#include "grid/tiling.h"

#include "base/numbers.h"

void stack_storage(storage_shape *storage, size_t layers, size_t block_layers)
{
    axis_extent *rows = &storage->axes[ROWS];
    if (layers > 1) {
        rows->layer_length = rows->count;
        rows->block_layers = block_layers;
        rows->count *= layers;
    }
}

static size_t stored_index(const axis_extent *axis, size_t index)
{
    return (axis->first + index % length_in_layer(axis)) % axis->stored_length;
}

static size_t piece_length(const axis_extent *axis, axis_cut cut, size_t start)
{
    if (cut.period == 0) {
        return size_min(axis->count - start, cut.piece > 0 ? cut.piece : SIZE_MAX);
    }
    const size_t left = length_in_layer(axis) - start % length_in_layer(axis);
    const size_t stored = stored_index(axis, start);
    const size_t phase = stored % cut.period;
    const size_t to_cut = size_min(cut.piece - phase % cut.piece, cut.period - phase);
    return size_min(size_min(to_cut, left), axis->stored_length - stored);
}

cut_measure measure_cut(const axis_extent *axis, axis_cut cut)
{
    cut_measure measure = {0};
    for (size_t start = 0, length; start < axis->count; start += length) {
        length = piece_length(axis, cut, start);
        const size_t in_layer = size_min(length, length_in_layer(axis));
        const size_t into_block = stored_index(axis, start) % axis->block;
        measure.pieces++;
        measure.longest = size_max(measure.longest, length);
        measure.touched += size_min(round_up(into_block + in_layer, axis->block),
                                    round_up(axis->stored_length, axis->block)) *
                           round_up(length / in_layer, size_max(axis->block_layers, 1));
    }
    return measure;
}

seaheat_status make_tiling(const storage_shape *storage, const axis_cut *cuts, arena *memory,
                           tiling *result, seaheat_error *error)
{
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const cut_measure measure = measure_cut(&storage->axes[axis], cuts[axis]);
        size_t *edges;
        TRY(ALLOCATE(memory, edges, measure.pieces + 1, error));
        for (size_t i = 0; i < measure.pieces; i++) {
            edges[i + 1] = edges[i] + piece_length(&storage->axes[axis], cuts[axis], edges[i]);
        }
        result->edges[axis] = edges;
        result->count[axis] = measure.pieces;
        result->longest[axis] = measure.longest;
    }
    return SEAHEAT_OK;
}

/* Into about so much of the stored axis, which is whole blocks. */
static axis_cut scan_cut(const axis_extent *axis, size_t period)
{
    if (axis->layer_length == 0 || period < axis->layer_length) {
        return period >= axis->stored_length ? (axis_cut){0} : (axis_cut){period, period};
    }
    const size_t layers = period / round_up(axis->layer_length, axis->block);
    return (axis_cut){0, round_up(layers, axis->block_layers) * axis->layer_length};
}

seaheat_status make_scan_tiling(const storage_shape *storage, arena *memory, tiling *result,
                                seaheat_error *error)
{
    axis_cut cuts[2];
    size_t room = MIB / storage->block_days / storage->axes[ROWS].block;
    for (int axis = COLUMNS; axis >= ROWS; axis--) {
        const axis_extent *extent = &storage->axes[axis];
        const size_t period = size_max(room / extent->block, 1) * extent->block;
        cuts[axis] = scan_cut(extent, period);
        room = MIB / storage->block_days / size_min(period, extent->count);
    }
    return make_tiling(storage, cuts, memory, result, error);
}

rectangle tile_at(const tiling *tiles, size_t index)
{
    const size_t place[2] = {index / tiles->count[COLUMNS], index % tiles->count[COLUMNS]};
    rectangle tile;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        tile.first[axis] = tiles->edges[axis][place[axis]];
        tile.count[axis] = tiles->edges[axis][place[axis] + 1] - tile.first[axis];
    }
    return tile;
}
