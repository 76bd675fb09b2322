/* A source of days: for any day, a rectangle of samples, with a grid, a calendar and units. Open
 * one of some kind, survey it for the days that the job wants, prepare it, read it on any number of
 * threads, and conclude. All but reading is collective: ranks share the work, and each then knows
 * all of the source. */
#ifndef SEAHEAT_SOURCE_SOURCE_H
#define SEAHEAT_SOURCE_SOURCE_H

#include <stdatomic.h>
#include <stdio.h>

#include "base/dropped.h"
#include "base/samples.h"
#include "base/serializer.h"
#include "base/water.h"
#include "grid/cell_origin.h"
#include "grid/tiling.h"
#include "source/day_filter.h"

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
} source_facts;

typedef struct day_source day_source;

typedef enum {
    DAY_ABSENT,
    DAY_INCOMPLETE, /* too few of its steps are there for a daily mean */
    DAY_USABLE
} day_state;

/* What a kind of source does. Where a function below has the same name, call that: it adds the
 * holding of days and the filling of gaps, which are the same for every kind. */
typedef struct {
    /* Finds the days of the record, at least around the wanted ones, and refuses a faulty one. */
    seaheat_status (*survey)(day_source *self, const day_filter *wanted, seaheat_error *error);
    bool (*has_day_in)(const day_source *self, int first_day, int last_day);
    day_state (*state_of)(const day_source *self, int day);

    /* Calls choose_days, and settles the samples' type and the cells. */
    seaheat_status (*prepare)(day_source *self, const day_filter *wanted, seaheat_error *error);
    size_t (*reader_bytes)(const day_source *self, const size_t shape[2]);
    void *(*open_reader)(day_source *self, const size_t shape[2]);
    seaheat_status (*read)(void *reader, int day, const rectangle *area, void *samples,
                           seaheat_error *error);
    void (*close_reader)(void *reader);

    /* Once all is read: counts the values that were left out, and warns of markers. */
    seaheat_status (*conclude)(day_source *self, seaheat_error *error);
    void (*close)(day_source *self);

    /* The rest are NULL unless the days lie in files. */
    bool (*days_share_blocks)(const day_source *self, int day, int later_day);
    uint64_t (*bytes_to_read)(const day_source *self, int day, const rectangle *area);
    /* Starts fetching blocks from the disk, without waiting. */
    void (*prefetch)(const day_source *self, int day, const rectangle *area);
    /* Fails if writing to `path` would replace one of the files. */
    seaheat_status (*protect)(const day_source *self, const char *path, seaheat_error *error);
    /* Once prepared: prints the version of every file that bears on the result. */
    void (*list_versions)(const day_source *self, FILE *text);
    /* Fails if a file was changed, replaced or removed since this process opened it. */
    seaheat_status (*check_unchanged)(const day_source *self, seaheat_error *error);
    /* For the files that have proved damaged. Its context is the source. */
    carry_function carry_damage;
} source_calls;

/* The first member of each kind's own struct. */
struct day_source {
    const source_calls *calls;
    const seaheat_run_options *run;
    source_facts *facts;
    const struct device *card;        /* where the days lie; NULL if the host can read them */
    atomic_uint_least64_t bytes_read; /* from files, by the readers that are closed */

    /* With --skip-bad-files, a file may prove damaged after some of it was used. The job must then
     * prepare the source again and start over, so that the result does not depend on the order of
     * reading. */
    atomic_bool has_met_damage;

    /* These last until it is prepared again. */
    arena memory;
    const int *days;  /* facts->days of them, in order: wanted, and usable */
    day_range judged; /* for each of these days, `indexes` has its place in `days`, or -1 */
    const int32_t *indexes;
    day_list absent;
    day_list incomplete;
    const char *held; /* where set, the samples of `days`, which stand in for the source's own */
    int filled_days;  /* --fill-gaps, once the cells are chosen and averaged */
};

/* Also warns of absent days. `wanted` may be narrower than in the survey. */
seaheat_status source_prepare(day_source *self, const day_filter *wanted, seaheat_error *error);

/* For a kind's `prepare`: lists and counts the wanted days by their states, and warns of those
 * that are not usable. */
seaheat_status choose_days(day_source *self, const day_filter *wanted, seaheat_error *error);
void warn_of_days(const day_source *self);

/* Among the chosen days, or -1. */
static inline int32_t day_index(const day_source *self, int day)
{
    const bool is_judged = day >= self->judged.first && day <= self->judged.last;
    return is_judged ? self->indexes[day - self->judged.first] : -1;
}

/* Has these stand in for the source's own: this rank's part of the cells, on each chosen day. */
void source_hold(day_source *self, const void *samples);

/* Collective: tells every rank which files the others have found damaged. */
seaheat_status source_share_damage(day_source *self, seaheat_error *error);

void source_close(day_source *self); /* takes NULL */

/* ---- Reading, once prepared ---- */

typedef struct source_reader source_reader;

/* The resident memory of one reader, for rectangles of up to that shape. */
size_t source_reader_bytes(const day_source *self, const size_t shape[2]);

/* For one thread. NULL when memory runs out. */
source_reader *source_open_reader(day_source *self, const size_t shape[2]);
void source_close_reader(source_reader *reader); /* takes NULL */

/* Writes the rectangle's samples without gaps. An absent day is missing in every cell, unless
 * --fill-gaps fills it. Reading is fastest in date order. */
seaheat_status source_read(source_reader *reader, int day, const rectangle *area, void *samples,
                           seaheat_error *error);

/* Whether two days lie in the same stored blocks, so that one reader should read both. */
bool source_days_share_blocks(const day_source *self, int day, int later_day);

/* What reading would fetch from files. */
uint64_t source_bytes_to_read(const day_source *self, int day, const rectangle *area);

#endif
