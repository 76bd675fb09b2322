/* A kernel takes a tile of cells through all columns. Its groups, each one vector wide, take turns,
 * so that a row's page is looked up once for several cache lines. */
#ifndef SEAHEAT_BACKEND_CPU_TILE_H
#define SEAHEAT_BACKEND_CPU_TILE_H

#include "backend/cpu/ladder.h"
#include "base/numbers.h"

#define LINE_BYTES 64
#define MOST_TILE_LINES 2
#define TURN_COLUMNS 8

/* In vectors: its lists, two for the gaps of each column of a window, and two for each sum. */
static inline size_t group_scratch(const ladder *side)
{
    return (size_t)side->entries + 2 * (2 * (size_t)side->window + TURN_COLUMNS);
}

/* Fewer where their scratch would crowd the second-level cache. */
static inline size_t tile_lines(const ladder *side)
{
    const size_t fitting = 256 * KIB / (group_scratch(side) * LINE_BYTES);
    return size_min(size_max(fitting, 1), MOST_TILE_LINES);
}

#endif
