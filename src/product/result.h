/* Any of seaheat's gridded outputs, as variables with a field for each day or year. */
#ifndef SEAHEAT_PRODUCT_RESULT_H
#define SEAHEAT_PRODUCT_RESULT_H

#include "cf/open_file.h"
#include "grid/selection.h"
#include "product/saved.h"

typedef struct {
    const char *path;
    seaheat_result_kind kind;
    bool is_table; /* a CSV, of which nothing more is known here */
    bool is_cold;  /* of a daily result */
    result_subject subject;
    calendar_kind calendar;
    grid cells;
    date *steps; /* ascending */
    size_t step_count;

    saved_climatology saved; /* for a climatology; otherwise the file */
    file_pool *pool;
    open_file file;
} result;

typedef struct {
    const char *name;
    const char *long_name; /* both may be NULL */
    const char *units;
    bool has_steps;
    size_t saved_index;
    field stored;
} result_variable;

/* Close the result whether or not this succeeds. */
seaheat_status result_open(const char *path, result *self, seaheat_error *error);
void result_close(result *self);

/* NULL names the main one. */
seaheat_status result_find(result *self, const char *name, result_variable *found,
                           seaheat_error *error);

/* Of an annual result: a year is incomplete where that variable is below `least`. */
seaheat_status result_find_coverage(result *self, result_variable *found, double *least,
                                    seaheat_error *error);

/* With NaN where missing. */
seaheat_status result_read(const result *self, const result_variable *source, size_t step,
                           const rectangle *area, double *values, seaheat_error *error);

/* Takes each value of a window, by its row and column there. */
typedef void (*cell_visitor)(void *context, size_t row, size_t column, double value);

/* Reads a window of any size in little memory. */
seaheat_status result_scan(const result *self, const result_variable *source, size_t step,
                           const rectangle *window, cell_visitor visit, void *context,
                           seaheat_error *error);

#endif
