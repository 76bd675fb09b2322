#include "arrays/searcher.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "climatology/finishing.h"
#include "events/daily.h"
#include "events/marks.h"
#include "events/tracking.h"

typedef struct {
    search *work;
    site place;
    /* These are at the site. */
    const int32_t *picks;
    const int32_t *saved_days;
    char *gathered; /* the curves of every slot, then the samples of every day */

    char *rows; /* the same on the host */
    band view;
    open_event *open;
    year_tally *tallies;
    double *annual_work;
    event *ended; /* in the order of their ends */
    size_t ended_count;
    size_t *cell_starts;
} searcher;

static size_t curve_bytes(const search *work)
{
    return MAX_SLOTS * work->band_cells * sizeof(double);
}

static size_t row_bytes(const search *work)
{
    return work->band_cells * sample_bytes(work->job.source->encoding.type);
}

static size_t tally_count(const search *work)
{
    return (size_t)work->job.years * work->band_cells;
}

size_t searcher_device_bytes(const search *work)
{
    return CURVE_COUNT * curve_bytes(work) + detection_days(&work->job) * row_bytes(work);
}

size_t searcher_bytes(const search *work)
{
    return searcher_device_bytes(work) + band_bytes(work->band_cells, detection_days(&work->job)) +
           work->band_cells * sizeof(open_event) +
           tally_count(work) * (sizeof(year_tally) + sizeof(double));
}

static seaheat_status equip_site(searcher *self, seaheat_error *error)
{
    const search *work = self->work;
    site *place = &self->place;
    const void *shared;
    void *memory;
    TRY(site_open(place, error));
    TRY(site_share(place, work->picks, detection_days(&work->job) * sizeof(int32_t), &shared,
                   error));
    self->picks = shared;
    TRY(site_share(place, work->slots.days, sizeof work->slots.days, &shared, error));
    self->saved_days = shared;
    TRY(site_allocate(place, MEMORY_DEVICE, searcher_device_bytes(work), &memory, error));
    self->gathered = memory;
    if (work->card) {
        TRY(site_allocate(place, MEMORY_PINNED, searcher_device_bytes(work), &memory, error));
    }
    self->rows = memory;
    return SEAHEAT_OK;
}

/* Pages are taken only once they are written, so there can be room for the most events. */
static seaheat_status equip(searcher *self, seaheat_error *error)
{
    const search *work = self->work;
    const size_t cells = work->band_cells;
    arena *memory = &self->place.memory;
    TRY(equip_site(self, error));
    TRY(band_create(&self->view, &work->job, work->places, cells, detection_days(&work->job),
                    memory, error));
    self->open = arena_array(memory, cells, sizeof *self->open);
    self->tallies = arena_array(memory, tally_count(work), sizeof *self->tallies);
    self->annual_work = arena_array(memory, annual_work_count(&work->job, cells), sizeof(double));
    self->ended = arena_pages(memory, cells * most_cell_events(&work->job) * sizeof(event));
    self->cell_starts = arena_array(memory, cells + 1, sizeof *self->cell_starts);
    return self->open && self->tallies && self->annual_work && self->ended && self->cell_starts
               ? SEAHEAT_OK
               : OUT_OF_MEMORY(error);
}

static seaheat_status fetch_rows(const searcher *self, const cell_span *cells, seaheat_error *error)
{
    const search *work = self->work;
    const double missing = NAN;
    gathering rows = {.row_stride = (ptrdiff_t)work->source->array.cells,
                      .cell_stride = 1,
                      .width = sizeof(double),
                      .picks = self->saved_days,
                      .rows = (size_t)work->slots.table.count,
                      .cells = cells->count,
                      .to_stride = work->band_cells};
    memcpy(&rows.filler, &missing, sizeof missing);
    for (size_t which = 0; which < CURVE_COUNT; which++) {
        rows.from = work->curves[which] + cells->first;
        rows.to = self->gathered + which * curve_bytes(work);
        TRY(site_gather(&self->place, &rows, error));
    }
    rows = source_gathering(work->source, cells->first, cells->count);
    rows.picks = self->picks;
    rows.rows = detection_days(&work->job);
    rows.to = self->gathered + CURVE_COUNT * curve_bytes(work);
    rows.to_stride = work->band_cells;
    TRY(site_gather(&self->place, &rows, error));
    if (work->card) {
        TRY(work->card->calls->copy(self->place.work, COPY_TO_HOST, self->rows, self->gathered,
                                    searcher_device_bytes(work), error));
    }
    return site_await(&self->place, error);
}

