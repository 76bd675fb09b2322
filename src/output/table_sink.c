/* The sink for CSV files of many cells, whose rows can only be written in order. */
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "output/cell_table.h"
#include "output/scratch/scratch_file.h"
#include "output/sink.h"

enum {
    PART_ROWS = 8192
};

typedef struct {
    staging *steps;
    staging *cells;
    scratch_file layers;
} tables;

/* Either of the two files, while it is written. */
typedef struct {
    const product_table *contents;
    const scratch_file *layers;
    bool has_steps;
    double *values; /* for each thread, every layer of a part's cells */
} table;

static size_t part_cells(const product_table *contents)
{
    return size_min(divide_up(PART_ROWS, contents->steps + 2), grid_cells(&contents->cells));
}

static size_t part_values(const product_table *contents)
{
    return layers_before(contents, contents->variable_count) * part_cells(contents);
}

size_t tables_thread_bytes(const product_table *contents)
{
    size_t with_steps = 0;
    for (int i = 0; i < contents->variable_count; i++) {
        with_steps += contents->variables[i].has_steps;
    }
    const size_t text =
        size_max(contents->steps * cell_row_bytes(&contents->cells, 1 + with_steps),
                 cell_row_bytes(&contents->cells, (size_t)contents->variable_count - with_steps));
    return part_values(contents) * sizeof(double) + 2 * part_cells(contents) * text;
}

/* The cell's layers lie `stride` apart. */
static void add_cell(const table *self, size_t cell, const double *values, size_t stride,
                     csv_rows *rows)
{
    const product_table *contents = self->contents;
    bool is_sea = false;
    for (size_t step = 0; step < variable_steps(contents, 0); step++) {
        is_sea |= !isnan(values[step * stride]);
    }
    for (size_t step = 0; is_sea && step < (self->has_steps ? contents->steps : 1); step++) {
        add_cell_fields(rows, &contents->cells, cell);
        if (self->has_steps) {
            contents->frame->add_step(contents, step, rows);
        }
        size_t layer = step;
        for (int i = 0; i < contents->variable_count; i++) {
            if (contents->variables[i].has_steps == self->has_steps) {
                add_column_value(rows, contents, i, values[layer * stride]);
            }
            layer += variable_steps(contents, i);
        }
        csv_end_row(rows);
    }
}

static seaheat_status add_rows(const void *context, size_t part, int thread, csv_rows *rows,
                               seaheat_error *error)
{
    const table *self = context;
    const grid *cells = &self->contents->cells;
    const size_t stride = part_cells(self->contents);
    const size_t count = part_values(self->contents);
    const cell_span span = {whole_grid(cells), part * stride,
                            size_min(stride, grid_cells(cells) - part * stride)};
    double *values = self->values + (size_t)thread * count;
    for (size_t layer = 0; layer * stride < count; layer++) {
        TRY(scratch_read_layer(self->layers, cells, layer, &span, values + layer * stride, error));
    }
    for (size_t i = 0; i < span.count; i++) {
        add_cell(self, span.first + i, values + i, stride, rows);
    }
    return SEAHEAT_OK;
}

static seaheat_status write_file(const sink *self, bool has_steps, seaheat_run_options run,
                                 seaheat_error *error)
{
    const product_table *contents = &self->contents;
    const tables *own = self->state;
    fit_threads_or_one(&run, tables_thread_bytes(contents));
    arena memory = {0};
    const size_t bytes = (size_t)run.threads * part_values(contents) * sizeof(double);
    const table file = {contents, &own->layers, has_steps, arena_pages(&memory, bytes)};
    const table_parts parts = {has_steps ? "writing years" : "writing trends",
                               divide_up(grid_cells(&contents->cells), part_cells(contents)),
                               contents,
                               .has_cells = true,
                               has_steps,
                               add_rows,
                               &file};
    const seaheat_status status =
        file.values ? write_table(has_steps ? own->steps : own->cells, &parts, &run, error)
                    : OUT_OF_MEMORY(error);
    arena_free(&memory);
    return status;
}

static seaheat_status write_layer(const sink *self, int which, size_t step, const cell_span *cells,
                                  const void *values, size_t width, seaheat_error *error)
{
    (void)width;
    const tables *own = self->state;
    return scratch_write_layer(&own->layers, &self->contents.cells,
                               layers_before(&self->contents, which) + step, cells, values, error);
}

static void close_tables(sink *self)
{
    scratch_close(&((tables *)self->state)->layers);
}

static seaheat_status finish_tables(sink *self, const seaheat_run_options *run,
                                    seaheat_error *error)
{
    TRY(scratch_flush(&((tables *)self->state)->layers, error));
    if (!is_leader(run)) {
        close_tables(self);
    }
    TRY(ranks_wait(run, error));
    if (!is_leader(run)) {
        return SEAHEAT_OK;
    }
    TRY(write_file(self, true, *run, error));
    return write_file(self, false, *run, error);
}

seaheat_status sink_open_tables(sink *self, staging *steps, staging *cells, staging *scratch,
                                seaheat_error *error)
{
    static const sink_calls calls = {false, write_layer, finish_tables, .close = close_tables};
    TRY(sink_begin(self, &calls, sizeof(tables), error));
    tables *own = self->state;
    *own = (tables){.steps = steps, .cells = cells};
    return scratch_open(&own->layers, scratch, "annual", scratch->is_reused, error);
}
