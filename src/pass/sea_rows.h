/* Writing rows that hold only the sea cells of a band. The land between them comes back. */
#ifndef SEAHEAT_PASS_SEA_ROWS_H
#define SEAHEAT_PASS_SEA_ROWS_H

#include "base/numbers.h"
#include "grid/sea_map.h"
#include "output/sink.h"

typedef struct {
    const sea_map *map;
    double *piece; /* room for a piece of the span */
    size_t piece_cells;
    cell_span span;
    size_t sea_cells;
} sea_rows;

/* So that few narrow bands with land take more than one piece, and a piece stays in the cache. */
static inline size_t piece_cells_for(size_t band_cells)
{
    return size_min(2 * band_cells, 32 * KIB);
}

/* From that cell of the span on. */
cell_span piece_from(const sea_rows *self, size_t first);

/* Of each sea cell in the span. */
void list_sea_places(const sea_rows *self, size_t *places);

bool has_any_value(const double *values, size_t count);

/* With `land` for the other cells. */
seaheat_status write_sea_row(const sea_rows *self, const sink *place, int which, size_t step,
                             const double *values, double land, seaheat_error *error);

#endif
