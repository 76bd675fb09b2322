/* Reading a saved climatology, in either layout. */
#ifndef SEAHEAT_PRODUCT_SAVED_H
#define SEAHEAT_PRODUCT_SAVED_H

#include "base/calendar.h"
#include "cf/field.h"
#include "product/subject.h"

typedef enum {
    SAVED_MEAN,
    SAVED_THRESHOLD,
    SAVED_SAMPLES
} saved_kind;

typedef struct {
    const char *name;
    saved_kind kind;
    double percentile; /* of a threshold; otherwise 0 */
} saved_variable;

enum {
    MAX_SAVED_VARIABLES = SEAHEAT_MAX_PERCENTILES + 2
};

typedef struct {
    const char *path; /* the caller's */
    seaheat_layout layout;
    calendar_kind calendar; /* the mcc2026 layout records none, and counts as standard */
    const char *units;      /* NULL where none are recorded */
    result_subject subject;
    grid cells;
    /* The mean, the thresholds (the main one first), and the samples where there are any. */
    saved_variable variables[MAX_SAVED_VARIABLES];
    size_t variable_count;
    seaheat_month_day days[MAX_SLOTS]; /* the slots that it holds, ascending */
    size_t day_count;

    arena memory;
    file_pool *files;
    field *fields; /* of each variable, for each file */
} saved_climatology;

/* `path` is a cf file, an mcc2026 folder or one file of such a folder. Close the climatology
 * whether or not this succeeds. */
seaheat_status saved_open(const char *path, saved_climatology *saved, seaheat_error *error);
void saved_close(saved_climatology *saved);

/* Both give the index of what matches, or -1. */
int saved_find_day(const saved_climatology *saved, seaheat_month_day when);
int saved_find_variable(const saved_climatology *saved, saved_kind kind, double percentile);

/* How a variable is stored on a day, for sizing readers. Both are indexes. */
const field *saved_field(const saved_climatology *saved, size_t which, size_t day);

size_t saved_file_count(const saved_climatology *saved);
input_file *saved_file(const saved_climatology *saved, size_t index);

/* Room for the blocks that lie across some rows, so that the next rows find them decoded. */
size_t saved_cache_bytes(const field *stored, bool is_transposed);

/* Reads a rectangle of a variable, with NaN where missing. On any thread, each with its own reader.
 */
seaheat_status saved_read(const saved_climatology *saved, array_reader *reader, size_t which,
                          size_t day, const rectangle *area, double *values, seaheat_error *error);

#endif
