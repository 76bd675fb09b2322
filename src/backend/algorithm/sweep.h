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
    tally *tallies;  /* one for each column of a block */
    list slots;      /* likewise */
    list near_slots; /* take the place of the first few, in faster memory */
    int near_count;
    list prefix;
    list wires;
    list column;      /* only where the shape stays in registers */
    tally total;      /* of the latest pool */
    bool has_samples; /* until then nothing is computed, which is how land is skipped */
} group;

/* LIST_STEP groups share one piece of scratch memory of this size, entry by entry. */
INLINE size_t scratch_piece_bytes(list_shape shape, int window)
{
    return (list_entries(shape, window) * sizeof(lanes) + window * sizeof(tally)) * LIST_STEP;
}

INLINE group group_at(size_t cell, list_shape shape, int window, void *piece, int place)
{
    const list lists = {(lanes *)piece, LIST_STEP};
    group self;
    self.cell = cell;
    self.tallies = (tally *)&AT(lists, list_entries(shape, window)) + place;
    self.slots = lists;
    self.slots.entries += place;
    self.prefix = list_from(self.slots, (ptrdiff_t)window * slot_entries(shape));
    self.wires = list_from(self.prefix, shape.depth);
    self.column = self.near_slots = self.slots;
    self.near_count = 0;
    clear_tally(&self.total);
    self.has_samples = false;
    return self;
}

INLINE list slot_of(const group *self, list_shape shape, int position)
{
    const bool is_near = stays_in_registers(shape) && position < self->near_count;
    return list_from(is_near ? self->near_slots : self->slots,
                     (ptrdiff_t)position * slot_entries(shape));
}

INLINE const sample *column_start(const sweep *job, const slab *samples, int column, size_t cell)
{
    const size_t place = (size_t)((samples->first_column + column) % samples->ring_columns);
    return (const sample *)samples->samples + place * job->years * samples->row_stride + cell;
}

/* Returns whether any sample is present. */
INLINE bool load_column(const sweep *job, list_shape shape, const sample *row, size_t row_stride,
                        list column, tally *counted)
{
    sieve filter = sieve_for(&job->encoding, job->is_mirrored);
    const int years = UNHOISTED(job->years);
    UNROLLED
    for (int year = 0; year < shape.years; year++) {
        lanes stored = lanes_of((sample)job->encoding.marker);
        if (year < years) {
            stored = *(const lanes *)row;
        }
        AT(column, year) = sieve_pass(&filter, stored);
        row += row_stride;
    }
    EACH_PART (part) {
        counted->sum[part] = sieve_sum(&filter, part);
        counted->count[part] = sieve_count(&filter, part);
    }
    return sieve_has_passed_any(&filter);
}

/* Sets all but the column at `position` to what empty columns would have left. */
INLINE void wake_group(group *self, list_shape shape, int window, int position)
{
    for (int i = 0; i < window; i++) {
        if (i != position) {
            clear_list(slot_of(self, shape, i), 0, slot_entries(shape));
        }
        clear_tally(tally_at(self->tallies, i));
    }
    clear_list(self->prefix, 0, shape.depth);
    self->has_samples = true;
}

/* Turns a whole block's columns, of which `last` is the last, into its suffixes. */
INLINE void merge_suffixes(const sweep *job, list_shape shape, const group *self, list last)
{
    list suffix = stays_in_registers(shape) ? self->prefix : slot_of(self, shape, job->window - 1);
    start_list(shape, last, suffix);
    for (int position = job->window - 1; position >= 0; position--) {
        const list slot = slot_of(self, shape, position);
        const list longer = stays_in_registers(shape) ? self->prefix : slot;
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
INLINE void add_column(const sweep *job, list_shape shape, const group *self, list column,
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

/* Takes the slab's columns in order, and writes the pool that each ends. `shape` is the job's, as a
 * constant where it stays in registers. */
INLINE void sweep_column(const sweep *job, list_shape shape, const slab *samples,
                         const curves *result, group *self, int number)
{
    const int window = job->window;
    const int position = number % window;
    const list column = stays_in_registers(shape) ? self->column : slot_of(self, shape, position);
    tally counted;
    const bool has_samples = load_column(job, shape, column_start(job, samples, number, self->cell),
                                         samples->row_stride, column, &counted);
    if (has_samples && !self->has_samples) {
        wake_group(self, shape, window, position);
    }
    if (self->has_samples) {
        replace_tally(&self->total, tally_at(self->tallies, position), &counted);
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
    if (!IS_SUM_EXACT) {
        add_sums(self->tallies, window, oldest, &self->total);
    }
    write_pool(job, shape, self->prefix, slot_of(self, shape, oldest), &self->total, row);
}

#endif
