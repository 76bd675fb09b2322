/* A vector of cells, which takes a slab's columns in order and writes the pool that each ends. */
#ifndef SEAHEAT_BACKEND_CPU_GROUP_H
#define SEAHEAT_BACKEND_CPU_GROUP_H

#include <string.h>

#include "backend/cpu/pools.h"

/* What all groups of a call share. */
typedef struct {
    sieve filter;
    const ladder *side;
    const slab *samples;
    const curves *result;
    int columns;
} sweeping;

typedef struct {
    lanes missing;
    lanes raised;
} column_gaps;

typedef struct {
    reals latest_sum[PART_COUNT];
    pool_gaps gaps; /* of the latest pool */
    column_gaps entering;
    double owed[LANE_COUNT];
    size_t cell;
    column_sum *sums;      /* of a window's columns, and then of this turn's */
    column_gaps *gap_ring; /* for a window's columns */
    lanes *entries;
    const ladder_step *step; /* NULL until it has a sample, which is how land is skipped */
    const ladder_merge *merge;
    int next_column;
    int gaps_until;  /* the first column that ends a pool without those seen so far */
    int sifts_until; /* the first that is tried unsifted again */
} group;

INLINE void start_group(const ladder *side, size_t cell, lanes *scratch, group *self)
{
    *self = (group){.cell = cell, .entries = scratch, .gaps_until = -1};
    self->gap_ring = (column_gaps *)(scratch + side->entries);
    self->sums = (column_sum *)(self->gap_ring + side->window);
}

INLINE column column_at(const sweeping *call, const group *self, int number)
{
    const int years = call->side->years;
    return (column){(const sample *)call->samples->samples + self->cell,
                    call->samples->row_starts + (size_t)number * (size_t)years, years};
}

/* Takes the column into the latest pool, in the place of the one that leaves. */
static void slide_gaps(const ladder *side, group *self, int number)
{
    const column_gaps entering = self->entering;
    column_gaps *leaving = &self->gap_ring[number % side->window];
    EACH_PART (part) {
        self->gaps.missing[part] += lanes_part(entering.missing - leaving->missing, part);
        self->gaps.raised[part] += lanes_part(entering.raised - leaving->raised, part);
    }
    *leaving = entering;
    self->entering = (column_gaps){0};
}

/* Sorts any piece of a column, and adds to the column's sum and gaps. */
NETWORK void sift_piece(const sweeping *call, group *self, int number, column piece, lanes *keys,
                        column_sum *sum, prefetcher *ahead)
{
    const ladder *side = call->side;
    const lanes missing = sift_column(&call->filter, piece, keys, sum);
    if (any_flag(lanes_below(lanes_of(0), missing))) {
        self->gaps_until = number + side->window;
        self->entering.missing += missing;
        if (side->raised_share > 0) {
            self->entering.raised += raise_gaps(side, keys, piece.years, missing, self->owed);
        }
    }
    prefetch_rows(ahead, piece.years / 3 / LINE_GROUPS);
    sort_short(keys, piece.years);
}

/* Gaps come in stretches, so this is not tried for a while after it has failed. */
INLINE bool try_unsifted(const sweeping *call, group *self, int number, column piece, lanes *keys,
                         column_sum *sum, prefetcher *ahead)
{
    if (piece.years < USUAL_YEARS || number < self->sifts_until) {
        return false;
    }
    if (!sort_samples(&call->filter, piece.cells, piece.row_starts, keys, sum, ahead)) {
        self->sifts_until = number + 2 * TURN_COLUMNS;
        return false;
    }
    if (call->side->is_mirrored) {
        mirror_list(keys, USUAL_YEARS);
    }
    return true;
}

INLINE void sort_pieces(const sweeping *call, group *self, int number, lanes *keys, column_sum *sum,
                        prefetcher *ahead)
{
    const ladder *side = call->side;
    const column whole = column_at(call, self, number);
    *sum = (column_sum){0};
    for (int year = 0; year < whole.years; year += USUAL_YEARS, keys += side->piece_room) {
        const column piece = {whole.cells, whole.row_starts + year,
                              lesser(whole.years - year, USUAL_YEARS)};
        if (!try_unsifted(call, self, number, piece, keys, sum, ahead)) {
            sift_piece(call, self, number, piece, keys, sum, ahead);
        }
    }
    if (number <= self->gaps_until) {
        slide_gaps(side, self, number);
    }
}

