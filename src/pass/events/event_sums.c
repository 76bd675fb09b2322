#include "pass/events/event_sums.h"

/* Removes the first cell from a set that has one, and returns its number in the band. */
static size_t take_cell(cell_set *cells, size_t strip)
{
    const size_t cell = strip * STRIP_CELLS + (size_t)__builtin_ctzll(*cells);
    *cells &= *cells - 1;
    return cell;
}

static seaheat_status end_events(tracker *self, const band *view, int last, size_t strip,
                                 cell_set cells, seaheat_error *error)
{
    while (cells) {
        const size_t cell = take_cell(&cells, strip);
        const day_span days = {self->open[cell].start, last + 1};
        if (days.end <= view->period.first || days.first >= view->period.end) {
            continue;
        }
        self->reach = joined_spans(self->reach, days);
        event ended;
        end_event(&self->open[cell], self->tallies, view, last, cell, &ended);
        ended.cell = span_cell(view->job->source->grid, &view->cells, cell);
        self->count++;
        if (self->keep) {
            TRY(self->keep(self->context, &ended, error));
        }
    }
    return SEAHEAT_OK;
}

/* Events are scattered over a day, and the processor cannot foresee where. */
static void prefetch_day(const band *view, const band_day *day)
{
    const size_t width = sample_bytes(view->encoding.type);
    for (size_t strip = 0; strip < view->strips; strip++) {
        for (cell_set cells = day->inside[strip]; cells;) {
            const size_t cell = take_cell(&cells, strip);
            cells &=
                ~((cell_set)0xff << (cell % STRIP_CELLS & ~7U)); /* the rest of its cache line */
            __builtin_prefetch(day->means + cell);
            __builtin_prefetch(day->thresholds + cell);
            __builtin_prefetch((const char *)day->samples + cell * width);
        }
    }
}

static seaheat_status track_day(tracker *self, const band *view, int day, seaheat_error *error)
{
    const band_day *today = band_at(view, day);
    for (size_t strip = 0; strip < view->strips; strip++) {
        const cell_set before = day > 0 ? today[-1].inside[strip] : 0;
        const cell_set now = today->inside[strip];
        TRY(end_events(self, view, day - 1, strip, before & ~now, error));
        for (cell_set cells = now & ~before; cells;) {
            const size_t cell = take_cell(&cells, strip);
            begin_event(&self->open[cell], view, day, cell);
        }
        for (cell_set cells = now; cells;) {
            const size_t cell = take_cell(&cells, strip);
            add_day(&self->open[cell], self->tallies, view, day, cell);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status track_events(tracker *self, const band *view, seaheat_error *error)
{
    for (int day = view->batch.first; day < view->batch.end; day++) {
        if (day + 1 < view->window.end) {
            prefetch_day(view, band_at(view, day + 1));
        }
        TRY(track_day(self, view, day, error));
    }
    const int last = view->searched_days - 1;
    for (size_t strip = 0; view->batch.end > last && strip < view->strips; strip++) {
        TRY(end_events(self, view, last, strip, band_at(view, last)->inside[strip], error));
    }
    return SEAHEAT_OK;
}
