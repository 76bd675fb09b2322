/* What a back end computes: from a slab of samples, curves of means and thresholds. */
#ifndef SEAHEAT_KERNEL_SLAB_H
#define SEAHEAT_KERNEL_SLAB_H

#include <stdint.h>

#include "base/samples.h"
#include "seaheat.h"

/* Rows of samples and of curves start on 64 bytes, and are padded to a multiple of this many
 * cells. Padding holds anything, and may be read and overwritten. */
#define CELL_ALIGNMENT 32

#define SLAB_STRIP 64

/* In one slab: the slots of a year. */
#define MOST_POOLS 366

/* What stays the same for a whole job. */
typedef struct {
    sample_encoding encoding;
    int years;  /* samples in a column */
    int window; /* columns in a pool: twice the half-window, plus one */
    seaheat_method method;
    int percentile_count;
    double percentiles[SEAHEAT_MAX_PERCENTILES]; /* from 0 to 100 */
} reduction;

/* A column is one day's samples over the baseline years, oldest first; a slab is a band of cells
 * on consecutive columns. Columns are numbered along the job and kept in a ring, so a sample is
 *
 *     samples[((column % ring_columns) * years + year) * row_stride + cell]
 *
 * Pool i is the `window` columns from first_column + i on. */
typedef struct {
    const void *samples;
    size_t cells;
    size_t row_stride;
    int ring_columns;
    int first_column;
    int pools;
    /* Slabs with the same tile and band are the same cells, and come one at a time, in column
     * order: a device that kept the columns they share need not be sent them again. */
    size_t tile;
    size_t band;
    /* Unless it is NULL, there is no ring. Rows lie anywhere, in strips of SLAB_STRIP cells:
     *
     *     samples[row_starts[column * years + year] + cell / SLAB_STRIP * strip_stride +
     *             cell % SLAB_STRIP]
     *
     * Every back end takes these, but a plugin is never given them. */
    const size_t *row_starts;
    size_t strip_stride;
} slab;

/* Of a column that is counted from the slab's first. */
static inline size_t slab_row(const slab *self, int years, int column, int year)
{
    const int number = self->first_column + column;
    return self->row_starts
               ? self->row_starts[(size_t)number * years + year]
               : ((size_t)(number % self->ring_columns) * years + year) * self->row_stride;
}

/* From the start of a row. */
static inline size_t slab_cell(const slab *self, size_t cell)
{
    return self->row_starts ? cell / SLAB_STRIP * self->strip_stride + cell % SLAB_STRIP : cell;
}

/* How many cells of a row lie side by side, at most. */
static inline size_t slab_stretch(const slab *self)
{
    return self->row_starts ? SLAB_STRIP : self->cells;
}

/* The most that any slab of a job holds. */
typedef struct {
    size_t cells;
    int pools;
    /* Where bands come back with overlapping columns, every band is below this; otherwise 0. */
    size_t returning_bands;
} slab_limits;

/* Pool i goes to row r = rows[i]. With v = 0 for the mean and 1 + p for percentile p:
 *
 *     values[(r * (1 + percentile_count) + v) * stride + cell]     NAN where missing
 *     samples[r * stride + cell]                                   the count of samples present */
typedef struct {
    double *values;
    int32_t *samples;
    size_t stride;
    const int *rows;
} curves;

#endif
