/* What an archive holds, for the files of this folder. */
#ifndef SEAHEAT_ARCHIVE_STATE_H
#define SEAHEAT_ARCHIVE_STATE_H

#include <pthread.h>

#include "archive/archive.h"
#include "archive/selection.h"
#include "archive/timeline.h"
#include "backend/cpu/isa.h"

/* What readers have left out of one day. A job may read its cells more than once. */
typedef struct {
    atomic_uint_least64_t cells_read;
    atomic_uint_least64_t marker_values;
    atomic_uint_least64_t flagged_values;
} day_losses;

struct archive {
    seaheat_input_options input;
    const instruction_set *isa;
    catalog catalog;
    archive_facts facts;
    arena memory;
    timeline record;

    const record_day **days; /* facts.days of them: wanted, and with enough steps */
    decoding decoding;
    const source_file **block_kinds; /* a file for each shape of block in use, the plan's first */
    size_t block_kind_count;
    selection selection;
    struct known_land *known_land; /* private to zero_land.c */
    /* Where set, the samples of the record's days from `first_held` on, which stand in for the
     * files. */
    const char *held;
    const record_day *first_held;
    arena held_memory;
    int filled_days; /* --fill-gaps, once the cells are chosen and averaged */

    atomic_uint_least64_t bytes_read;
    day_losses *losses;  /* for each day of the record */
    size_t cells_in_day; /* as it is read from the files */
    atomic_bool has_met_damage;
    pthread_mutex_t lock; /* over what follows, and the faults of files that fail to read */
    marker_list markers;
};

/* In archive.c: archive_survey without its checks. */
seaheat_status archive_list(archive *self, const day_filter *wanted, seaheat_error *error);

/* In prepare.c: settles the days, their samples' type and their storage, for the whole grid. */
seaheat_status settle_days(archive *self, const day_filter *wanted, day_list *absent,
                           day_list *incomplete, seaheat_error *error);

/* In prepare.c: makes that the archive's selection, less the cells that --mask drops, and land
 * stored as 0. Collective. */
seaheat_status use_selection(archive *self, selection cells, seaheat_error *error);

/* In prepare.c: makes the archive a single cell with these values, one for each day of the record.
 */
void use_series(archive *self, const double *series);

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

/* In findings.c: adds what one reading of so many cells left out. Thread-safe. */
void note_losses(archive *self, const record_day *day, size_t cells, const dropped_values *lost);

/* In holding.c. */
void use_held(archive *self, const void *samples, const record_day *first);
void read_held(const archive *self, const record_day *day, const rectangle *area, void *samples);

/* In point.c: selects the sea cell nearest to --point. */
seaheat_status select_point(archive *self, seaheat_error *error);

/* In area_mean.c: replaces the selection by the series of its means. */
seaheat_status reduce_to_area_mean(archive *self, seaheat_error *error);

#endif
