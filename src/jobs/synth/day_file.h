/* Writing one day: a copy of the blank file, and then the day's values. Copying takes no lock, and
 * a fraction of the time that netCDF-C needs to create a file. */
#ifndef SEAHEAT_JOBS_SYNTH_DAY_FILE_H
#define SEAHEAT_JOBS_SYNTH_DAY_FILE_H

#include "base/arena.h"
#include "jobs/synth/ocean.h"
#include "jobs/synth/product.h"
#include "output/netcdf/chunk_writer.h"

/* The bytes of a blank file, less those of a contiguous field, which belong after the head. */
typedef struct {
    char *bytes;
    size_t head_bytes;
    size_t tail_bytes;
} blank_file;

seaheat_status blank_file_load(const product_grid *grid, const char *path, arena *memory,
                               blank_file *blank, seaheat_error *error);

/* One thread's buffers. */
typedef struct {
    const product_grid *grid;
    const blank_file *blank;
    const char *path; /* where it writes */
    double *heat;
    char *blocks[MAX_FIELDS];
    chunk_packer *packer;
} day_writer;

/* About the memory that a writer takes. */
size_t day_writer_bytes(const product_grid *grid);

/* Gives buffers to a writer that has its grid. Release it whether or not that succeeds. */
seaheat_status day_writer_allocate(day_writer *writer, arena *memory, seaheat_error *error);
void day_writer_release(day_writer *writer);

/* `shown_path` names the file in messages. */
seaheat_status write_day(const day_writer *writer, ocean_day *today, const char *shown_path,
                         seaheat_error *error);

#endif
