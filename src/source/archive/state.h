/* What an archive holds, for the files of this folder. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_STATE_H
#define SEAHEAT_SOURCE_ARCHIVE_STATE_H

#include <pthread.h>

#include "backend/cpu/isa.h"
#include "grid/selection.h"
#include "source/archive/archive.h"
#include "source/archive/timeline.h"

/* What readers have left out of one day. A job may read its cells more than once. */
typedef struct {
    atomic_uint_least64_t cells_read;
    atomic_uint_least64_t marker_values;
    atomic_uint_least64_t flagged_values;
} day_losses;

typedef struct {
    day_source base;
    seaheat_input_options input;
    const instruction_set *isa;
    catalog catalog;
    source_facts facts;
    arena memory;
    timeline record;

    decoding decoding;
    const source_file **block_kinds; /* a file for each shape of block in use, the plan's first */
    size_t block_kind_count;
    selection selection;
    struct known_land *known_land; /* private to zero_land.c */
    day_losses *losses;            /* for each day of the record */
    size_t cells_in_day;           /* as it is read from the files */

    pthread_mutex_t lock; /* over what follows, and the faults of files that fail to read */
    marker_list markers;
} archive;

/* Its source_calls, besides those in archive.c. */
seaheat_status archive_prepare(day_source *source, const day_filter *wanted, seaheat_error *error);
size_t archive_reader_bytes(const day_source *source, const size_t shape[2]);
void *archive_open_reader(day_source *source, const size_t shape[2]);
seaheat_status archive_read(void *context, int day, const rectangle *area, void *samples,
                            seaheat_error *error);
void archive_close_reader(void *context);
seaheat_status archive_conclude(day_source *source, seaheat_error *error);
bool archive_days_share_blocks(const day_source *source, int day, int later_day);
uint64_t archive_bytes_to_read(const day_source *source, int day, const rectangle *area);
void archive_prefetch(const day_source *source, int day, const rectangle *area);
void archive_carry_damage(serializer *load, void *source);

/* In archive.c: a survey without its checks. */
seaheat_status archive_list(archive *self, const day_filter *wanted, seaheat_error *error);

/* In prepare.c: settles the days, their samples' type and their storage, for the whole grid. */
seaheat_status settle_days(archive *self, const day_filter *wanted, seaheat_error *error);

/* In prepare.c: makes that the archive's selection, less the cells that --mask drops, and land
 * stored as 0. Collective. */
seaheat_status use_selection(archive *self, selection cells, seaheat_error *error);

/* In first_values.c: settles facts.scale, and refuses a valid range that leaves no value. */
seaheat_status heed_first_values(archive *self, seaheat_error *error);

/* In zero_land.c. Collective. */
seaheat_status drop_zero_land(archive *self, seaheat_error *error);

/* In reader.c: the scale of the file's water, and the values that it may hold in its own units. */
temperature_scale scale_of_file(const archive *self, const source_file *file);
value_range possible_in(const archive *self, const source_file *file);

/* In reader.c: field_read, for a table too. */
seaheat_status read_file_step(array_reader *arrays, const source_file *file, size_t step,
                              const rectangle *stored, const decoding *how, void *samples,
                              void *spare, seaheat_error *error);

/* In read_costs.c: what a reader keeps of the blocks that span days, and its memory for them all.
 */
size_t block_cache_bytes(const archive *self, const size_t shape[2]);
size_t block_reader_bytes(const archive *self, const size_t shape[2]);

/* In left_out.c: adds what one reading of so many cells left out. Thread-safe. */
void note_losses(archive *self, const record_day *day, size_t cells, const dropped_values *lost);

/* In point.c: selects the sea cell nearest to --point. */
seaheat_status select_point(archive *self, seaheat_error *error);

/* In area_mean.c: replaces the selection by the series of its means. */
seaheat_status reduce_to_area_mean(archive *self, seaheat_error *error);

#endif
