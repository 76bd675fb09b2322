#include "output/cell_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/threads.h"

const char *coordinate_column(const grid *cells, int which)
{
    const char *name = cells->coordinates[which].name;
    return name && strcmp(name, "cell") == 0 ? "input_cell" : name;
}

size_t place_of_cell(const grid *cells, int which, size_t cell)
{
    const size_t columns = cells->shape[COLUMNS];
    return coordinate_index(cells, &cells->coordinates[which], cell / columns, cell % columns);
}

void add_cell_header(csv_rows *rows, const grid *cells)
{
    csv_add_text(rows, "cell");
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        if (cells->coordinates[which].name) {
            csv_add_text(rows, coordinate_column(cells, which));
        }
    }
}

void add_cell_fields(csv_rows *rows, const grid *cells, size_t cell)
{
    csv_add_integer(rows, (int64_t)cell);
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *next = &cells->coordinates[which];
        if (next->labels) {
            csv_add_text(rows, next->labels[place_of_cell(cells, which, cell)]);
        } else if (next->name) {
            csv_add_number(rows, next->values[place_of_cell(cells, which, cell)]);
        }
    }
}

size_t cell_row_bytes(const grid *cells, size_t numbers)
{
    const size_t number_bytes = 17;
    size_t bytes = (1 + COORDINATE_COUNT + numbers) * number_bytes;
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *next = &cells->coordinates[which];
        const size_t count =
            coordinate_length(cells, next, ROWS) * coordinate_length(cells, next, COLUMNS);
        size_t longest = 0;
        for (size_t i = 0; next->labels && i < count; i++) {
            longest = size_max(longest, strlen(next->labels[i]));
        }
        bytes += 2 * longest; /* quotes are doubled */
    }
    return bytes;
}

typedef struct {
    const table_parts *parts;
    csv_file file;
    csv_rows *rows; /* of each thread */
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    size_t turn; /* the part to be appended next */
} table;

/* Parts are begun in their order, and each takes its turn even after a failure, so none waits for
 * ever. */
static seaheat_status write_part(void *context, size_t part, int thread, seaheat_error *error)
{
    table *self = context;
    csv_rows rows = self->rows[thread]; /* neighbours share a cache line */
    seaheat_status status = self->parts->add_part(self->parts->context, part, thread, &rows, error);
    pthread_mutex_lock(&self->lock);
    while (self->turn != part) {
        pthread_cond_wait(&self->turn_ended, &self->lock);
    }
    if (status == SEAHEAT_OK) {
        status = csv_file_append(&self->file, &rows, error);
    }
    self->turn++;
    pthread_cond_broadcast(&self->turn_ended);
    pthread_mutex_unlock(&self->lock);
    self->rows[thread] = rows;
    return status;
}

static seaheat_status fill_table(table *self, staging *place, const seaheat_run_options *run,
                                 seaheat_error *error)
{
    const table_parts *parts = self->parts;
    TRY(csv_file_open(&self->file, place, error));
    parts->add_header(parts->context, &self->rows[0]);
    csv_end_row(&self->rows[0]);
    TRY(csv_file_append(&self->file, &self->rows[0], error));
    TRY(parallel_for(run, parts->name, parts->part_count, write_part, self, error));
    return csv_file_close(&self->file, error);
}

seaheat_status write_table(staging *place, const table_parts *parts, const seaheat_run_options *run,
                           seaheat_error *error)
{
    table self = {.parts = parts,
                  .rows = calloc((size_t)run->threads, sizeof(csv_rows)),
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .turn_ended = PTHREAD_COND_INITIALIZER};
    if (!self.rows) {
        return OUT_OF_MEMORY(error);
    }
    const seaheat_status status = fill_table(&self, place, run, error);
    csv_file_close(&self.file, NULL);
    for (int thread = 0; thread < run->threads; thread++) {
        csv_rows_free(&self.rows[thread]);
    }
    free(self.rows);
    return status;
}
