/* What a field file holds, for the two files that implement it. */
#ifndef SEAHEAT_OUTPUT_FIELD_STATE_H
#define SEAHEAT_OUTPUT_FIELD_STATE_H

#include "output/field_file.h"

enum {
    MAX_FIELDS = 48
};

typedef struct {
    char name[NC_MAX_NAME + 1];
    int id;
    size_t value_bytes;
    bool has_steps;
    size_t steps;
    uint64_t offset; /* in the plain file */
} field_place;

struct field_file {
    field_layout layout;
    const char *shown_path;
    const char *plain_path;
    const char *compressed_path; /* NULL where the plain file is the output */
    uint64_t plain_bytes;
    uint64_t own_offset; /* of the layout's own variable */
    int descriptor;      /* of the plain file, or -1 */

    bool is_defining_chunks;
    int dimensions[2];
    int coordinate_ids[COORDINATE_COUNT];
    field_place fields[MAX_FIELDS];
    int field_count;
};

/* In field_file.c: creates the plain file or the compressed one, with all but its fields' values.
 */
seaheat_status define_file(field_file *file, bool is_compressed, seaheat_error *error);

/* In field_file.c: the axes that the field has, of a step, a row and a column. Returns the rank. */
int field_axes(const field_file *file, const field_place *field, const size_t all[3], size_t *kept);

/* In field_compression.c. */
void chunk_shape(const grid *cells, size_t shape[3]);
seaheat_status compress_fields(field_file *file, const seaheat_run_options *run,
                               seaheat_error *error);

#endif
