/* How the cpu back end merges sorted columns into pools.
 *
 * Two neighbouring windows share all but one column each. So their core is merged once, from pairs
 * of columns, over which a window half as long slides in the same way: the next rung of a ladder.
 * Of every list, only the ranks are kept that can still end up beside a percentile. */
#ifndef SEAHEAT_BACKEND_CPU_LADDER_H
#define SEAHEAT_BACKEND_CPU_LADDER_H

#include <stdbool.h>

#include "base/arena.h"
#include "kernel/arithmetic.h"

/* The 90th percentile of 30 years in 11 days, whose networks are straight-line code. */
#define USUAL_YEARS 30
#define USUAL_DEPTH 34

/* From two descending lists, the entries `from` to `to` - 1 of their union, at `output` + `from`.
 * Lists are named by where they start among a group's entries, and lowest keys pad them to `to`. */
typedef struct {
    int inputs[2];
    int output;
    int from;
    int to;
} ladder_merge;

/* What is done with a column: it is sorted in pieces of USUAL_YEARS, the next merges are made, and
 * then one more would give all that matters of the pool that it ends. */
typedef struct {
    int pieces; /* where the first goes */
    int merge_count;
    ladder_merge pool;
} ladder_step;

typedef struct {
    rank_rule rule;
    int value_number;     /* its place among a pool's values */
    int full_depth;       /* these two are for a pool without gaps */
    double full_fraction; /* of its rank */
} ladder_percentile;

/* One pass over a slab, for some percentiles of one side. */
typedef struct ladder {
    sample_encoding encoding;
    int years;
    int window;
    int values_per_pool;
    bool is_from_top; /* its lists start with the warmest values, not the coldest */
    bool is_mirrored; /* those are the smallest stored values, so their order is reversed */
    /* Missing samples count as the lowest key, but this share of them as the highest. That holds a
     * percentile at nearly one depth, so that lists can lose their tops as well. */
    double raised_share;
    int skipped;              /* the entries of a pool that lie before all that are wanted */
    int depth;                /* and that lie up to the last */
    const ladder_step *steps; /* for each column from a group's first */
    const ladder_merge *merges;
    int half_counts[2]; /* the entries of the lists that make a pool */
    int dropped;        /* from their tops */
    int piece_room;
    int entries;
    double exchanges; /* for each column, roughly */
    int percentile_count;
    ladder_percentile percentiles[SEAHEAT_MAX_PERCENTILES];
} ladder;

typedef struct {
    int count;
    ladder ladders[SEAHEAT_MAX_PERCENTILES];
} ladder_plan;

/* For slabs of at most MOST_POOLS. */
seaheat_status plan_ladders(const reduction *order, arena *memory, ladder_plan *plan,
                            seaheat_error *error);

static inline int greater(int a, int b)
{
    return a > b ? a : b;
}

static inline int lesser(int a, int b)
{
    return a < b ? a : b;
}

#endif
