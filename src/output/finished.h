/* Which results of which cells an earlier run has finished, whatever its tiles were. */
#ifndef SEAHEAT_OUTPUT_FINISHED_H
#define SEAHEAT_OUTPUT_FINISHED_H

#include "base/arena.h"
#include "grid/grid.h"

enum {
    RESULT_WORDS = 6
};

/* Some of a cell's results: for a climatology the slots that it writes, while detection has one. */
typedef struct {
    uint64_t words[RESULT_WORDS];
} result_set;

static inline void add_result(result_set *set, int result)
{
    set->words[result / 64] |= (uint64_t)1 << result % 64;
}

static inline bool has_result(const result_set *set, int result)
{
    return set->words[result / 64] >> result % 64 & 1;
}

static inline void add_results(result_set *set, const result_set *more)
{
    for (int i = 0; i < RESULT_WORDS; i++) {
        set->words[i] |= more->words[i];
    }
}

static inline bool has_results(const result_set *set, const result_set *some)
{
    uint64_t lacking = 0;
    for (int i = 0; i < RESULT_WORDS; i++) {
        lacking |= some->words[i] & ~set->words[i];
    }
    return !lacking;
}

typedef struct {
    rectangle area;
    result_set results;
} finished_piece;

/* The grid, cut along every edge of a piece. As {0} it has nothing finished. */
typedef struct {
    size_t *edges[2];
    size_t edge_count[2];
    result_set *results;
} finished_map;

/* The pieces may overlap. */
seaheat_status map_finished(const finished_piece *pieces, size_t count, arena *memory,
                            finished_map *map, seaheat_error *error);

/* What is finished in every cell of an area that has some. */
result_set finished_in(const finished_map *map, const rectangle *area);

#endif
