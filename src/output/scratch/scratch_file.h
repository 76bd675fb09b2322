/* A working file that any thread writes and reads. */
#ifndef SEAHEAT_OUTPUT_SCRATCH_SCRATCH_FILE_H
#define SEAHEAT_OUTPUT_SCRATCH_SCRATCH_FILE_H

#include "grid/grid.h"
#include "output/staging.h"

/* Starts as {0}. */
typedef struct {
    const char *path; /* NULL unless it is open */
    int descriptor;
} scratch_file;

/* As it is if it `exists`, and otherwise empty. */
seaheat_status scratch_open(scratch_file *file, staging *place, const char *name, bool exists,
                            seaheat_error *error);

/* An empty one that no later run needs: it is never synced, and is gone once it is closed. */
seaheat_status scratch_open_nameless(scratch_file *file, staging *place, const char *name,
                                     seaheat_error *error);
void scratch_close(scratch_file *file);

/* Between writing and reading, if it is open: network file systems report a failed write late. */
seaheat_status scratch_flush(const scratch_file *file, seaheat_error *error);

seaheat_status scratch_write(const scratch_file *file, uint64_t offset, const void *data,
                             size_t bytes, seaheat_error *error);
seaheat_status scratch_read(const scratch_file *file, uint64_t offset, void *data, size_t bytes,
                            seaheat_error *error);

/* For a file of layers, each with one double for every cell of the grid. */
seaheat_status scratch_write_layer(const scratch_file *file, const grid *cells, size_t layer,
                                   const cell_span *span, const double *values,
                                   seaheat_error *error);
seaheat_status scratch_read_layer(const scratch_file *file, const grid *cells, size_t layer,
                                  const cell_span *span, double *values, seaheat_error *error);

#endif
