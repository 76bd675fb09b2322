/* Where a team keeps the days of its tile, each in a row.
 *
 * Rows have only the sea cells. A plain ring has one row after another. A cube is made for taking a
 * strip of cells through all days: it is cut into blocks of rows, in which each strip has its rows
 * together. So neither storing a day nor reading a strip jumps far at every step. */
#ifndef SEAHEAT_PASS_RING_H
#define SEAHEAT_PASS_RING_H

#include "backend/cpu/isa.h"
#include "grid/sea_map.h"
#include "kernel/events/band.h"
#include "source/source.h"

typedef struct {
    int day;    /* one that no archive has, to make it missing */
    size_t row; /* in the team's ring */
} day_read;

typedef struct {
    const day_read *items; /* in date order */
    size_t count;
} read_list;

/* Each day in the row of its own index. */
seaheat_status list_consecutive_reads(day_range days, arena *memory, read_list *reads,
                                      seaheat_error *error);

void sort_reads(day_read *reads, size_t count);
const day_read *find_read(read_list reads, int day); /* or NULL */

/* The first place from `cut` on where cutting the list splits no stored block, or else `latest`. */
size_t cut_between_blocks(const day_source *source, read_list reads, size_t cut, size_t latest);

typedef struct {
    day_source *source;
    const sea_map *sea;
    const instruction_set *isa;
    char *samples;
    size_t row_bytes;
    bool is_cube;
} day_ring;

/* Whether days go through read_sea. */
static inline bool sorts_cells(bool is_cube, const sea_map *sea)
{
    return is_cube || has_land(sea);
}

/* Of a cube. */
static inline day_rows later_strip(day_rows strip, size_t count)
{
    strip.samples += count * BLOCK_DAYS * strip.row_bytes;
    return strip;
}

/* Of a plain ring. */
static inline char *ring_row(const day_ring *self, size_t row)
{
    return self->samples + row * self->row_bytes;
}

/* Reads the tile into `samples`, and either `stores` its sea cells in the ring or moves them to the
 * front. A value on land spoils the attempt. */
seaheat_status read_sea(const day_ring *self, source_reader *reader, const day_read *read,
                        const rectangle *tile, char *samples, bool stores, seaheat_error *error);

void store_row(const day_ring *self, size_t row, const char *samples, size_t bytes);

#endif
