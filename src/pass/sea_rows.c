#include "pass/sea_rows.h"

#include <string.h>

#include "base/numbers.h"

cell_span piece_from(const sea_rows *self, size_t first)
{
    return (cell_span){self->span.tile, self->span.first + first,
                       size_min(self->piece_cells, self->span.count - first)};
}

static void fill_land(double *row, size_t first, size_t end, double land)
{
    for (size_t cell = first; cell < end; cell++) {
        row[cell] = land;
    }
}

/* Returns the values that are left for later pieces. */
static const double *spread_values(const sea_rows *self, const cell_span *piece,
                                   const double *values, double land)
{
    size_t done = 0;
    sea_walk walk = walk_sea(self->map, &piece->tile, piece->first);
    while (next_sea(&walk) && walk.sea.first < piece->first + piece->count) {
        const size_t first = walk.sea.first - piece->first;
        const size_t count = size_min(walk.sea.count, piece->count - first);
        fill_land(self->piece, done, first, land);
        memcpy(self->piece + first, values, count * sizeof *values);
        values += count;
        done = first + count;
    }
    fill_land(self->piece, done, piece->count, land);
    return values;
}

seaheat_status write_sea_row(const sea_rows *self, const sink *place, int which, size_t step,
                             const double *values, double land, seaheat_error *error)
{
    if (self->sea_cells == self->span.count) {
        return sink_write(place, which, step, &self->span, values, self->piece, error);
    }
    for (size_t first = 0; first < self->span.count; first += self->piece_cells) {
        const cell_span piece = piece_from(self, first);
        values = spread_values(self, &piece, values, land);
        TRY(sink_write(place, which, step, &piece, self->piece, self->piece, error));
    }
    return SEAHEAT_OK;
}
