/* A job as the devices take it: one sweep for its high percentiles and one for its low ones. */
#ifndef SEAHEAT_KERNEL_CURVES_PLAN_H
#define SEAHEAT_KERNEL_CURVES_PLAN_H

#include "kernel/arithmetic.h"
#include "kernel/curves/network.h"

/* The years and depths whose networks are compiled in. Each depth serves the 90th percentile of
 * that many years in an 11-day window. */
#define SIZE_CLASSES(EACH) EACH(16, 19) EACH(30, 34) EACH(36, 41) EACH(48, 54)

/* The lengths that the cpu back end sorts in registers, ascending. */
#define CPU_SORTS(EACH) EACH(8) EACH(16) EACH(30)

/* The days that are sorted and merged at once into the lists of many baselines. */
#define PIECE_DAYS 12

typedef struct {
    int years;        /* entries of a column, which is padded to as many */
    int depth;        /* entries kept of merged columns */
    bool is_compiled; /* a size class; otherwise the networks are read from tables */
} list_shape;

/* Plain data, so that a device can take it by value. */
typedef struct {
    sample_encoding encoding;
    int years;
    int window;
    int values_per_pool;
    bool is_from_top; /* its lists hold the warmest values, not the coldest */
    bool is_mirrored; /* those are the smallest stored values, so their order is reversed */
    list_shape shape;
    network sort;
    network merge;
    int percentile_count;
    rank_rule rules[SEAHEAT_MAX_PERCENTILES];
    int value_numbers[SEAHEAT_MAX_PERCENTILES]; /* their places among a pool's values */
} sweep;

typedef struct {
    int count;
    sweep sweeps[2];
} sweep_plan;

seaheat_status plan_sweeps(const reduction *order, arena *memory, sweep_plan *plan,
                           seaheat_error *error);

/* Of the percentiles on that side, and without its networks. */
sweep sweep_for_side(const reduction *order, bool is_from_top);

/* How far from its end a pool of up to that many samples is looked into. */
int deepest_place(const sweep *self, int most_samples);

/* The most working memory that any of the sweeps needs for one cell. */
size_t plan_scratch_bytes(const sweep_plan *plan);

#endif
