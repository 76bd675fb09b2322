/* Writing one day: a copy of the blank file, and then the day's values. Copying takes no lock, and
 * a fraction of the time that netCDF-C needs to create a file. */
#ifndef SEAHEAT_JOBS_SYNTH_DAY_FILE_H
#define SEAHEAT_JOBS_SYNTH_DAY_FILE_H

#include "base/arena.h"
#include "jobs/synth/ocean.h"
#include "jobs/synth/product.h"

/* The bytes of a blank file, less those of a contiguous field, which belong after the head. */
typedef struct {
    const product_grid *grid;
    char *bytes;
    size_t head_bytes;
    size_t tail_bytes;
} blank_file;

seaheat_status blank_file_load(const product_grid *grid, const char *path, arena *memory,
                               blank_file *blank, seaheat_error *error);

/* About the memory that writing a day takes. */
size_t day_writer_bytes(const product_grid *grid);

/* `shown_path` names the file in messages. */
seaheat_status write_day(const blank_file *blank, ocean_day *today, const char *path,
                         const char *shown_path, seaheat_error *error);

#endif
