/* What a field file holds, for the files that implement it. */
#ifndef SEAHEAT_OUTPUT_NETCDF_FIELD_STATE_H
#define SEAHEAT_OUTPUT_NETCDF_FIELD_STATE_H

#include "output/netcdf/field_file.h"

/* A variable of the product, as the file holds it. */
typedef struct {
    const char *name;
    size_t value_bytes;
    bool has_steps;
    size_t steps;    /* 0 for text and for an empty variable, which cannot be written in place */
    uint64_t offset; /* in the plain file */
} field_place;

struct field_file {
    const product_table *contents;
    size_t step;     /* where each has a file */
    bool stays_open; /* otherwise it is opened for each write, to spare descriptors */
    const char *shown_path;
    const char *plain_path;
    const char *compressed_path; /* NULL where the plain file is the output */
    uint64_t plain_bytes;
    uint64_t step_offset; /* of the frame's step variable */
    int descriptor;       /* of the plain file, or -1 */
    field_place fields[MAX_PRODUCT_VARIABLES];
};

/* In field_definition.c: creates the plain file or the compressed one, with all but its fields'
 * values. */
seaheat_status define_file(const field_file *file, bool is_compressed, seaheat_error *error);

/* There too: the axes that the field has, of a step, a row and a column. Returns the rank. */
int field_axes(const field_file *file, const field_place *field, const size_t all[3], size_t *kept);

/* In field_compression.c. */
void chunk_shape(const grid *cells, size_t shape[3]);
seaheat_status compress_fields(const field_file *file, const seaheat_run_options *run,
                               seaheat_error *error);

#endif
