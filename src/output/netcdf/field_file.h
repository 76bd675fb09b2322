/* A netCDF-4 file of a product, whose values any thread writes without a lock.
 *
 * netCDF-C lays the file out with contiguous variables, and values go straight to their offsets, in
 * any order. A compressed file is made from that one when it is complete. */
#ifndef SEAHEAT_OUTPUT_NETCDF_FIELD_FILE_H
#define SEAHEAT_OUTPUT_NETCDF_FIELD_FILE_H

#include "output/product.h"

typedef struct field_file field_file;

/* The product's first file. The product must outlive it. */
seaheat_status field_file_create(staging *stage, const product_table *contents,
                                 field_file **created, seaheat_error *error);

/* The same or, if the stage is reused, opens the file that this has made before. */
seaheat_status field_file_open(staging *stage, const product_table *contents, field_file **opened,
                               seaheat_error *error);

/* As that, many times faster, for the file of a later step. */
seaheat_status field_file_copy(staging *stage, const field_file *model, size_t step,
                               field_file **created, seaheat_error *error);

/* `values` has the variable's type. Thread-safe. */
seaheat_status field_file_write(const field_file *file, int which, size_t step,
                                const cell_span *cells, const void *values, seaheat_error *error);

/* Closes the file. The leader comes last, once every value is written, and compresses it if it was
 * to be. */
seaheat_status field_file_finish(field_file *file, const seaheat_run_options *run,
                                 seaheat_error *error);

void field_file_destroy(field_file *file); /* takes NULL */

#endif
