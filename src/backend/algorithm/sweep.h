/* The algorithm of every back end but the reference: a group of cells slides along the columns.
 *
 * Each column is sorted once. The columns are cut into blocks as long as the window, so that a
 * pool is a suffix of one block and a prefix, perhaps empty, of the next. Of either, only the
 * largest values are kept. Missing samples count as the lowest value, and lower the lane's rank. */
#ifndef SEAHEAT_BACKEND_ALGORITHM_SWEEP_H
#define SEAHEAT_BACKEND_ALGORITHM_SWEEP_H

#include "backend/algorithm/pool.h"

/* LANE_COUNT neighbouring cells, and their working memory. */
typedef struct {
    size_t cell;
    tally *tallies; /* one for each column of a block */
    lanes *slots;   /* likewise */
    lanes *prefix;
    lanes *wires;
    lanes *column;    /* only where the shape stays in registers */
    bool has_samples; /* until then nothing is computed, which is how land is skipped */
} group;

/* LIST_STEP groups share one piece of scratch memory of this size, entry by entry. */
INLINE size_t scratch_piece_bytes(list_shape shape, int window)
{
    return (list_entries(shape, window) * sizeof(lanes) +
            (size_t)window * TALLY_BYTES * LANE_COUNT) *
           LIST_STEP;
}

INLINE group group_at(size_t cell, list_shape shape, int window, void *piece, int place)
{
    lanes *lists = (lanes *)piece;
    group self;
    self.cell = cell;
    self.tallies = (tally *)&AT(lists, list_entries(shape, window)) + place;
    self.slots = lists + place;
    self.prefix = &AT(self.slots, (size_t)window * slot_entries(shape));
    self.wires = &AT(self.prefix, shape.depth);
    self.column = NULL;
    self.has_samples = false;
    return self;
}

INLINE lanes *slot_of(const group *self, list_shape shape, int position)
{
    return &AT(self->slots, (size_t)position * slot_entries(shape));
}

INLINE const sample *column_start(const sweep *job, const slab *samples, int column, size_t cell)
{
    const size_t place = (size_t)((samples->first_column + column) % samples->ring_columns);
    return (const sample *)samples->samples + place * job->years * samples->row_stride + cell;
}

/* Returns whether any sample is present. */
INLINE bool load_column(const sweep *job, list_shape shape, const sample *row, const sample *ahead,
                        size_t row_stride, lanes *column, tally *counted)
{
    const sample low = (sample)job->encoding.low;
    const sample high = (sample)job->encoding.high;
    const sample marker = (sample)job->encoding.marker;
    const sample flip = job->is_mirrored ? FLIP : NO_FLIP;
    const int years = job->years;
    column_sum sums[LANE_COUNT] = {0};
    lane_counter counts[LANE_COUNT] = {0};
    UNROLLED
    for (int year = 0; year < shape.years; year++) {
        lane_view stored;
        stored.all = lanes_of(marker);
        if (year < years) {
            stored.all = *(const lanes *)&row[year * row_stride];
            PREFETCH(&ahead[year * row_stride]);
        }
        lane_view key;
        EACH_LANE(lane)
        {
            const sample value = stored.lane[lane];
            const bool is_present = (value >= low) & (value <= high) & (value != marker);
            sums[lane] += choose(is_present, value, 0);
            counts[lane] += is_present;
            key.lane[lane] = choose(is_present, MIRROR(value, flip), LOWEST);
        }
        AT(column, year) = key.all;
    }
    EACH_LANE(lane)
    {
        counted->sum[lane] = sums[lane];
        counted->count[lane] = (int32_t)counts[lane];
    }
    return deepest_lane(counted->count) > 0;
}

/* Sets all but the column at `position` to what empty columns would have left. */
INLINE void wake_group(group *self, list_shape shape, int window, int position)
{
    for (int i = 0; i < window; i++) {
        if (i != position) {
            clear_list(slot_of(self, shape, i), 0, slot_entries(shape));
            clear_tally(&AT(self->tallies, i));
        }
    }
    clear_list(self->prefix, 0, shape.depth);
    self->has_samples = true;
}

/* Turns a whole block's columns, of which `last` is the last, into its suffixes. */
INLINE void merge_suffixes(const sweep *job, list_shape shape, const group *self, const lanes *last)
{
    lanes *suffix =
        stays_in_registers(shape) ? self->prefix : slot_of(self, shape, job->window - 1);
    start_list(shape, last, suffix);
    for (int position = job->window - 1; position >= 0; position--) {
        lanes *slot = slot_of(self, shape, position);
        lanes *longer = stays_in_registers(shape) ? self->prefix : slot;
        if (position < job->window - 1) {
            merge_column(job, shape, suffix, slot, self->wires, longer);
        }
        if (stays_in_registers(shape)) {
            copy_list(longer, shape.depth, slot);
        }
        suffix = longer;
    }
    clear_list(self->prefix, 0, shape.depth);
}

/* The first block ends only one pool, which needs no prefix. */
INLINE void add_column(const sweep *job, list_shape shape, const group *self, lanes *column,
                       int position, bool needs_prefix)
{
    sort_column(job, shape, column, self->wires);
    if (position == job->window - 1) {
        merge_suffixes(job, shape, self, column);
        return;
    }
    if (stays_in_registers(shape)) {
        copy_list(column, shape.years, slot_of(self, shape, position));
    }
    if (position == 0) {
        start_list(shape, column, self->prefix);
    } else if (needs_prefix) {
        merge_column(job, shape, self->prefix, column, self->wires, self->prefix);
    }
}

INLINE int column_count(const sweep *job, const slab *samples)
{
    return samples->pools + job->window - 1;
}

/* Takes the slab's columns in order, and writes the pool that each ends. `ahead` is the start of a
 * column that is needed soon. `shape` is the job's, as a constant where it stays in registers. */
INLINE void sweep_column(const sweep *job, list_shape shape, const slab *samples,
                         const curves *result, group *self, int number, const sample *ahead)
{
    const int window = job->window;
    const int position = number % window;
    lanes *column = stays_in_registers(shape) ? self->column : slot_of(self, shape, position);
    const bool has_samples =
        load_column(job, shape, column_start(job, samples, number, self->cell), ahead,
                    samples->row_stride, column, &AT(self->tallies, position));
    if (has_samples && !self->has_samples) {
        wake_group(self, shape, window, position);
    }
    if (self->has_samples) {
        add_column(job, shape, self, column, position, number >= window);
    }
    if (number < window - 1) {
        return;
    }
    const pool_row row = row_of_pool(job, result, number - (window - 1), self->cell);
    if (!self->has_samples) {
        write_empty_pool(job, row);
        return;
    }
    const int oldest = position + 1 < window ? position + 1 : 0;
    tally total;
    add_tallies(self->tallies, window, oldest, &total);
    write_pool(job, shape, self->prefix, slot_of(self, shape, oldest), &total, row);
}

#endif
