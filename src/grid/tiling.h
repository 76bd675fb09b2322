/* Cutting the selected cells into tiles that follow the blocks in which files store them. */
#ifndef SEAHEAT_GRID_TILING_H
#define SEAHEAT_GRID_TILING_H

#include "base/arena.h"
#include "grid/grid.h"

/* One axis of the selection. It may run past the end of the stored axis, and on from its start. */
typedef struct {
    size_t first; /* on the stored axis */
    size_t count;
    size_t stored_length;
    size_t block; /* 1 where any part can be read at its own cost */
    /* Of rows that are stacked, and otherwise 0. Every layer starts at `first`. */
    size_t layer_length;
    size_t block_layers; /* that one block spans */
} axis_extent;

static inline size_t length_in_layer(const axis_extent *axis)
{
    return axis->layer_length > 0 ? axis->layer_length : axis->count;
}

/* How a job's days are stored or, where files differ, the way that matters most. */
typedef struct {
    axis_extent axes[2];
    bool is_blocked;
    size_t block_days; /* that one block spans */
    bool files_stay_open;
    bool is_in_memory;

    /* It is one row of cells that may be cut anywhere. */
    bool is_read_in_bands;
} storage_shape;

/* From one layer to that many. */
void stack_storage(storage_shape *storage, size_t layers, size_t block_layers);

/* The stored axis is cut at every multiple of `period`, and each part into lengths of `piece`.
 * Period 0 leaves layers whole: all of them together, or `piece` rows of them. */
typedef struct {
    size_t period;
    size_t piece;
} axis_cut;

typedef struct {
    size_t pieces;
    size_t longest;
    size_t touched; /* the length of the blocks that each piece touches, summed */
} cut_measure;

cut_measure measure_cut(const axis_extent *axis, axis_cut cut);

typedef struct {
    size_t *edges[2];
    size_t count[2];
    size_t longest[2];
} tiling;

/* With a cut for the rows, and one for the columns. */
seaheat_status make_tiling(const storage_shape *storage, const axis_cut *cuts, arena *memory,
                           tiling *result, seaheat_error *error);

/* For one plain pass over the cells: whole blocks, of about a million cells where blocks allow. */
seaheat_status make_scan_tiling(const storage_shape *storage, arena *memory, tiling *result,
                                seaheat_error *error);

static inline size_t tile_count(const tiling *tiles)
{
    return tiles->count[ROWS] * tiles->count[COLUMNS];
}

static inline size_t tile_capacity(const tiling *tiles)
{
    return tiles->longest[ROWS] * tiles->longest[COLUMNS];
}

/* Tiles are numbered in C order. */
rectangle tile_at(const tiling *tiles, size_t index);

#endif
