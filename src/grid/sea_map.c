#include "grid/sea_map.h"

#include "base/numbers.h"

static size_t end_of(stretch cells)
{
    return cells.first + cells.count;
}

static size_t stretches_before(const sea_map *map, size_t cell)
{
    size_t low = 0;
    for (size_t high = map->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (end_of(map->stretches[middle]) <= cell) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

sea_walk walk_sea(const sea_map *map, const rectangle *tile, size_t first)
{
    const size_t columns = tile->count[COLUMNS];
    const size_t row = first / size_max(columns, 1);
    const size_t shift =
        (tile->first[ROWS] + row) * map->columns + tile->first[COLUMNS] - row * columns;
    return (sea_walk){.map = map,
                      .cells = rectangle_cells(tile),
                      .columns = columns,
                      .row_end = (row + 1) * columns,
                      .shift = shift,
                      .next = stretches_before(map, first + shift),
                      .sea = {first, 0}};
}

bool next_sea(sea_walk *walk)
{
    const sea_map *map = walk->map;
    size_t cell = end_of(walk->sea);
    if (!has_land(map)) {
        walk->sea = (stretch){cell, walk->cells - cell};
        return walk->sea.count > 0;
    }
    while (cell < walk->cells && walk->next < map->count) {
        if (cell == walk->row_end) {
            walk->row_end += walk->columns;
            walk->shift += map->columns - walk->columns;
        }
        const stretch known = map->stretches[walk->next];
        const size_t first = size_max(known.first, cell + walk->shift) - walk->shift;
        if (end_of(known) <= cell + walk->shift) {
            walk->next++;
        } else if (first < walk->row_end) {
            const size_t end = size_min(end_of(known) - walk->shift, walk->row_end);
            walk->sea = (stretch){first, end - first};
            return true;
        } else {
            cell = walk->row_end;
        }
    }
    return false;
}

size_t count_sea(const sea_map *map, const rectangle *tile)
{
    size_t count = 0;
    for (sea_walk walk = walk_sea(map, tile, 0); next_sea(&walk);) {
        count += walk.sea.count;
    }
    return count;
}

size_t find_sea_cell(const sea_map *map, const rectangle *tile, size_t index)
{
    for (sea_walk walk = walk_sea(map, tile, 0); next_sea(&walk); index -= walk.sea.count) {
        if (index < walk.sea.count) {
            return walk.sea.first + index;
        }
    }
    return rectangle_cells(tile);
}

static int divided_axis(const rectangle *tile)
{
    return tile->count[ROWS] > 1 ? ROWS : COLUMNS;
}

static size_t part_start(const sea_map *map, const rectangle *tile, int rank, int ranks)
{
    const int axis = divided_axis(tile);
    const size_t before = divide_up(count_sea(map, tile) * (size_t)rank, (size_t)ranks);
    if (rank == 0) {
        return 0;
    }
    if (rank == ranks || before == 0) {
        return tile->count[axis];
    }
    return find_sea_cell(map, tile, before - 1) / (axis == ROWS ? tile->count[COLUMNS] : 1) + 1;
}

rectangle tile_part(const sea_map *map, const rectangle *tile, int rank, int ranks)
{
    const int axis = divided_axis(tile);
    const size_t start = part_start(map, tile, rank, ranks);
    rectangle part = *tile;
    part.first[axis] += start;
    part.count[axis] = part_start(map, tile, rank + 1, ranks) - start;
    return part;
}
