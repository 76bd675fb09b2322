/* A netCDF-4 file of variables on a grid, whose values any thread writes without a lock.
 *
 * netCDF-C lays the file out with contiguous variables, and values go straight to their offsets, in
 * any order. A compressed file is made from that one when it is complete. */
#ifndef SEAHEAT_OUTPUT_FIELD_FILE_H
#define SEAHEAT_OUTPUT_FIELD_FILE_H

#include "grid/grid.h"
#include "output/netcdf_writer.h"
#include "output/staging.h"

typedef struct field_file field_file;

typedef struct {
    const grid *grid;
    int compress;
    bool stays_open; /* otherwise it is opened for each write, to spare descriptors */
    /* Defines the file's dimensions, variables and attributes, calling define_grid and then
     * define_field. It is called again for the compressed file. */
    void (*define)(field_file *file, netcdf_writer *netcdf, const void *context);
    const void *context;
    const char *own_variable; /* for field_file_copy: one double, which each copy has its own of */
} field_layout;

/* `name` is as for staging_add. The layout's pointers must outlive the file. */
seaheat_status field_file_create(staging *stage, const char *name, const field_layout *layout,
                                 field_file **created, seaheat_error *error);

/* The same or, if the stage is reused, opens the file that this has made before. */
seaheat_status field_file_open(staging *stage, const char *name, const field_layout *layout,
                               field_file **opened, seaheat_error *error);

/* As that, many times faster, for a file whose definition differs from the model's only in the
 * value of its own variable. */
seaheat_status field_file_copy(staging *stage, const char *name, const field_file *model,
                               const void *context, double own_value, field_file **created,
                               seaheat_error *error);

/* The grid's dimensions and coordinate variables. */
void define_grid(field_file *file, netcdf_writer *netcdf);

/* The type and the attributes of a coordinate, for a file that holds it in another shape. */
nc_type coordinate_type(const coordinate *source);
void describe_coordinate(netcdf_writer *netcdf, int id, const grid *cells, int which);

/* A variable on `step_dimension` (or -1 for none) and the grid. Returns its netCDF id. Fields are
 * numbered from 0 in the order of these calls. */
int define_field(field_file *file, netcdf_writer *netcdf, const char *name, nc_type type,
                 int step_dimension);

/* `values` has the field's type. Thread-safe. */
seaheat_status field_file_write(const field_file *file, int field, size_t step,
                                const cell_span *cells, const void *values, seaheat_error *error);

/* Closes the file. The leader comes last, once every value is written, and compresses it if it was
 * to be. */
seaheat_status field_file_finish(field_file *file, const seaheat_run_options *run,
                                 seaheat_error *error);

void field_file_destroy(field_file *file); /* takes NULL */

#endif
