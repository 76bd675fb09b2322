#include "output/finished.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* They run from 0 to SIZE_MAX, so that every cell lies between two. Returns their number. */
static size_t list_edges(const finished_piece *pieces, size_t count, int axis, size_t *edges)
{
    for (size_t i = 0; i < count; i++) {
        edges[2 * i] = pieces[i].area.first[axis];
        edges[2 * i + 1] = pieces[i].area.first[axis] + pieces[i].area.count[axis];
    }
    edges[2 * count] = 0;
    edges[2 * count + 1] = SIZE_MAX;
    qsort(edges, 2 * count + 2, sizeof *edges, ascending);
    size_t kept = 1;
    for (size_t i = 1; i < 2 * count + 2; i++) {
        if (edges[i] != edges[kept - 1]) {
            edges[kept++] = edges[i];
        }
    }
    return kept;
}

/* The last edge at or before that index. */
static size_t edge_before(const finished_map *map, int axis, size_t index)
{
    size_t low = 0;
    for (size_t high = map->edge_count[axis]; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(map->edges[axis][middle] <= index ? &low : &high) = middle;
    }
    return low;
}

/* The map's own cells that the area touches. */
static rectangle touched(const finished_map *map, const rectangle *area)
{
    rectangle cells;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const size_t last = area->first[axis] + area->count[axis] - 1;
        cells.first[axis] = edge_before(map, axis, area->first[axis]);
        cells.count[axis] = edge_before(map, axis, last) + 1 - cells.first[axis];
    }
    return cells;
}

static result_set *results_at(const finished_map *map, const rectangle *cells, size_t index)
{
    const size_t row = cells->first[ROWS] + index / cells->count[COLUMNS];
    const size_t column = cells->first[COLUMNS] + index % cells->count[COLUMNS];
    return &map->results[row * map->edge_count[COLUMNS] + column];
}

seaheat_status map_finished(const finished_piece *pieces, size_t count, arena *memory,
                            finished_map *map, seaheat_error *error)
{
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        TRY(ALLOCATE(memory, map->edges[axis], 2 * count + 2, error));
        map->edge_count[axis] = list_edges(pieces, count, axis, map->edges[axis]);
    }
    TRY(ALLOCATE(memory, map->results, map->edge_count[ROWS] * map->edge_count[COLUMNS], error));
    for (const finished_piece *piece = pieces; piece < pieces + count; piece++) {
        const rectangle cells = touched(map, &piece->area);
        for (size_t i = 0; i < rectangle_cells(&cells); i++) {
            add_results(results_at(map, &cells, i), &piece->results);
        }
    }
    return SEAHEAT_OK;
}

result_set finished_in(const finished_map *map, const rectangle *area)
{
    if (!map->results) {
        return (result_set){{0}};
    }
    const rectangle cells = touched(map, area);
    result_set common = *results_at(map, &cells, 0);
    for (size_t i = 1; i < rectangle_cells(&cells); i++) {
        for (int word = 0; word < RESULT_WORDS; word++) {
            common.words[word] &= results_at(map, &cells, i)->words[word];
        }
    }
    return common;
}
