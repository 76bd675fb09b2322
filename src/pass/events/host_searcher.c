#include "pass/events/host_searcher.h"

#include <string.h>

#include "pass/events/daily.h"
#include "pass/events/marks.h"
#include "pass/events/tracking.h"

typedef struct {
    search *work;
    site place;
    band_rows rows;
    band view;
    open_event *open;
    year_tally *tallies;
    double *annual_work;
    event *ended; /* in the order of their ends */
    size_t ended_count;
    size_t *cell_starts;
} searcher;

static size_t tally_count(const search *work)
{
    return (size_t)work->job.years * work->band_cells;
}

size_t host_searcher_bytes(const search *work)
{
    return band_rows_bytes(work) + checker_bytes(work->source, work->band_cells) +
           band_bytes(work->band_cells, searched_days(&work->job)) +
           work->band_cells * sizeof(open_event) +
           tally_count(work) * (sizeof(year_tally) + sizeof(double));
}

/* Pages are taken only once they are written, so there can be room for the most events. */
static seaheat_status equip(searcher *self, seaheat_error *error)
{
    const search *work = self->work;
    const size_t cells = work->band_cells;
    arena *memory = &self->place.memory;
    TRY(band_rows_create(&self->rows, self->work, &self->place, error));
    TRY(band_create(&self->view, &work->job, work->places, cells, searched_days(&work->job), memory,
                    error));
    self->open = arena_array(memory, cells, sizeof *self->open);
    self->tallies = arena_array(memory, tally_count(work), sizeof *self->tallies);
    self->annual_work = arena_array(memory, annual_work_count(&work->job, cells), sizeof(double));
    self->ended = arena_pages(memory, cells * most_cell_events(&work->job) * sizeof(event));
    self->cell_starts = arena_array(memory, cells + 1, sizeof *self->cell_starts);
    return self->open && self->tallies && self->annual_work && self->ended && self->cell_starts
               ? SEAHEAT_OK
               : OUT_OF_MEMORY(error);
}

static seaheat_status read_curve(const void *context, const band *view, int which, int slot_index,
                                 double *values, seaheat_error *error)
{
    (void)error;
    const searcher *self = context;
    memcpy(values, self->rows.curves[which] + (size_t)slot_index * self->work->band_cells,
           view->cells.count * sizeof *values);
    return SEAHEAT_OK;
}

static seaheat_status keep_event(void *context, const event *ended, seaheat_error *error)
{
    (void)error;
    searcher *self = context;
    self->ended[self->ended_count++] = *ended;
    return SEAHEAT_OK;
}

/* A counting sort by cell, which keeps each cell's events in their order. */
static seaheat_status list_events(const searcher *self, const cell_span *cells,
                                  seaheat_error *error)
{
    event *events;
    TRY(open_list(self->work, cells, self->ended_count, &events, error));
    size_t *starts = memset(self->cell_starts, 0, (cells->count + 1) * sizeof *starts);
    for (const event *next = self->ended; next < self->ended + self->ended_count; next++) {
        starts[next->cell - cells->first + 1]++;
    }
    for (size_t cell = 0; cell < cells->count; cell++) {
        starts[cell + 1] += starts[cell];
    }
    for (const event *next = self->ended; next < self->ended + self->ended_count; next++) {
        events[starts[next->cell - cells->first]++] = *next;
    }
    return SEAHEAT_OK;
}

static seaheat_status find_events(searcher *self, year_tally *tallies, seaheat_error *error)
{
    search *work = self->work;
    const band *view = &self->view;
    mark_events(view, work->isa);
    if (!work->has_values && has_judged_day(view)) {
        work->has_values = true;
    }
    if (tallies) {
        memset(tallies, 0, tally_count(work) * sizeof *tallies);
        tally_valid_days(tallies, view);
    }
    tracker tracking = {.open = self->open,
                        .tallies = tallies,
                        .keep = work->lists ? keep_event : NULL,
                        .context = self,
                        .reach = view->period};
    self->ended_count = 0;
    TRY(track_events(&tracking, view, error));
    work->event_count += tracking.count;
    *band_reach(work, &view->cells) = tracking.reach;
    return SEAHEAT_OK;
}

static seaheat_status search_band(searcher *self, const cell_span *cells, seaheat_error *error)
{
    const search *work = self->work;
    const findings *result = work->result;
    const size_t first = cells->first;
    const day_span all = {0, (int)searched_days(&work->job)};
    const sample_ring ring = {.samples = self->rows.samples,
                              .first_cell = first,
                              .rows = (size_t)all.end,
                              .row_bytes = sample_row_bytes(work)};
    TRY(band_rows_gather(&self->rows, work, &self->place, cells, error));
    TRY(band_load(&self->view, cells, all, &ring, &(curve_supply){read_curve, self}, work->isa,
                  error));

    year_tally *tallies = sink_is_open(&result->annual) ? self->tallies : NULL;
    TRY(find_events(self, tallies, error));
    if (work->lists) {
        TRY(list_events(self, cells, error));
    }
    if (sink_is_open(&result->daily)) {
        TRY(write_days(&self->view, &result->daily, NULL, error));
    }
    return tallies ? finish_years(tallies, &self->view, work->quantiles, self->annual_work,
                                  &result->annual, error)
                   : SEAHEAT_OK;
}

static seaheat_status take_bands(searcher *self, seaheat_error *error)
{
    search *work = self->work;
    TRY(equip(self, error));
    for (cell_span cells; take_band(work, &cells);) {
        TRY(search_band(self, &cells, error));
        work->progress.done++;
    }
    return SEAHEAT_OK;
}

seaheat_status search_on_host(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    search *work = context;
    searcher self = {.work = work, .place = {.isa = work->isa}};
    return site_close(&self.place, take_bands(&self, error), error);
}