static seaheat_status read_curve(const void *context, const band *view, int which, int slot_index,
                                 double *values, seaheat_error *error)
{
    (void)error;
    const searcher *self = context;
    const size_t stride = self->work->band_cells;
    const double *row =
        (const double *)self->rows + (size_t)(which * MAX_SLOTS + slot_index) * stride;
    if (averages_neighbours(&self->work->slots, slot_index)) {
        average_rows(row - stride, row + stride, view->cells.count, values);
    } else {
        memcpy(values, row, view->cells.count * sizeof *values);
    }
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
static seaheat_status list_events(const searcher *self, const cell_span *cells, event_list *list,
                                  seaheat_error *error)
{
    *list = (event_list){.events = malloc(size_max(self->ended_count, 1) * sizeof(event)),
                         .count = self->ended_count};
    if (!list->events) {
        return OUT_OF_MEMORY(error);
    }
    size_t *starts = memset(self->cell_starts, 0, (cells->count + 1) * sizeof *starts);
    for (const event *next = self->ended; next < self->ended + list->count; next++) {
        starts[next->cell - cells->first + 1]++;
    }
    for (size_t cell = 0; cell < cells->count; cell++) {
        starts[cell + 1] += starts[cell];
    }
    for (const event *next = self->ended; next < self->ended + list->count; next++) {
        list->events[starts[next->cell - cells->first]++] = *next;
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
                        .context = self};
    self->ended_count = 0;
    TRY(track_events(&tracking, view, error));
    work->event_count += tracking.count;
    return SEAHEAT_OK;
}

static seaheat_status search_band(searcher *self, size_t number, seaheat_error *error)
{
    const search *work = self->work;
    const findings *result = work->result;
    const size_t all_cells = work->source->array.cells;
    const size_t first = number * work->band_cells;
    const cell_span cells = {whole_grid(&work->source->cells), first,
                             size_min(work->band_cells, all_cells - first)};
    const day_span period = {0, (int)detection_days(&work->job)};
    const sample_ring ring = {.samples = self->rows + CURVE_COUNT * curve_bytes(work),
                              .first_cell = first,
                              .rows = (size_t)period.end,
                              .row_bytes = row_bytes(work)};
    TRY(fetch_rows(self, &cells, error));
    TRY(band_load(&self->view, &cells, period, &ring, &(curve_supply){read_curve, self}, error));

    year_tally *tallies = result->annual[0][0] ? self->tallies : NULL;
    TRY(find_events(self, tallies, error));
    if (work->lists) {
        TRY(list_events(self, &cells, &work->lists[number], error));
    }
    for (int day = 0; result->daily[DAILY_ANOMALY] && day < period.end; day++) {
        const size_t index = (size_t)day * all_cells + first;
        describe_day(&self->view, day, result->daily[DAILY_ANOMALY] + index,
                     result->daily[DAILY_CATEGORY] + index);
    }
    const annual_sink sink = findings_annual_sink(result);
    return tallies ? finish_years(tallies, &self->view, work->quantiles, self->annual_work, &sink,
                                  error)
                   : SEAHEAT_OK;
}

static seaheat_status take_bands(searcher *self, seaheat_error *error)
{
    search *work = self->work;
    TRY(equip(self, error));
    for (size_t number = work->next_band++;
         number < work->progress.total && !work->progress.stopping; number = work->next_band++) {
        TRY(search_band(self, number, error));
        work->progress.done++;
    }
    return SEAHEAT_OK;
}

seaheat_status search_bands(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    search *work = context;
    searcher self = {.work = work, .place = {.card = work->card, .isa = work->isa}};
    return site_close(&self.place, take_bands(&self, error), error);
}
