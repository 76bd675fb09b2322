#include "pass/events/resident_rows.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

enum {
    PIECE_VALUES = 1024
};

static size_t slot_bytes(const event_pass *pass)
{
    return MAX_SLOTS * band_width(pass) * sizeof(double);
}

static size_t row_bytes(const event_pass *pass)
{
    return CURVE_COUNT * slot_bytes(pass) + searched_days(pass->search) * sample_row_bytes(pass);
}

size_t band_rows_bytes(const event_pass *pass)
{
    return row_bytes(pass) + checker_bytes(pass->source, band_width(pass));
}

seaheat_status band_rows_create(band_rows *self, const event_pass *pass, workspace *place,
                                seaheat_error *error)
{

    const size_t days = searched_days(pass->search);
    int32_t *picks = arena_array(&place->memory, days, sizeof *picks);
    if (!picks) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < days; i++) {
        picks[i] = array_row(pass->source, pass->search->searched.first + (int)i);
    }
    *self = (band_rows){.pass = pass, .place = place};
    const void *shared;
    TRY(workspace_share(place, picks, days * sizeof *picks, &shared, error));
    self->picks = shared;
    const saved_slots *slots = &pass->curves->slots;
    TRY(workspace_share(place, slots->days, sizeof slots->days, &shared, error));
    self->saved_days = shared;

    void *memory;
    TRY(workspace_allocate(place, MEMORY_DEVICE, row_bytes(pass), &memory, error));
    for (size_t which = 0; which < CURVE_COUNT; which++) {
        self->curves[which] = (double *)memory + which * MAX_SLOTS * band_width(pass);
    }
    self->samples = (char *)memory + CURVE_COUNT * slot_bytes(pass);
    return checker_open(&self->check, pass->source, place, band_width(pass), error);
}

/* By way of the host, so that a device gives the same bits. */
static seaheat_status convert_in_workspace(const workspace *place, unit_change how, double *values,
                                           size_t count, seaheat_error *error)
{
    double piece[PIECE_VALUES];
    for (size_t first = 0; changes_values(how) && first < count; first += PIECE_VALUES) {
        const size_t length = size_min(PIECE_VALUES, count - first);
        TRY(workspace_fetch(place, piece, values + first, length * sizeof *piece, error));
        convert_values(how, piece, length);
        TRY(workspace_send(place, values + first, piece, length * sizeof *piece, error));
        TRY(workspace_await(place, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status gather_curve(const band_rows *self, int which, const cell_span *cells,
                                   seaheat_error *error)
{
    const curve_source *given = self->pass->curves;
    const workspace *place = self->place;
    const double missing = NAN;
    const size_t stride = band_width(self->pass);
    gathering rows = {.from = given->given_values[which] + cells->first,
                      .row_stride = (ptrdiff_t)grid_cells(given->cells),
                      .cell_stride = 1,
                      .width = sizeof(double),
                      .picks = self->saved_days,
                      .rows = (size_t)given->slots.table.count,
                      .cells = cells->count,
                      .to = self->curves[which],
                      .to_stride = stride};
    memcpy(&rows.filler, &missing, sizeof missing);
    TRY(workspace_gather(place, &rows, error));
    for (size_t row = 0; row < rows.rows; row++) {
        TRY(convert_in_workspace(place, given->units, self->curves[which] + row * stride,
                                 cells->count, error));
    }
    for (int i = 0; i < given->slots.table.count; i++) {
        if (averages_neighbours(&given->slots, i)) {
            double *row = self->curves[which] + (size_t)i * stride;
            TRY(place->card->calls->average(place->work, row - stride, row + stride, cells->count,
                                            row, error));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status band_rows_gather(band_rows *self, const cell_span *cells, seaheat_error *error)
{
    for (int which = 0; which < CURVE_COUNT; which++) {
        TRY(gather_curve(self, which, cells, error));
    }
    TRY(checker_begin(&self->check, cells->first, cells->count, error));
    TRY(checker_gather(&self->check, self->picks, searched_days(self->pass->search), self->samples,
                       band_width(self->pass), error));
    return checker_end(&self->check, error);
}
