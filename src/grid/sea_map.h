/* Which cells are sea, as stretches of consecutive cells. */
#ifndef SEAHEAT_GRID_SEA_MAP_H
#define SEAHEAT_GRID_SEA_MAP_H

#include "grid/grid.h"

typedef struct {
    size_t first;
    size_t count;
} stretch;

/* As {0}, every cell is sea. */
typedef struct {
    size_t columns; /* of the grid */
    stretch *stretches;
    size_t count;
} sea_map;

static inline bool has_land(const sea_map *map)
{
    return map->count > 0;
}

/* Going through the sea of a tile, whose cells are numbered in C order. */
typedef struct {
    const sea_map *map;
    size_t cells;
    size_t columns;
    size_t row_end;
    size_t shift; /* from a cell of that row to its number in the grid */
    size_t next;  /* of the map's stretches */
    stretch sea;
} sea_walk;

/* From the tile's cell of that number on. */
sea_walk walk_sea(const sea_map *map, const rectangle *tile, size_t first);

/* Moves `sea` on to the next stretch, if there is one. */
bool next_sea(sea_walk *walk);

size_t count_sea(const sea_map *map, const rectangle *tile);

/* The tile's sea cell that has `index` others before it, or else the tile's end. */
size_t find_sea_cell(const sea_map *map, const rectangle *tile, size_t index);

/* A rank's even share of the sea: whole rows or, where there is only one, a piece of it. Any but
 * rank 0's may be empty. */
rectangle tile_part(const sea_map *map, const rectangle *tile, int rank, int ranks);

#endif
