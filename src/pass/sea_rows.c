#include "pass/sea_rows.h"

#include <math.h>
#include <string.h>

cell_span piece_from(const sea_rows *self, size_t first)
{
    return (cell_span){self->span.tile, self->span.first + first,
                       size_min(self->piece_cells, self->span.count - first)};
}

void list_sea_places(const sea_rows *self, size_t *places)
{
    sea_walk walk = walk_sea(self->map, &self->span.tile, self->span.first);
    for (size_t cell = 0; cell < self->sea_cells && next_sea(&walk);) {
        for (size_t i = 0; i < walk.sea.count && cell < self->sea_cells; i++) {
            places[cell++] = walk.sea.first + i - self->span.first;
        }
    }
}

bool has_any_value(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            return true;
        }
    }
    return false;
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
    const bool is_all_sea = self->sea_cells == self->span.count;
    for (size_t first = 0; first < self->span.count; first += self->piece_cells) {
        const cell_span piece = piece_from(self, first);
        values = is_all_sea ? values : spread_values(self, &piece, values, land);
        TRY(sink_write(place, which, step, &piece, is_all_sea ? values + first : self->piece,
                       self->piece, error));
    }
    return SEAHEAT_OK;
}
