/* Writing each day's anomaly and category, as netCDF or, for one series, as CSV. */
#ifndef SEAHEAT_PRODUCT_DAILY_WRITER_H
#define SEAHEAT_PRODUCT_DAILY_WRITER_H

#include "output/csv.h"
#include "product/detection.h"

enum {
    DAILY_ANOMALY,
    DAILY_CATEGORY,
    DAILY_VARIABLES
};

statistic daily_statistic(const detection *job, int which);

/* Starts as {0}. */
typedef struct {
    const detection *job;
    field_file *file;
    csv_file table;
    csv_rows rows;
} daily_writer;

/* About what the output takes. */
uint64_t stored_daily_bytes(const detection *job);

seaheat_status daily_writer_open(daily_writer *self, const detection *job, staging *stage,
                                 seaheat_error *error);

/* Days count from the period's first, and NaN is missing. */

/* To a netCDF file, on any thread. Overwrites both arrays. */
seaheat_status write_daily_cells(const daily_writer *self, int day, const cell_span *cells,
                                 double *anomalies, double *categories, seaheat_error *error);

typedef struct {
    double value;
    double mean;
    double threshold;
    double category;
    double event; /* its number, from 1 */
} daily_row;

/* To a CSV file, in date order. */
seaheat_status write_daily_row(daily_writer *self, int day, const daily_row *row,
                               seaheat_error *error);

seaheat_status daily_writer_finish(daily_writer *self, const seaheat_run_options *run,
                                   seaheat_error *error);
void daily_writer_close(daily_writer *self);

#endif
