#include "output/cell_table.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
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

static void add_coordinate_names(csv_rows *rows, const grid *cells)
{
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        if (cells->coordinates[which].name) {
            csv_add_text(rows, coordinate_column(cells, which));
        }
    }
}

void add_table_header(csv_rows *rows, const table_parts *parts)
{
    const product_table *contents = parts->contents;
    if (parts->has_cells) {
        csv_add_text(rows, "cell");
        add_coordinate_names(rows, &contents->cells);
    }
    for (int i = 0; parts->has_steps && i < MAX_STEP_COLUMNS && contents->frame->step_columns[i];
         i++) {
        csv_add_text(rows, contents->frame->step_columns[i]);
    }
    if (parts->has_places) {
        add_coordinate_names(rows, &contents->cells);
    }
    for (int i = 0; i < contents->variable_count; i++) {
        if (contents->variables[i].has_steps == parts->has_steps || !parts->has_cells) {
            csv_add_text(rows, contents->variables[i].name);
        }
    }
    csv_end_row(rows);
}

void add_coordinate_fields(csv_rows *rows, const grid *cells, size_t cell)
{
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *next = &cells->coordinates[which];
        if (next->labels) {
            csv_add_text(rows, next->labels[place_of_cell(cells, which, cell)]);
        } else if (next->name) {
            csv_add_number(rows, next->values[place_of_cell(cells, which, cell)]);
        }
    }
}

void add_cell_fields(csv_rows *rows, const grid *cells, size_t cell)
{
    csv_add_integer(rows, (int64_t)cell);
    add_coordinate_fields(rows, cells, cell);
}

size_t cell_row_bytes(const grid *cells, size_t numbers)
{
    const size_t number_bytes = 17;
    size_t bytes = (1 + COORDINATE_COUNT + numbers) * number_bytes;
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *next = &cells->coordinates[which];
        size_t longest = 0;
        for (size_t i = 0; next->labels && i < coordinate_size(cells, next); i++) {
            longest = size_max(longest, strlen(next->labels[i]));
        }
        bytes += 2 * longest; /* quotes are doubled */
    }
    return bytes;
}

typedef struct {
    const table_parts *parts;
    const char *shown_path;
    int descriptor;
    csv_rows *rows; /* of each thread */
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    size_t turn; /* the part that takes its place next */
    uint64_t bytes;
} table;

/* Parts are begun in their order, and each takes its turn even after a failure, so none waits for
 * ever. */
static seaheat_status write_part(void *context, size_t part, int thread, seaheat_error *error)
{
    table *self = context;
    csv_rows rows = self->rows[thread]; /* neighbours share a cache line */
    rows.length = 0;
    if (part == 0) {
        add_table_header(&rows, self->parts);
    }
    const seaheat_status status =
        self->parts->add_part(self->parts->context, part, thread, &rows, error);
    self->rows[thread] = rows;
    pthread_mutex_lock(&self->lock);
    while (self->turn != part) {
        pthread_cond_wait(&self->turn_ended, &self->lock);
    }
    const uint64_t offset = self->bytes;
    self->bytes += rows.length;
    self->turn++;
    pthread_cond_broadcast(&self->turn_ended);
    pthread_mutex_unlock(&self->lock);
    TRY(status);
    TRY(ALLOCATED(!rows.is_out_of_memory, error));
    return judge_write(self->shown_path,
                       write_all(self->descriptor, rows.bytes, rows.length, offset), error);
}

seaheat_status write_table(staging *place, const table_parts *parts, const seaheat_run_options *run,
                           seaheat_error *error)
{
    table self = {parts, place->given, .lock = PTHREAD_MUTEX_INITIALIZER,
                  .turn_ended = PTHREAD_COND_INITIALIZER};
    const char *path = staging_add(place, NULL);
    TRY(ALLOCATED(path, error));
    TRY(ALLOCATE(&place->memory, self.rows, (size_t)run->threads, error));
    self.descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (self.descriptor < 0) {
        return cannot_write(place->given, errno, error);
    }
    const seaheat_status status =
        parallel_for(run, parts->name, parts->part_count, write_part, &self, error);
    const int cause = close_written(self.descriptor, 0);
    for (int thread = 0; thread < run->threads; thread++) {
        csv_rows_free(&self.rows[thread]);
    }
    return status == SEAHEAT_OK ? judge_write(place->given, cause, error) : status;
}
