/* A table whose rows start with a cell and its coordinates, made in parts on all threads. */
#ifndef SEAHEAT_OUTPUT_CELL_TABLE_H
#define SEAHEAT_OUTPUT_CELL_TABLE_H

#include "output/product.h"

/* A coordinate's own name, unless that is "cell". NULL where the grid lacks it. */
const char *coordinate_column(const grid *cells, int which);

/* The index of a cell among a coordinate's values or labels. */
size_t place_of_cell(const grid *cells, int which, size_t cell);

void add_coordinate_fields(csv_rows *rows, const grid *cells, size_t cell);
void add_cell_fields(csv_rows *rows, const grid *cells, size_t cell); /* its number, and those */

/* The most that a row takes, with this many numbers after those fields. */
size_t cell_row_bytes(const grid *cells, size_t numbers);

typedef struct {
    const char *name;  /* of the stage, for progress */
    size_t part_count; /* at least one */
    const product_table *contents;
    bool has_cells; /* as its first columns */
    bool has_steps; /* as its next, and then the variables that have them; or else the others */
    seaheat_status (*add_part)(const void *context, size_t part, int thread, csv_rows *rows,
                               seaheat_error *error);
    const void *context;
    bool has_places; /* the coordinates come after the steps, and without a cell's number */
} table_parts;

void add_table_header(csv_rows *rows, const table_parts *parts);

/* Adds the staged CSV file, with the parts in their order. */
seaheat_status write_table(staging *place, const table_parts *parts, const seaheat_run_options *run,
                           seaheat_error *error);

#endif
