/* An input as a job sees it: for any day, a rectangle of samples. Open it, survey it for the days
 * that the job wants, prepare it, and read it on any number of threads. The first three are
 * collective: ranks share the work, and each then knows all of the archive. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_ARCHIVE_H
#define SEAHEAT_SOURCE_ARCHIVE_ARCHIVE_H

#include "base/dropped.h"
#include "base/parcel.h"
#include "base/samples.h"
#include "base/water.h"
#include "grid/cell_origin.h"
#include "grid/tiling.h"
#include "source/day_filter.h"

typedef struct archive archive;

typedef struct {
    /* Once opened. */
    const seaheat_input_options *input;
    const char *variable;
    const char *units; /* NULL where there are none */
    calendar_kind calendar;
    quantity_names names;
    bool is_water; /* a water temperature */
    double level;  /* its coordinate; NaN where there is none */
    /* Once surveyed. */
    int first_day;
    int last_day;
    /* Once prepared. */
    temperature_scale scale; /* that of the units or, for water without any, of its values */
    const grid *grid;
    cell_origin origin;
    sample_encoding encoding;
    storage_shape storage;
    size_t files; /* that hold wanted days */
    size_t days;  /* wanted, and in the input */
    size_t absent_days;
    seaheat_text_list skipped_files; /* each "PATH: cause" */
    const char *reader;
    /* Once concluded. */
    dropped_values dropped;
} archive_facts;

/* Checks the options, lists the files and reads one. `latitude_first` makes latitude the rows.
 * `run` must outlive the archive. */
seaheat_status archive_open(const seaheat_input_options *input, const seaheat_run_options *run,
                            bool latitude_first, archive **opened, seaheat_error *error);

/* Opens the files that may hold wanted days, and refuses a faulty record. */
seaheat_status archive_survey(archive *self, const day_filter *wanted, seaheat_error *error);

/* Settles the samples' type and the cells, and warns of absent days. `wanted` may be narrower than
 * in the survey. */
seaheat_status archive_prepare(archive *self, const day_filter *wanted, seaheat_error *error);

/* With --skip-bad-files, a file may prove damaged after some of it was used. True if that has
 * happened since the archive was prepared: the job must then prepare it again and start over, so
 * that the result does not depend on the order of reading. */
bool archive_met_damage(const archive *self);

/* A parcel's carrier for the files that have proved damaged. */
void archive_carry_damage(parcel *load, void *source);

/* Collective: tells every rank what the others' reading has shown. */
seaheat_status archive_share_findings(archive *self, seaheat_error *error);

/* Collective, once all is read: counts the values that were left out, and warns of markers. */
seaheat_status archive_conclude(archive *self, seaheat_error *error);

void archive_close(archive *self); /* takes NULL */

const archive_facts *archive_describe(const archive *self);
bool archive_has_day_in(const archive *self, int first_day, int last_day);

/* Fails if writing to `path` would replace one of the archive's data files. */
seaheat_status archive_protect(const archive *self, const char *path, seaheat_error *error);

/* Once prepared: prints the version of every file that bears on the result. */
void archive_list_versions(const archive *self, FILE *text);

/* ---- Reading, once prepared ---- */

typedef struct archive_reader archive_reader;

/* The resident memory of one reader, for rectangles of up to that shape. */
size_t archive_reader_bytes(const archive *self, const size_t shape[2]);

/* For one thread. NULL when memory runs out. */
archive_reader *archive_reader_create(archive *self, const size_t shape[2]);
void archive_reader_destroy(archive_reader *reader); /* takes NULL */

/* Writes the rectangle's samples without gaps. An absent day is missing in every cell, unless
 * --fill-gaps fills it. Reading is fastest in date order. */
seaheat_status archive_read(archive_reader *reader, int day, const rectangle *area, void *samples,
                            seaheat_error *error);

/* Whether two days lie in the same stored blocks, so that one reader should read both. */
bool archive_days_share_blocks(const archive *self, int day, int later_day);

/* Starts fetching from the disk, without waiting. */
void archive_prefetch(const archive *self, int day, const rectangle *area);

/* What reading would fetch from the files, and what destroyed readers have fetched. */
uint64_t archive_bytes_to_read(const archive *self, int day, const rectangle *area);
uint64_t archive_bytes_read(const archive *self);

#endif
