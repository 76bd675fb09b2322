/* Sinks that keep a product in memory: for the caller, or until one cell's CSV file is written. */
#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "output/cell_table.h"
#include "output/sink.h"

enum {
    PART_STEPS = 1024
};

static seaheat_status copy_span(const sink *self, int which, size_t step, const cell_span *cells,
                                const void *values, size_t width, seaheat_error *error)
{
    (void)error;
    const grid *all = &self->contents.cells;
    char *array = self->arrays[which];
    for (size_t done = 0, length; array && done < cells->count; done += length) {
        length = span_stretch(all, cells, done);
        memcpy(array + (step * grid_cells(all) + span_cell(all, cells, done)) * width,
               (const char *)values + done * width, length * width);
    }
    return SEAHEAT_OK;
}

seaheat_status sink_open_arrays(sink *self, seaheat_error *error)
{
    static const sink_calls calls = {.is_typed = true, .write = copy_span};
    return sink_begin(self, &calls, 0, error);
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
    static const sink_calls calls = {.write = copy_span};
    TRY(sink_begin(self, &calls, 0, error));
    return make_arrays(self, error);
}

/* ---- One cell's CSV file ------------------------------------------------------------------- */

static seaheat_status add_rows(const void *context, size_t part, int thread, csv_rows *rows,
                               seaheat_error *error)
{
    (void)thread;
    (void)error;
    const sink *self = context;
    const product_table *contents = &self->contents;
    const size_t end = size_min((part + 1) * PART_STEPS, contents->steps);
    for (size_t step = part * PART_STEPS; step < end; step++) {
        contents->frame->add_step(contents, step, rows);
        for (int i = 0; i < contents->variable_count; i++) {
            const double *values = self->arrays[i];
            add_column_value(rows, contents, i, values[step % variable_steps(contents, i)]);
        }
        csv_end_row(rows);
    }
    return SEAHEAT_OK;
}

/* One cell is the leader's, and soon written. */
static seaheat_status finish_series(sink *self, const seaheat_run_options *run,
                                    seaheat_error *error)
{
    const table_parts parts = {"",
                               divide_up(self->contents.steps, PART_STEPS),
                               &self->contents,
                               .has_steps = true,
                               add_rows,
                               self};
    return is_leader(run)
               ? write_table(self->state, &parts, &(seaheat_run_options){.threads = 1}, error)
               : SEAHEAT_OK;
}

seaheat_status sink_open_series(sink *self, staging *staged, seaheat_error *error)
{
    static const sink_calls calls = {.write = copy_span, .finish = finish_series};
    TRY(sink_begin(self, &calls, 0, error));
    self->state = staged;
    return make_arrays(self, error);
}
