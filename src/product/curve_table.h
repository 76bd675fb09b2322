/* The climatology of one cell, as CSV. */
#ifndef SEAHEAT_PRODUCT_CURVE_TABLE_H
#define SEAHEAT_PRODUCT_CURVE_TABLE_H

#include "product/curve_writer.h"

typedef struct {
    staging *stage;
    const curve_contents *contents;
    double curves[1 + SEAHEAT_MAX_PERCENTILES][MAX_SLOTS]; /* the mean, then the thresholds */
    int32_t samples[MAX_SLOTS];
} curve_table;

/* Fails if the output is a CSV, and has options that only netCDF can follow. */
seaheat_status check_table_options(const seaheat_output_options *output, seaheat_error *error);

/* To be filled, written and freed. NULL when memory runs out. */
curve_table *curve_table_create(staging *stage, const curve_contents *contents);

seaheat_status curve_table_write(const curve_table *table, seaheat_error *error);

#endif
