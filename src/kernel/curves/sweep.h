/* The algorithm of the devices: a group of cells slides along the columns.
 *
 * Each column is sorted once. The columns are cut into blocks as long as the window, so that a
 * pool is a suffix of one block and a prefix of the next. Of either, only the largest values are
 * kept. Missing samples count as the lowest value, and lower the lane's rank. */
#ifndef SEAHEAT_KERNEL_CURVES_SWEEP_H
#define SEAHEAT_KERNEL_CURVES_SWEEP_H

#include "kernel/curves/cursor.h"
#include "kernel/curves/pool.h"

/* LANE_COUNT neighbouring cells, and their working memory. */
typedef struct {
    pool_total total; /* of the latest pool */
    size_t cell;
    tally *tallies;  /* one for each column of a block */
    list slots;      /* likewise */
    list near_slots; /* in faster memory, for positions 1 to near_count */
    list prefix;
    list wires;  /* for a network that is read from a table */
    list column; /* only where the shape stays in registers */
    int near_count;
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
    clear_total(&self.total);
    self.has_samples = false;
    return self;
}

INLINE list slot_of(const group *self, list_shape shape, int position)
{
    const bool is_near = stays_in_registers(shape) && position > 0 && position <= self->near_count;
    return list_from(is_near ? self->near_slots : self->slots,
                     (position - is_near) * (ptrdiff_t)slot_entries(shape));
}

/* Fills `column` with keys. One in registers holds its samples already, padded with markers. */
INLINE void sift_column(const sweep *side, list_shape shape, const slab *samples, cursor at,
                        size_t cell, list column, sieve *filter)
{
    if (stays_in_registers(shape)) {
        if (sieve_column(filter, column.entries, shape.years)) {
            return;
        }
        UNROLLED
        for (int year = 0; year < shape.years; year++) {
            AT(column, year) = sieve_pass(filter, AT(column, year));
        }
        return;
    }
    const int years = side->years;
    const size_t row_stride = samples->row_stride;
    const sample *row = column_start(side, samples, at, cell);
    for (int year = 0; year < years; year++, row += row_stride) {
        AT(column, year) = sieve_pass(filter, *(const lanes *)row);
    }
    clear_list(column, years, shape.years);
}

/* Sets all but the column at `position` to what empty columns would have left. */
INLINE void wake_group(group *self, list_shape shape, int window, int position, const tally *empty)
{
    for (int i = 0; i < window; i++) {
        if (i != position) {
            clear_list(slot_of(self, shape, i), 0, slot_entries(shape));
        }
        *tally_at(self->tallies, i) = *empty;
    }
    clear_list(self->prefix, 0, shape.depth);
    self->has_samples = true;
}

/* Turns a whole block's columns, of which `last` is the last, into its suffixes. The first column
 * is spared its merge: it becomes the prefix, and makes the block's own pool with the rest. */
INLINE void merge_suffixes(const sweep *side, list_shape shape, const group *self, list last)
{
    const int window = side->window;
    if (window == 1) {
        start_list(shape, last, self->prefix);
        clear_list(slot_of(self, shape, 0), 0, shape.depth);
        return;
    }
    list suffix = stays_in_registers(shape) ? self->prefix : slot_of(self, shape, window - 1);
    start_list(shape, last, suffix);
    for (int position = window - 1; position > 0; position--) {
        const list slot = slot_of(self, shape, position);
        const list longer = stays_in_registers(shape) ? self->prefix : slot;
        if (position < window - 1) {
            merge_column(side, shape, suffix, slot, self->wires, longer);
        }
        if (stays_in_registers(shape)) {
            copy_list(longer, shape.depth, slot);
        }
        suffix = longer;
    }
    start_list(shape, slot_of(self, shape, 0), self->prefix);
}

/* The first block ends only one pool, which needs no prefix. */
INLINE void add_column(const sweep *side, list_shape shape, const group *self, list column,
                       int position, bool needs_prefix)
{
    sort_column(side, shape, column, self->wires);
    if (position == side->window - 1) {
        merge_suffixes(side, shape, self, column);
        return;
    }
    if (stays_in_registers(shape)) {
        copy_list(column, shape.years, slot_of(self, shape, position));
    }
    if (position == 0) {
        start_list(shape, column, self->prefix);
    } else if (needs_prefix) {
        merge_column(side, shape, self->prefix, column, self->wires, self->prefix);
    }
}

/* Takes the slab's columns in order, and writes the pool that each ends. `shape` is the job's, as a
 * constant where it stays in registers. */
INLINE void sweep_column(const sweep *side, list_shape shape, const slab *samples,
                         const curves *result, group *self, cursor at)
{
    const int window = side->window;
    const int position = at.position;
    const list column = stays_in_registers(shape) ? self->column : slot_of(self, shape, position);
    const sieve fresh = sieve_for(&side->encoding, side->is_mirrored);
    sieve filter = fresh;
    sift_column(side, shape, samples, at, self->cell, column, &filter);
    if (!self->has_samples && tally_has_any(&filter.counted)) {
        wake_group(self, shape, window, position, &fresh.counted);
    }
    if (self->has_samples) {
        replace_tally(&self->total, tally_at(self->tallies, position), &filter.counted);
        add_column(side, shape, self, column, position, at.number >= window);
    }
    if (at.number < window - 1) {
        return;
    }
    const pool_row row =
        row_of_pool(result, side->values_per_pool, at.number - (window - 1), self->cell);
    if (!self->has_samples) {
        write_empty_pool(side, row);
        return;
    }
    const int oldest = position + 1 < window ? position + 1 : 0;
    if (!IS_SUM_EXACT) {
        sum_afresh(self->tallies, window, oldest, &self->total);
    }
    const int suffix = oldest == 0 && window > 1 ? 1 : oldest;
    write_pool(side, shape, self->prefix, slot_of(self, shape, suffix), &self->total, row);
}

INLINE void sweep_all_columns(const sweep *side, list_shape shape, const slab *samples,
                              const curves *result, group *self)
{
    for (cursor at = first_column(samples); is_in_slab(side, samples, at);
         at = next_column(side, samples, at)) {
        sweep_column(side, shape, samples, result, self, at);
    }
}

#endif
