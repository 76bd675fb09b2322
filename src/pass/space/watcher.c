#include "pass/space/watcher.h"

#include <stdlib.h>

#include "backend/cpu/searcher.h"
#include "base/numbers.h"
#include "kernel/events/latest.h"

size_t watcher_bytes(const event_pass *pass, size_t band_cells)
{
    return (pass->parts & SEAHEAT_LATEST ? LATEST_VARIABLES * band_cells * sizeof(double) : 0) +
           (pass->parts & SPACE_PARTS ? SIGHTED_DAYS * sizeof(strip_day) : 0) +
           (pass->parts & SEAHEAT_COVERAGE ? sizeof(strip_layout) : 0) +
           (pass->parts & TRACKING_PARTS ? run_storing_bytes(detection_days(pass->search)) : 0);
}

seaheat_status watcher_open(watcher *self, const event_pass *pass, int thread, arena *memory,
                            seaheat_error *error)
{
    *self = (watcher){pass, .thread = thread};
    TRY(pass->parts & SPACE_PARTS ? ALLOCATE(memory, self->shown, SIGHTED_DAYS, error)
                                  : SEAHEAT_OK);
    if (pass->parts & SEAHEAT_LATEST) {
        TRY(ALLOCATE(memory, self->latest, LATEST_VARIABLES * pass->plan.shape.band_cells, error));
    }
    return pass->parts & SEAHEAT_COVERAGE ? ALLOCATE(memory, self->layout, 1, error) : SEAHEAT_OK;
}

void watcher_close(watcher *self)
{
    free(self->runs.items);
}

void watcher_turn_to(watcher *self, const band_task *task, const size_t *places, size_t count)
{
    const detection *search = self->pass->search;
    const size_t layer = layer_cells(search->source->grid);
    self->cell_count = count;
    self->totals = task->totals;
    self->without_area = 0;
    for (size_t i = 0; i < count; i++) {
        self->cells[i] = span_cell(search->source->grid, &task->cells, places[i]);
        self->without_area |= (cell_set)(search->areas[self->cells[i] % layer] == 0) << i;
    }
    if (self->layout && count > 0) {
        lay_out_strip(search, self->cells, count, self->layout);
    }
}

static seaheat_status take_sighting(watcher *self, const sighting *seen, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    for (int i = 0; self->without_area && i < seen->days.end - seen->days.first; i++) {
        self->totals->omits_sea |= (seen->shown[i].at_least[0] & self->without_area) != 0;
    }
    if (pass->parts & SEAHEAT_COVERAGE) {
        TRY(add_cover(&pass->results->cover, pass->isa, seen, self->layout, error));
    }
    if (pass->parts & TRACKING_PARTS) {
        TRY(add_runs(&self->runs, pass->search, seen, pass->parts & SEAHEAT_LABELS, error));
    }
    return self->runs.count >= PIECE_RUNS ? end_watching(self, error) : SEAHEAT_OK;
}

/* As far as the end of its block. */
static day_span sighted_days(const event_pass *pass, int first_day, size_t most)
{
    const int first = first_day + pass->search->searched.first - pass->search->first_day;
    return (day_span){first,
                      first + (int)size_min(most, (size_t)(SIGHTED_DAYS - first % SIGHTED_DAYS))};
}

seaheat_status watch_days(watcher *self, int first_day, size_t count, const strip_day *shown,
                          seaheat_error *error)
{
    for (size_t done = 0; done < count;) {
        const sighting seen = {self->cells, self->cell_count,
                               sighted_days(self->pass, first_day + (int)done, count - done),
                               shown + done};
        TRY(take_sighting(self, &seen, error));
        done += (size_t)(seen.days.end - seen.days.first);
    }
    return SEAHEAT_OK;
}

static seaheat_status watch_period(watcher *self, const band *strip, seaheat_error *error)
{
    for (int day = strip->period.first; day < strip->period.end;) {
        const day_span days = sighted_days(self->pass, day, (size_t)(strip->period.end - day));
        const int count = days.end - days.first;
        self->pass->isa->search->describe(strip, (day_span){day, day + count}, self->shown);
        TRY(watch_days(self, day, (size_t)count, self->shown, error));
        day += count;
    }
    return SEAHEAT_OK;
}

seaheat_status watch_strip(watcher *self, const band_task *task, const size_t *places, size_t strip,
                           const band *view, seaheat_error *error)
{
    const size_t first = strip * STRIP_CELLS;
    for (size_t cell = 0; self->latest && cell < view->cells; cell++) {
        describe_latest(view, cell, self->latest + first + cell, self->pass->plan.shape.band_cells);
    }
    if (!self->shown) {
        return SEAHEAT_OK;
    }
    watcher_turn_to(self, task, places + first, view->cells);
    return watch_period(self, view, error);
}

seaheat_status write_latest(const watcher *self, const sea_rows *rows, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    for (int i = 0; self->latest && i < LATEST_VARIABLES; i++) {
        TRY(write_sea_row(rows, pass->results->latest, i, 0,
                          self->latest + (size_t)i * pass->plan.shape.band_cells, NAN, error));
    }
    return SEAHEAT_OK;
}

seaheat_status end_watching(watcher *self, seaheat_error *error)
{
    return self->runs.count > 0
               ? store_runs(&self->pass->results->runs, self->thread, &self->runs, error)
               : SEAHEAT_OK;
}
