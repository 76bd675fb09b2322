/* A product that the leader has row by row, on its way to netCDF, CSV or memory. It has a row for
 * each step and then each cell, or for each cell if it has no steps. */
#ifndef SEAHEAT_OUTPUT_ROW_TABLE_H
#define SEAHEAT_OUTPUT_ROW_TABLE_H

#include "output/sink.h"

enum {
    PART_ROWS = 4096
};

/* At most PART_ROWS consecutive ones. All that it points to lasts until its memory is freed. */
typedef struct {
    size_t first;
    size_t count;
    double *values;     /* for each row, one for each variable */
    const char **texts; /* of the variable that is NC_STRING, if any */
    arena memory;
} table_part;

typedef struct {
    const char *name; /* of the stage, for progress */
    size_t part_count;
    /* On any thread. The part comes with room for its values and texts. */
    seaheat_status (*fill)(const void *context, size_t index, table_part *part,
                           seaheat_error *error);
    const void *context;
} row_source;

/* What one thread takes. */
size_t row_table_bytes(size_t variables);

/* Collective. The sink comes with its contents, and goes to memory where `place` is NULL; only the
 * leader's rows count. `texts` may be NULL, and gets those of a sink in memory. */
seaheat_status write_rows(sink *self, const row_source *rows, staging *place,
                          const seaheat_run_options *run, const char ***texts,
                          seaheat_error *error);

#endif
