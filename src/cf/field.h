/* One variable of one file, as a rectangle of cells for each time step and layer. */
#ifndef SEAHEAT_CF_FIELD_H
#define SEAHEAT_CF_FIELD_H

#include "cf/axes.h"
#include "cf/decoding.h"
#include "grid/tiling.h"

/* Layers are numbered from that of this member and level, with so many levels to a member. */
typedef struct {
    size_t member;
    size_t level;
    size_t levels;
} layer_choice;

static const layer_choice first_layer = {.levels = 1};

typedef struct {
    stored_array array;
    value_coding coding;
    size_t shape[2];
    int member_axis;
    int level_axis;
    layer_choice layers;
    int version_axis;
    size_t versions;
} field;

/* The coding is left for the caller to read. */
seaheat_status field_locate(const header *contents, const axis_roles *roles, layer_choice layers,
                            arena *memory, field *located, seaheat_error *error);

/* A rectangle may run past the end of an axis, and then goes on from its start. It takes up to four
 * boxes, of one version. */
typedef struct {
    array_box box;
    size_t offset; /* of its first cell in the rectangle */
} field_piece;

int field_pieces(const field *source, size_t step, size_t layer, size_t version,
                 const rectangle *wanted, field_piece pieces[4]);

/* Reads and decodes the rectangle. A field with several versions needs `spare`, which is as large
 * as `samples`. One that lacks an axis, as a flag may, is the same all along it. */
seaheat_status field_read(array_reader *reader, const field *source, size_t step, size_t layer,
                          const rectangle *area, const decoding *how, void *samples, void *spare,
                          seaheat_error *error);

/* Of that stack's layers: how many one block spans, and how many blocks they take in all. */
size_t field_block_layers(const field *source, const grid *stack);
size_t field_layer_blocks(const field *source, const grid *stack);

/* How a window on a grid of that shape is stored, for one day at a time. */
storage_shape window_storage(const stored_array *array, const size_t shape[2],
                             const rectangle *window);

#endif
