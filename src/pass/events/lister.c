#include "pass/events/lister.h"

#include "product/event_writer.h"

seaheat_status lister_open(lister *self, const event_harvest *all, arena *memory,
                           seaheat_error *error)
{
    const event_pass *pass = all->pass;
    *self = (lister){.all = all};
    if (pass->parts & SEAHEAT_EVENTS) {
        self->listed = arena_pages(memory, piece_capacity(pass->search) * sizeof(event));
        TRY(ALLOCATED(self->listed, error));
    }
    return SEAHEAT_OK;
}

void lister_close(lister *self)
{
    csv_rows_free(&self->text);
}

void begin_listing(lister *self, const band_task *task)
{
    self->task = task;
    self->end = 0;
}

seaheat_status end_listing(lister *self, seaheat_error *error)
{
    detection_results *results = self->all->pass->results;
    const size_t count = self->count;
    self->count = 0;
    return count == 0
               ? SEAHEAT_OK
               : spool_events(&results->events, &self->all->tiles[self->task->team].chain,
                              &results->event_columns, self->listed, count, &self->text, error);
}

/* An earlier run, with other tiles, may have finished some cells of this one. */
static bool was_finished(const band_task *task, const grid *all, size_t number)
{
    const size_t width = all->shape[COLUMNS];
    const rectangle cell = {{number / width, number % width}, {1, 1}};
    const result_set finished = finished_in(task->finished, &cell);
    return has_result(&finished, 0);
}

seaheat_status begin_cell(lister *self, size_t place, size_t events, seaheat_error *error)
{
    const detection *search = self->all->pass->search;
    const band_task *task = self->task;
    const grid *all = search->source->grid;
    self->cell = span_cell(all, &task->cells, place);
    self->is_finished = was_finished(task, all, self->cell);
    if (self->is_finished) {
        return end_listing(self, error);
    }
    self->all->tiles[task->team].count += events;
    if (self->cell >= self->end || self->count >= PIECE_EVENTS) {
        TRY(end_listing(self, error));
        self->end =
            self->cell + (spools_by_cell(search) ? 1 : span_stretch(all, &task->cells, place));
    }
    return SEAHEAT_OK;
}

void list_events(lister *self, const event *events, size_t count)
{
    for (size_t i = 0; self->listed && !self->is_finished && i < count; i++) {
        self->listed[self->count] = events[i];
        self->listed[self->count++].cell = self->cell;
    }
}
