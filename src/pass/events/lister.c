#include "pass/events/lister.h"

#include <stdlib.h>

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

static int by_start(const void *left, const void *right)
{
    return ((const event *)left)->start - ((const event *)right)->start;
}

/* Until they are ranked, `rank` is -1 for cold spells and otherwise 1. */
static int by_strength(const void *left, const void *right)
{
    const event *a = left;
    const event *b = right;
    const double lead =
        a->rank * (a->intensities[ANOMALY].cumulative - b->intensities[ANOMALY].cumulative);
    return lead > 0 ? -1 : lead < 0 ? 1 : by_start(left, right);
}

/* Ranks the events of the last cell, which are those of the whole record, and keeps the period's.
 */
static void rank_cell(lister *self)
{
    const detection *search = self->all->pass->search;
    event *events = self->listed + self->count - self->unranked;
    const size_t count = self->unranked;
    for (size_t i = 0; i < count; i++) {
        events[i].rank = seeks_cold(search) ? -1 : 1;
    }
    qsort(events, count, sizeof *events, by_strength);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        events[i].rank = (int32_t)i + 1;
        if (events[i].end >= 0 && events[i].start < (int)detection_days(search)) {
            events[kept++] = events[i];
        }
    }
    qsort(events, kept, sizeof *events, by_start);
    self->count -= count - kept;
    self->all->tiles[self->task->team].count -= count - kept;
    self->unranked = 0;
}

seaheat_status end_listing(lister *self, seaheat_error *error)
{
    if (self->unranked > 0) {
        rank_cell(self);
    }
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
    if (self->unranked > 0) {
        rank_cell(self);
    }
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
    self->unranked = self->listed && search->rules->ranks_events ? events : 0;
    return SEAHEAT_OK;
}

void list_events(lister *self, const event *events, size_t count)
{
    for (size_t i = 0; self->listed && !self->is_finished && i < count; i++) {
        self->listed[self->count] = events[i];
        self->listed[self->count++].cell = self->cell;
    }
}
