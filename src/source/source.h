/* A source of days: for any day, a rectangle of samples, with a grid, a calendar and units. Open
 * files or an array as one, survey it for the days that the job wants, prepare it, read it on any
 * number of threads, and conclude. All but reading is collective: ranks share the work, and each
 * then knows all of the source. */
#ifndef SEAHEAT_SOURCE_SOURCE_H
#define SEAHEAT_SOURCE_SOURCE_H

#include <stdatomic.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/dropped.h"
#include "base/samples.h"
#include "base/serializer.h"
#include "base/water.h"
#include "grid/cell_origin.h"
#include "grid/regions.h"
#include "grid/tiling.h"
#include "seaheat_array.h"
#include "source/day_filter.h"
#include "storage/deflated.h"

typedef struct {
    /* Once opened. */
    const seaheat_input_options *input;
    const char *variable;
    const char *units; /* NULL where there are none */
    calendar_kind calendar;
    quantity_names names;
    bool is_water;        /* a water temperature */
    double level;         /* its coordinate; NaN where there is none */
    uint64_t choice_hash; /* of what the file of --regions or --sites says */
    const char *member;   /* the layer_name of the one that --member picks; otherwise NULL */
    /* Once surveyed. */
    int first_day;
    int last_day;
    /* Once prepared. */
    temperature_scale scale; /* that of the units or, for water without any, of its values */
    const grid *grid;        /* with all layers */
    const grid *layout;      /* one layer with its places, even where an array's cells are a line */
    const region_set *regions; /* of that; NULL without --regions, and for their means */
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
} source_facts;

/* The first member of an archive. */
typedef struct {
    const seaheat_run_options *run;
    source_facts *facts;
    const struct device *card;        /* where the days lie; NULL if the host can read them */
    atomic_uint_least64_t bytes_read; /* from files, by the readers that are closed */
    uint64_t bytes_inflated;          /* stored ones besides, on cards */

    /* With --skip-bad-files, a file may prove damaged after some of it was used. The job must then
     * prepare the source again and start over, so that the result does not depend on the order of
     * reading. */
    atomic_bool has_met_damage;

    /* These last until it is prepared again. */
    arena memory;
    const int *days;  /* facts->days of them, in order: wanted, and usable */
    day_range judged; /* for each of these days, `indexes` has its day_index */
    const int32_t *indexes;
    const void *held; /* where set, all samples of each of `days` */
    int filled_days;  /* --fill-gaps, or fewer where the gaps are shorter */
} day_source;

/* Takes a caller's options over the defaults, and checks them. */
seaheat_status input_options_import(seaheat_input_options *ours,
                                    const seaheat_input_options *theirs, seaheat_error *error);

/* Checks the options, lists the files and reads one. `latitude_first` makes latitude the rows.
 * `run` must outlive any source. */
seaheat_status archive_open(const seaheat_input_options *input, const seaheat_run_options *run,
                            bool latitude_first, day_source **opened, seaheat_error *error);
seaheat_status array_open(const seaheat_array *array, const seaheat_run_options *run,
                          day_source **opened, seaheat_error *error);

/* Finds the days of the record, at least around the wanted ones, and refuses a faulty one. */
seaheat_status source_survey(day_source *source, const day_filter *wanted, seaheat_error *error);
bool source_has_day_in(const day_source *source, int first_day, int last_day);

/* Settles the days, the samples' type and the cells, and warns of absent days. `wanted` may be
 * narrower than in the survey. */
seaheat_status source_prepare(day_source *source, const day_filter *wanted, seaheat_error *error);

/* Once prepared, of cells that are neither means nor sites: the area of each of one layer, in whole
 * square metres. */
seaheat_status source_measure_cells(const day_source *source, bool is_quiet, arena *memory,
                                    const double **areas, seaheat_error *error);

/* Among the chosen days, or below 0. */
static inline int32_t day_index(const day_source *self, int day)
{
    const bool is_judged = day >= self->judged.first && day <= self->judged.last;
    return is_judged ? self->indexes[day - self->judged.first] : -1;
}

/* Once all is read: counts the values that were left out, and warns of markers. */
seaheat_status source_conclude(day_source *source, seaheat_error *error);

void source_close(day_source *source); /* takes NULL */

/* ---- Its files ---- */

/* Whether most of them are not in the page cache, by a few. */
bool source_is_cold(const day_source *source);

/* Fails if writing to `path` would replace one. */
seaheat_status source_protect(const day_source *source, const char *path, seaheat_error *error);

/* Once prepared: prints the version of every one that bears on the result. */
void source_list_versions(const day_source *source, FILE *text);

typedef struct {
    uint64_t key;      /* of its name, size and time of writing */
    int64_t first_day; /* that it may hold */
} input_note;

/* Once surveyed: of all that may hold days, in the order of their keys. */
seaheat_status source_note_files(const day_source *source, arena *memory, input_note **notes,
                                 size_t *count, seaheat_error *error);

/* Once prepared: the latest day, up to that one, before which no skipped file has only some of its
 * days. Whoever read from another on might not meet the damage. */
int source_clean_cut(const day_source *source, int day);

/* How many days away one day's values may change another's samples. */
int source_bearing_days(const day_source *source);

/* Once all is read: fails if one was changed, replaced or removed since this process opened it. */
seaheat_status source_check_unchanged(const day_source *source, seaheat_error *error);

/* The carry_function for those that have proved damaged, and the collective step that tells every
 * rank of the others'. */
void source_carry_damage(serializer *load, void *source);
seaheat_status source_share_damage(day_source *source, seaheat_error *error);

/* ---- Reading, once prepared ---- */

typedef struct source_reader source_reader;

/* The resident memory of one reader, for rectangles of up to that shape. */
size_t source_reader_bytes(const day_source *source, const size_t shape[2]);

/* For one thread. NULL when memory runs out. */
source_reader *source_open_reader(day_source *source, const size_t shape[2]);
void source_close_reader(source_reader *reader); /* takes NULL */

/* Writes the rectangle's samples without gaps. An absent day is missing in every cell, unless
 * --fill-gaps fills it. Reading is fastest in date order. */
seaheat_status source_read(source_reader *reader, int day, const rectangle *area, void *samples,
                           seaheat_error *error);

/* Whether two days lie in the same stored blocks, so that one reader should read both. */
bool source_days_share_blocks(const day_source *source, int day, int later_day);

/* Whether a reader keeps all that it decodes for the day's area, and so reads it as fast in pieces.
 */
bool source_keeps_area(const day_source *source, int day, const rectangle *area);

/* What reading would fetch from files. The second starts that, without waiting. */
uint64_t source_bytes_to_read(const day_source *source, int day, const rectangle *area);
void source_prefetch(const day_source *source, int day, const rectangle *area);

/* ---- Reading on a device ---- */

/* Once opened: about how many bytes all of its days inflate to, if they are deflated. */
double source_guess_deflated_bytes(const day_source *source);

/* Lists afresh the chunks of the day's area. False where only source_read gives its samples. */
bool source_list_deflated(const day_source *source, int day, const rectangle *area,
                          deflated_list *list);

/* Their values are the samples, but for cells of the grid that are masked, unless one is odd by
 * these limits. */
bool source_masks(const day_source *source, size_t cell);
sample_limits source_limits(const day_source *source);

/* For an area that a device has read, and in which nothing was left out. */
void source_count_reading(source_reader *reader, int day, const rectangle *area);

#endif
