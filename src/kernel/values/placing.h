/* Moving the values of inflated chunks to their places in a cube of sea cells, and checking them on
 * the way. Whatever is not plainly right raises its day's alarm, and is left to the host. */
#ifndef SEAHEAT_KERNEL_VALUES_PLACING_H
#define SEAHEAT_KERNEL_VALUES_PLACING_H

#include "kernel/inflate/chunks.h"
#include "kernel/values/bytes.h"
#include "kernel/values/oddity.h"

/* The part of one chunk that lies in one day of a tile. Byte b of its value in a row and a column
 * is
 *
 *     values[first + row * row_step + column * column_step + b * byte_step]
 *
 * from the lowest byte on, which covers shuffled and big-endian chunks too. */
typedef struct {
    uint32_t chunk; /* among those of the inflation */
    uint32_t cube_row;
    uint32_t first_cell; /* in the tile */
    uint32_t rows;
    uint32_t columns;
    int32_t first;
    int32_t row_step;
    int32_t column_step;
    int32_t byte_step;
} chunk_piece;

/* A tile's cell goes to its place in a row of the cube, or else is one of these. */
enum {
    LAND_CELL = -1,    /* which must be missing */
    IGNORED_CELL = -2, /* land that is masked */
    MASKED_SEA = -3    /* less its place, which gets the filler */
};

/* All that it points to is on the device. */
typedef struct {
    inflation inflated;
    const chunk_piece *pieces;
    size_t count;
    size_t most_cells; /* of any piece */

    const int32_t *places; /* for each cell of the tile */
    uint32_t tile_columns;
    size_t width; /* of a sample: 2, 4 or 8 bytes */
    uint64_t filler;
    sample_limits limits;
    sample_limits land_limits; /* by which any sample that is present is odd */
    char *cube;
    size_t row_bytes;
    int32_t *alarms; /* for each row, set to 1 */
} placing;

/* A value on its way. */
typedef struct {
    uint64_t bits;
    int32_t place;
} lifted_value;

/* These take the width on its own, so that it can be a constant. Cells count within the piece. */

INLINE lifted_value lift_value(const placing *order, size_t width, const chunk_piece *piece,
                               const uint8_t *values, uint32_t cell)
{
    const int32_t row = (int32_t)(cell / piece->columns);
    const int32_t column = (int32_t)(cell % piece->columns);
    const uint8_t *first =
        values + (piece->first + row * piece->row_step + column * piece->column_step);
    const lifted_value value = {
        gather_bytes(first, piece->byte_step, width),
        order->places[piece->first_cell + row * order->tile_columns + column]};
    return value;
}

/* Returns whether it is cause for alarm. */
INLINE bool put_down(const placing *order, size_t width, const chunk_piece *piece,
                     lifted_value value)
{
    if (value.place == LAND_CELL || value.place == IGNORED_CELL) {
        return value.place == LAND_CELL && is_odd_sample(&order->land_limits, width, value.bits);
    }
    const bool is_masked = value.place < 0;
    store_bits(order->cube + piece->cube_row * order->row_bytes, width,
               (size_t)(is_masked ? MASKED_SEA - value.place : value.place),
               is_masked ? order->filler : value.bits);
    return !is_masked && is_odd_sample(&order->limits, width, value.bits);
}

enum {
    PLACED_AT_ONCE = 8 /* cells that a thread asks for before it stores any */
};

/* That cell of a piece, and the next few at that distance. Threads may raise an alarm at once,
 * which is safe since all write the same. */
INLINE void place_values(const placing *order, size_t width, size_t number, uint32_t first,
                         uint32_t distance)
{
    const chunk_piece piece = order->pieces[number];
    const uint8_t *values = order->inflated.chunks[piece.chunk].values;
    const uint32_t cells = piece.rows * piece.columns;
    bool is_alarmed = order->inflated.statuses[piece.chunk] != CHUNK_OK;
    if (first >= cells) {
        return;
    }
    lifted_value lifted[PLACED_AT_ONCE];
    for (uint32_t i = 0; i < PLACED_AT_ONCE; i++) {
        const uint32_t cell = first + i * distance;
        lifted[i] = lift_value(order, width, &piece, values, cell < cells ? cell : first);
    }
    for (uint32_t i = 0; i < PLACED_AT_ONCE; i++) {
        is_alarmed |= put_down(order, width, &piece, lifted[i]);
    }
    if (is_alarmed) {
        order->alarms[piece.cube_row] = 1;
    }
}

#endif
