#include "pass/events/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "pass/events/curve_scale.h"

bool take_band(search *work, cell_span *cells)
{
    const size_t number = work->next_band++;
    if (number >= work->progress.total || work->progress.stopping) {
        return false;
    }
    const size_t first = number * work->band_cells;
    *cells = (cell_span){whole_grid(&work->source->cells), first,
                         size_min(work->band_cells, work->source->array.cells - first)};
    return true;
}

day_span *band_reach(const search *work, const cell_span *cells)
{
    return &work->reaches[cells->first / work->band_cells];
}

seaheat_status open_list(const search *work, const cell_span *cells, size_t count, event **events,
                         seaheat_error *error)
{
    *events = malloc(size_max(count, 1) * sizeof(event));
    work->lists[cells->first / work->band_cells] = (event_list){.events = *events, .count = count};
    return *events ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static size_t curve_bytes(const search *work)
{
    return MAX_SLOTS * work->band_cells * sizeof(double);
}

size_t sample_row_bytes(const search *work)
{
    return work->band_cells * sample_bytes(work->job.source->encoding.type);
}

size_t band_rows_bytes(const search *work)
{
    return CURVE_COUNT * curve_bytes(work) + searched_days(&work->job) * sample_row_bytes(work);
}

seaheat_status band_rows_create(band_rows *self, search *work, site *place, seaheat_error *error)
{
    const void *shared;
    TRY(site_share(place, work->picks, searched_days(&work->job) * sizeof *work->picks, &shared,
                   error));
    self->picks = shared;
    TRY(site_share(place, work->slots.days, sizeof work->slots.days, &shared, error));
    self->saved_days = shared;
    void *memory;
    TRY(site_allocate(place, MEMORY_DEVICE, band_rows_bytes(work), &memory, error));
    for (size_t which = 0; which < CURVE_COUNT; which++) {
        self->curves[which] = (double *)memory + which * MAX_SLOTS * work->band_cells;
    }
    self->samples = (char *)memory + CURVE_COUNT * curve_bytes(work);
    return checker_open(&self->check, &work->checks, place, work->band_cells, error);
}

static seaheat_status gather_curve(const band_rows *self, const search *work, const site *place,
                                   int which, const cell_span *cells, seaheat_error *error)
{
    const double missing = NAN;
    const size_t stride = work->band_cells;
    gathering rows = {.from = work->curves[which] + cells->first,
                      .row_stride = (ptrdiff_t)work->source->array.cells,
                      .cell_stride = 1,
                      .width = sizeof(double),
                      .picks = self->saved_days,
                      .rows = (size_t)work->slots.table.count,
                      .cells = cells->count,
                      .to = self->curves[which],
                      .to_stride = stride};
    memcpy(&rows.filler, &missing, sizeof missing);
    TRY(site_gather(place, &rows, error));
    for (size_t row = 0; row < rows.rows; row++) {
        TRY(convert_at_site(place, work->job.curve_units, self->curves[which] + row * stride,
                            cells->count, error));
    }
    for (int i = 0; i < work->slots.table.count; i++) {
        if (averages_neighbours(&work->slots, i)) {
            double *row = self->curves[which] + (size_t)i * stride;
            TRY(site_average(place, row - stride, row + stride, cells->count, row, error));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status band_rows_gather(band_rows *self, const search *work, const site *place,
                                const cell_span *cells, seaheat_error *error)
{
    for (int which = 0; which < CURVE_COUNT; which++) {
        TRY(gather_curve(self, work, place, which, cells, error));
    }
    TRY(checker_begin(&self->check, cells->first, cells->count, error));
    TRY(checker_gather(&self->check, self->picks, searched_days(&work->job), self->samples,
                       work->band_cells, error));
    return checker_end(&self->check, error);
}
