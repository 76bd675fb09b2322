/* Any of seaheat's gridded outputs, read back as its table of variables. */
#ifndef SEAHEAT_PRODUCT_SAVED_H
#define SEAHEAT_PRODUCT_SAVED_H

#include "base/calendar.h"
#include "cf/field.h"
#include "output/product.h"
#include "product/baselines.h"
#include "product/subject.h"

enum {
    MAX_CURVE_VARIABLES = SEAHEAT_MAX_PERCENTILES + 3
};

typedef struct {
    const char *path; /* the caller's */
    seaheat_result_kind kind;
    seaheat_layout layout;
    bool is_table;          /* a CSV, of which nothing more is known here */
    calendar_kind calendar; /* the mcc2026 layout records none, and counts as standard */
    result_subject subject;
    grid cells;  /* of one layer */
    grid stack;  /* its members and levels, where it has several */
    date *steps; /* ascending; a climatology's lie in one leap year */
    size_t step_count;

    /* A climatology has the mean, the thresholds (the main one first), and the samples and the
     * slope where there are any. Others are in the order of their names. */
    product_variable *variables;
    size_t variable_count;
    size_t sea_variable; /* which has a value in every sea cell */
    const char *units;   /* of a climatology; NULL where none are recorded */

    /* Of detection. */
    bool is_cold;
    bool is_coral;
    bool is_coverage;
    const double *object_tracks; /* of labels; otherwise NULL */
    size_t object_count;
    double ice_margin;
    double fixed_threshold; /* NaN where there is none, as with the next */
    double criterion;       /* of --above or --below */
    bool has_yearly_curves;
    double min_coverage;
    short_text season;   /* as MM-DD:MM-DD, or empty */
    bool has_lost_years; /* since it was written; its trends and means are still of all */

    arena memory;
    file_pool *files;
    field *fields; /* of each variable, for each file */
} saved_result;

/* Close the result whether or not these succeed. The second takes a climatology alone: a cf file,
 * an mcc2026 folder or one file of such a folder. */
seaheat_status saved_open(const char *path, saved_result *saved, seaheat_error *error);
seaheat_status saved_open_curves(const char *path, saved_result *saved, seaheat_error *error);

/* The same for the maximum monthly mean of any netCDF file, as one variable of one step. */
seaheat_status saved_open_maxima(const char *path, saved_result *saved, seaheat_error *error);
void saved_close(saved_result *saved);

/* Of a climatology. Both give the index of what matches, or -1. */
int saved_find_day(const saved_result *saved, seaheat_month_day when);
int saved_find_variable(const saved_result *saved, variable_meaning meaning, double percentile);

curve_traits saved_traits(const saved_result *saved);

/* The index of the variable of that name or, for NULL, of the main one. */
seaheat_status saved_choose(const saved_result *saved, const char *name, size_t *which,
                            seaheat_error *error);

/* Of an annual result: a year is incomplete where that variable is below `least`. */
seaheat_status saved_choose_coverage(const saved_result *saved, size_t *which, double *least,
                                     seaheat_error *error);

/* How a variable is stored at a step, for sizing readers. Both are indexes. */
const field *saved_field(const saved_result *saved, size_t which, size_t step);

size_t saved_file_count(const saved_result *saved);
input_file *saved_file(const saved_result *saved, size_t index);

/* The global attributes of its first file. */
seaheat_status saved_attributes(const saved_result *saved, arena *memory, variable *globals,
                                seaheat_error *error);

/* Room for the blocks that lie across some rows, so that the next rows find them decoded. */
size_t saved_cache_bytes(const field *stored, bool is_transposed);

/* Reads a rectangle of a variable in one layer, with NaN where missing. On any thread, each with
 * its own reader. */
seaheat_status saved_read(const saved_result *saved, array_reader *reader, size_t which,
                          size_t step, size_t layer, const rectangle *area, double *values,
                          seaheat_error *error);

/* Takes each value of a window, by its row and column there. */
typedef void (*cell_visitor)(void *context, size_t row, size_t column, double value);

/* Reads a window of any size in little memory. */
seaheat_status saved_scan(const saved_result *saved, size_t which, size_t step, size_t layer,
                          const rectangle *window, cell_visitor visit, void *context,
                          seaheat_error *error);

#endif
