/* A result as a table of variables, each with a value for every cell or for every step and cell.
 * Steps are days of the year, years or days. Every sink works from this alone. */
#ifndef SEAHEAT_OUTPUT_PRODUCT_H
#define SEAHEAT_OUTPUT_PRODUCT_H

#include "base/arena.h"
#include "grid/tiling.h"
#include "output/csv.h"
#include "output/netcdf_writer.h"
#include "output/staging.h"

enum {
    MAX_PRODUCT_VARIABLES = 80, /* each product asserts that it stays within this */
    MAX_STEP_COLUMNS = 3
};

typedef enum {
    MEANING_AMOUNT,
    MEANING_DATE, /* in days from the product's first */
    MEANING_CATEGORY,
    MEANING_ALERT,
    MEANING_MEAN, /* these three are of a climatology */
    MEANING_THRESHOLD,
    MEANING_SLOPE
} variable_meaning;

typedef struct {
    const char *name;
    const char *long_name; /* these three may be NULL */
    const char *standard_name;
    const char *units;
    nc_type type; /* in a file; NC_STRING is not written through a sink, but by `record` */
    variable_meaning meaning;
    double percentile; /* of a threshold */
    bool has_steps;
    bool has_gaps; /* where its value is NaN */
} product_variable;

typedef struct product_table product_table;

/* What a file holds around the variables. Members that a product has no use for are NULL. */
typedef struct {
    /* In netCDF: the steps' dimension, which it returns, and their coordinates. */
    int (*define_steps)(const product_table *self, netcdf_writer *netcdf);
    /* After all definitions: the global attributes, and then the values of those coordinates. */
    void (*record)(const product_table *self, netcdf_writer *netcdf);
    const char *step_coordinate; /* one of those that is not named like the dimension */

    /* In CSV: the columns that tell a row's step. */
    const char *step_columns[MAX_STEP_COLUMNS];
    void (*add_step)(const product_table *self, size_t step, csv_rows *rows);

    /* In a folder with a file for each step, whose definitions differ in one double alone. */
    short_text (*step_file)(const product_table *self, size_t step);
    const char *step_variable;
    double (*step_value)(const product_table *self, size_t step);
} product_frame;

struct product_table {
    grid cells;
    size_t steps;
    calendar_kind calendar;
    int first_day;
    int compress;
    size_t tile_columns; /* that the cells are likely to be written in, or 0 for whole rows */
    product_variable variables[MAX_PRODUCT_VARIABLES];
    int variable_count;
    const product_frame *frame;
    const void *context; /* for the frame */

    arena memory;
    bool is_out_of_memory; /* which shows when a sink is opened */
};

void add_variable(product_table *self, product_variable added);

/* A copy that lasts as long as the product. */
const char *keep_text(product_table *self, const char *text);

static inline bool is_whole_type(nc_type type)
{
    return type != NC_FLOAT && type != NC_DOUBLE;
}

static inline size_t variable_steps(const product_table *self, int which)
{
    return self->variables[which].has_steps ? self->steps : 1;
}

static inline size_t product_files(const product_table *self)
{
    return self->frame->step_file ? self->steps : 1;
}

/* Tiles follow the input's blocks, unless a selection has shifted those. */
static inline size_t likely_tile_columns(const storage_shape *input)
{
    const axis_extent *columns = &input->axes[COLUMNS];
    return input->is_blocked && columns->first % columns->block == 0 ? columns->block : 0;
}

/* One that the grid has. */
product_variable coordinate_variable(const grid *cells, int which);

/* A layer is one step of a variable. This counts those of all variables before that one. */
size_t layers_before(const product_table *self, int which);

/* Of all values in netCDF, before compression. */
uint64_t product_bytes(const product_table *self);

/* To a row of a CSV file. */
void add_column_value(csv_rows *rows, const product_table *self, int which, double value);

#endif
