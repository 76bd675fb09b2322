/* Writing annual statistics and their trends, as netCDF or as two CSV files. */
#ifndef SEAHEAT_PRODUCT_ANNUAL_WRITER_H
#define SEAHEAT_PRODUCT_ANNUAL_WRITER_H

#include "output/scratch_file.h"
#include "product/detection.h"

const statistic *annual_statistic(int which);
bool has_trend(int which);
short_text trend_name(int which, int layer);
short_text trend_long_name(int which, int layer);

/* Starts as {0}. */
typedef struct {
    const detection *job;
    field_file *file;
    scratch_file layers; /* for CSV, whose rows can only be written in order */
} annual_writer;

/* About what the output takes, what it needs in the scratch folder, and one thread's memory. */
uint64_t stored_annual_bytes(const detection *job);
uint64_t annual_scratch_bytes(const detection *job);
size_t annual_writer_bytes(const detection *job);

seaheat_status annual_writer_open(annual_writer *self, const detection *job, staging *stage,
                                  staging *scratch, seaheat_error *error);

/* Thread-safe. Overwrites the values, in which NaN is missing. */
seaheat_status write_annual(const annual_writer *self, annual_variable which, int layer,
                            const cell_span *cells, double *values, seaheat_error *error);

/* `trends` is for CSV alone. */
seaheat_status annual_writer_finish(annual_writer *self, staging *stage, staging *trends,
                                    const seaheat_run_options *run, seaheat_error *error);
void annual_writer_close(annual_writer *self);

#endif