/* A store that misses the cache holds up all the stores behind it. */
INLINE void prefetch_results(const ladder *side, pool_row row)
{
    for (int i = 0; i < LANE_COUNT; i += LINE_BYTES / (int)sizeof(double)) {
        __builtin_prefetch(&row.values[i], 1, INTO_SECOND_LEVEL);
        __builtin_prefetch(&row.values[side->percentiles[0].value_number * row.stride + i], 1,
                           INTO_SECOND_LEVEL);
    }
    for (int i = 0; i < LANE_COUNT; i += LINE_BYTES / (int)sizeof(int32_t)) {
        __builtin_prefetch(&row.samples[i], 1, INTO_SECOND_LEVEL);
    }
}

/* Takes the next `count` columns, at most TURN_COLUMNS. */
NETWORK void take_turn(const sweeping *call, group *self, int count, prefetcher *ahead)
{
    const ladder *side = call->side;
    const int window = side->window;
    const int first_pool = lesser(greater(window - 1 - (int)(self->step - side->steps), 0), count);
    const ladder_merge *merge = self->merge;
    lanes *entries = self->entries;
    pool_row rows[TURN_COLUMNS];
    turn ended;
    for (int i = first_pool; i < count; i++) {
        rows[i] = row_of_pool(call->result, side->values_per_pool,
                              self->next_column + i - (window - 1), self->cell);
    }
    for (int i = 0; i < count; i++) {
        const ladder_step *step = &self->step[i];
        const int number = self->next_column + i;
        sort_pieces(call, self, number, entries + step->pieces, &self->sums[window + i], ahead);
        for (const ladder_merge *end = merge + step->merge_count; merge < end; merge++) {
            merge_lists(merge, entries, ahead);
        }
        if (i < first_pool) {
            continue;
        }
        prefetch_results(side, rows[i]);
        prefetch_rows(ahead, ROWS_PER_POOL);
        ended.has_gaps[i] = number < self->gaps_until;
        if (ended.has_gaps[i]) {
            merge_lists(&step->pool, entries, ahead);
            pick_keys(side, entries + step->pool.output, &self->gaps, &ended, i);
        } else {
            find_keys(side, entries + step->pool.inputs[0], entries + step->pool.inputs[1], &ended,
                      i);
        }
    }
    sum_pools(self->sums, window, count, self->latest_sum, &ended);
    for (int i = 0; i < window; i++) {
        self->sums[i] = self->sums[i + count];
    }
    write_pools(side, &ended, rows, first_pool, count);
    self->merge = merge;
    self->step += count;
    self->next_column += count;
}

/* Goes back to the first pool that holds the next column. */
static void wake_group(const ladder *side, group *self)
{
    memset(self->sums, 0, (size_t)(side->window + TURN_COLUMNS) * sizeof *self->sums);
    memset(self->gap_ring, 0, (size_t)side->window * sizeof *self->gap_ring);
    fill_lowest(self->entries, side->entries);
    self->next_column -= lesser(self->next_column, side->window - 1);
    self->step = side->steps;
    self->merge = side->merges;
}

static void advance_group(const sweeping *call, group *self, int end_column, prefetcher *ahead)
{
    const ladder *side = call->side;
    for (; !self->step && self->next_column < end_column; self->next_column++) {
        const int pool = self->next_column - (side->window - 1);
        if (has_any_sample(&call->filter, column_at(call, self, self->next_column))) {
            wake_group(side, self);
            break;
        }
        prefetch_rows(ahead, side->years);
        if (pool >= 0) {
            write_empty_pool(side,
                             row_of_pool(call->result, side->values_per_pool, pool, self->cell));
        }
    }
    while (self->next_column < end_column) {
        take_turn(call, self, lesser(end_column - self->next_column, TURN_COLUMNS), ahead);
    }
    prefetch_rows(ahead, ahead->left);
}

#endif
