/* Sinks that keep a product in memory: for the caller, or until one cell's CSV file is written. */
#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "output/sink.h"

static void copy_span(const sink *self, int which, size_t step, const cell_span *cells,
                      const char *values, size_t width)
{
    const grid *all = &self->contents.cells;
    char *layer = (char *)self->arrays[which] + step * grid_cells(all) * width;
    for (size_t done = 0, length; done < cells->count; done += length) {
        length = span_stretch(all, cells, done);
        memcpy(layer + span_cell(all, cells, done) * width, values + done * width, length * width);
    }
}

static seaheat_status write_typed(const sink *self, int which, size_t step, const cell_span *cells,
                                  const double *values, void *spare, seaheat_error *error)
{
    (void)error;
    const product_variable *kind = &self->contents.variables[which];
    if (self->arrays[which]) {
        copy_span(self, which, step, cells, stored_values(kind, values, cells->count, spare),
                  (size_t)nctypelen(kind->type));
    }
    return SEAHEAT_OK;
}

seaheat_status sink_open_arrays(sink *self, seaheat_error *error)
{
    static const sink_calls calls = {.write = write_typed};
    return sink_begin(self, &calls, 0, error);
}

static seaheat_status write_doubles(const sink *self, int which, size_t step,
                                    const cell_span *cells, const double *values, void *spare,
                                    seaheat_error *error)
{
    (void)spare;
    (void)error;
    copy_span(self, which, step, cells, (const char *)values, sizeof *values);
    return SEAHEAT_OK;
}

static seaheat_status make_arrays(sink *self, seaheat_error *error)
{
    product_table *contents = &self->contents;
    for (int i = 0; i < contents->variable_count; i++) {
        const size_t count = variable_steps(contents, i) * grid_cells(&contents->cells);
        self->arrays[i] = arena_pages(&contents->memory, size_max(count, 1) * sizeof(double));
        if (!self->arrays[i]) {
            return FAIL(error, SEAHEAT_ERROR_MEMORY, "cannot allocate %s for the result's \"%s\"",
                        size_text(count * sizeof(double)).text, contents->variables[i].name);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status sink_open_memory(sink *self, seaheat_error *error)
{
    static const sink_calls calls = {.write = write_doubles};
    TRY(sink_begin(self, &calls, 0, error));
    return make_arrays(self, error);
}

/* ---- One cell's CSV file ------------------------------------------------------------------- */

typedef struct {
    staging *stage;
    csv_file file;
    csv_rows rows;
} series;

static seaheat_status finish_series(sink *self, const seaheat_run_options *run,
                                    seaheat_error *error)
{
    const product_table *contents = &self->contents;
    series *own = self->state;
    if (!is_leader(run)) {
        return SEAHEAT_OK; /* one cell is the leader's */
    }
    TRY(csv_file_open(&own->file, own->stage, error));
    add_column_names(&own->rows, contents, true);
    csv_end_row(&own->rows);
    for (size_t step = 0; step < contents->steps; step++) {
        contents->frame->add_step(contents, step, &own->rows);
        for (int i = 0; i < contents->variable_count; i++) {
            add_column_value(&own->rows, contents, i, ((const double *)self->arrays[i])[step]);
        }
        csv_end_row(&own->rows);
        TRY(csv_file_append(&own->file, &own->rows, error));
    }
    return csv_file_close(&own->file, error);
}

static void close_series(sink *self)
{
    series *own = self->state;
    csv_file_close(&own->file, NULL);
    csv_rows_free(&own->rows);
}

seaheat_status sink_open_series(sink *self, staging *stage, seaheat_error *error)
{
    static const sink_calls calls = {write_doubles, finish_series, close_series};
    TRY(sink_begin(self, &calls, sizeof(series), error));
    ((series *)self->state)->stage = stage;
    return make_arrays(self, error);
}
