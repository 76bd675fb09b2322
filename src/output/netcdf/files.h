/* The netCDF-4 files of a product, for the sources that implement its sink.
 *
 * netCDF-C lays a file out with contiguous variables, and values go straight to their offsets, on
 * any thread and in any order. A compressed file is made from that one when it is complete. */
#ifndef SEAHEAT_OUTPUT_NETCDF_FILES_H
#define SEAHEAT_OUTPUT_NETCDF_FILES_H

#include "output/sink.h"

typedef struct {
    const char *plain_path;
    const char *compressed_path; /* NULL where the plain file is the output */
    bool is_open;                /* otherwise it is opened for each write, to spare descriptors */
    int descriptor;
} field_file;

typedef struct {
    const product_table *contents;
    const char *shown_path;
    uint64_t bytes;                              /* these two are of every plain file */
    uint64_t offsets[MAX_PRODUCT_VARIABLES + 1]; /* the last is of the frame's step variable */
    field_file files[];
} file_set;

/* Of a variable in one file. 0 for text and for an empty one, which cannot be written in place. */
static inline size_t stored_steps(const product_table *contents, int which)
{
    const bool has_place =
        contents->variables[which].type != NC_STRING && grid_cells(&contents->cells) > 0;
    return !has_place ? 0 : contents->frame->step_file ? 1 : variable_steps(contents, which);
}

/* In definition.c: creates a plain file or a compressed one, with all but its fields' values. */
seaheat_status define_file(const file_set *set, size_t index, bool is_compressed,
                           seaheat_error *error);

/* There too: the axes that the variable has, of a step, a row and a column. Returns the rank. */
int field_axes(const product_table *contents, int which, const size_t all[3], size_t *kept);

/* In compression.c. */
void chunk_shape(const grid *cells, size_t shape[3]);
seaheat_status compress_file(const file_set *set, size_t index, const seaheat_run_options *run,
                             seaheat_error *error);

#endif
