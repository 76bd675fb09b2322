/* Writing each cell's object on each day. The patches are found again, and have the same numbers.
 */
#include "base/numbers.h"
#include "pass/space/tracker.h"

enum {
    WRITTEN_CELLS = 32768 /* about so many at once, in whole rows */
};

typedef struct {
    const tracker *owner;
    const sink *place;
} labelling;

static void fill_cells(double *row, size_t first, size_t end, double value)
{
    for (size_t i = first; i < end; i++) {
        row[i] = value;
    }
}

/* `run` is the first of the day's that lies in the row or after it. Returns that for the next. */
static const cell_run *label_row(const patched_day *today, const patch_ties *ties, size_t row,
                                 const cell_run *run, double *values)
{
    for (; run < today->runs + today->run_count && run->row == row; run++) {
        fill_cells(values, run->column, run->column + run->length, 0);
    }
    const day_patches *found = &today->patches;
    for (size_t i = found->row_starts[row]; i < found->row_starts[row + 1]; i++) {
        const patch_run *own = &found->runs[i];
        fill_cells(values, own->first, own->end, own->patch < 0 ? 0 : ties[own->patch].object + 1);
    }
    return run;
}

static seaheat_status write_day(void *context, const patched_day *today, seaheat_error *error)
{
    const labelling *self = context;
    const size_t *shape = self->owner->rules.shape;
    const size_t most_rows = size_min(divide_up(WRITTEN_CELLS, shape[COLUMNS]), shape[ROWS]);
    patch_ties *ties;
    double *values;
    TRY(load_ties(self->owner, (size_t)today->day, today->memory, &ties, error));
    TRY(ALLOCATE(today->memory, values, most_rows * shape[COLUMNS], error));
    const cell_run *run = today->runs;
    for (size_t first = 0; first < shape[ROWS]; first += most_rows) {
        const size_t rows = size_min(most_rows, shape[ROWS] - first);
        const cell_span cells = {whole_grid(&self->place->contents.cells), first * shape[COLUMNS],
                                 rows * shape[COLUMNS]};
        fill_cells(values, 0, cells.count, NAN);
        for (size_t i = 0; i < rows; i++) {
            run = label_row(today, ties, first + i, run, values + i * shape[COLUMNS]);
        }
        TRY(sink_write(self->place, 0, (size_t)today->day, &cells, values, values, error));
    }
    return SEAHEAT_OK;
}

seaheat_status write_labels(const tracker *self, const sink *place, seaheat_error *error)
{
    return for_each_day(self, "writing labels", false, write_day, &(labelling){self, place}, error);
}
