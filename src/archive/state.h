/* What an archive holds, for the files of this folder. */
#ifndef SEAHEAT_ARCHIVE_STATE_H
#define SEAHEAT_ARCHIVE_STATE_H

#include <pthread.h>

#include "archive/archive.h"
#include "archive/selection.h"
#include "archive/timeline.h"

/* A sample that no sea can have. */
typedef struct {
    const source_file *file; /* NULL until there is one */
    int day;
    double value;
} oddity;

struct archive {
    seaheat_input_options input;
    catalog catalog;
    archive_facts facts;
    arena memory;
    timeline record;

    const record_day **days; /* facts.days of them: wanted, and with all their steps */
    decoding decoding;
    const source_file **block_kinds; /* a file for each shape of block in use, the plan's first */
    size_t block_kind_count;
    selection selection;
    /* Where set, the samples of the record's days from `first_held` on, which stand in for the
     * files. */
    const char *held;
    const record_day *first_held;
    arena held_memory;
    int filled_days; /* --fill-gaps, once the cells are chosen and averaged */

    atomic_uint_least64_t bytes_read;
    atomic_bool has_met_damage;
    pthread_mutex_t lock; /* over what follows, and the faults of files that fail to read */
    oddity first_oddity;
};

/* In archive.c: archive_survey without its checks. */
seaheat_status archive_list(archive *self, const day_filter *wanted, seaheat_error *error);

/* In prepare.c: settles the days, their samples' type and their storage, for the whole grid. */
seaheat_status settle_days(archive *self, const day_filter *wanted, day_list *absent,
                           day_list *incomplete, seaheat_error *error);

/* In prepare.c: makes that the archive's selection, less the cells that --mask drops. */
seaheat_status use_selection(archive *self, selection cells, seaheat_error *error);

/* In prepare.c: makes the archive a single cell with these values, one for each day of the record.
 */
void use_series(archive *self, const double *series);

/* In reader.c: has it read as if there were no --ice. */
void ignore_ice(archive_reader *reader);

/* In findings.c: keeps the earliest. Thread-safe. */
void note_oddity(archive *self, oddity found);

/* In holding.c. */
void use_held(archive *self, const void *samples, const record_day *first);
void read_held(const archive *self, const record_day *day, const rectangle *area, void *samples);

/* In point.c: selects the sea cell nearest to --point. */
seaheat_status select_point(archive *self, seaheat_error *error);

/* In area_mean.c: replaces the selection by the series of its means. */
seaheat_status reduce_to_area_mean(archive *self, seaheat_error *error);

#endif
