#include "pass/events/resident_rows.h"

#include <math.h>
#include <string.h>

#include "pass/events/sea_band.h"

enum {
    PIECE_VALUES = 1024
};

/* The curves, and a row for slopes. */
static size_t kept_bytes(size_t cells)
{
    return (CURVE_COUNT * MAX_SLOTS + 1) * cells * sizeof(double);
}

size_t band_rows_bytes(const event_pass *pass, size_t cells)
{
    const size_t days = band_days_bytes(pass->source, searched_days(pass->search), cells);
    if (baselines_of(pass)) {
        return days + card_maker_bytes(pass->recipe, cells);
    }
    return days + kept_bytes(cells) + (pass->recipe ? reducer_bytes(pass->recipe, cells) : 0);
}

seaheat_status band_rows_open(band_rows *self, const event_pass *pass, station *post,
                              seaheat_error *error)
{
    const size_t cells = station_stride(post);
    const saved_slots *slots = &pass->curves->slots;
    *self = (band_rows){pass, .post = post};
    TRY(band_days_open(&self->days, post, pass->search->searched, error));
    if (baselines_of(pass)) {
        return card_maker_open(&self->record_maker, pass->recipe, post, error);
    }
    const void *shared;
    TRY(workspace_share(&post->place, slots->days, sizeof slots->days, &shared, error));
    self->saved_days = shared;

    void *memory;
    TRY(workspace_allocate(&post->place, MEMORY_DEVICE, kept_bytes(cells), &memory, error));
    for (size_t which = 0; which < CURVE_COUNT; which++) {
        self->curves[which] = (double *)memory + which * MAX_SLOTS * cells;
    }
    self->slopes = pass->curves->slopes ? (double *)memory + CURVE_COUNT * MAX_SLOTS * cells : NULL;
    return pass->recipe         ? reducer_open(&self->maker, pass->recipe, post, error)
           : pass->source->card ? SEAHEAT_OK
                                : ALLOCATED(self->curve_reader = array_reader_create(0), error);
}

void band_rows_close(band_rows *self)
{
    array_reader_destroy(self->curve_reader);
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

/* From a row on the card for each day that the climatology has. */
static seaheat_status gather_curve(const band_rows *self, int which, const double *from,
                                   size_t from_stride, seaheat_error *error)
{
    const curve_source *given = self->pass->curves;
    const workspace *place = &self->post->place;
    const double missing = NAN;
    const size_t stride = station_stride(self->post);
    gathering rows = {.from = from,
                      .row_stride = (ptrdiff_t)from_stride,
                      .cell_stride = 1,
                      .width = sizeof(double),
                      .picks = self->saved_days,
                      .rows = (size_t)given->slots.table.count,
                      .cells = self->post->task->sea_cells,
                      .to = self->curves[which],
                      .to_stride = stride};
    memcpy(&rows.filler, &missing, sizeof missing);
    TRY(workspace_gather(place, &rows, error));
    for (size_t row = 0; row < rows.rows; row++) {
        TRY(convert_in_workspace(place, given->units, self->curves[which] + row * stride,
                                 rows.cells, error));
    }
    for (int i = 0; i < given->slots.table.count; i++) {
        if (averages_neighbours(&given->slots, i)) {
            double *row = self->curves[which] + (size_t)i * stride;
            TRY(place->card->calls->average(place->work, row - stride, row + stride, rows.cells,
                                            row, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status make_curves(const band_rows *self, seaheat_error *error)
{
    station *post = self->post;
    const bool saves = saves_curves(self->pass);
    TRY(reduce_pools(&self->maker, error));
    for (int which = 0; which < CURVE_COUNT + saves; which++) {
        card_rows rows;
        TRY(finish_rows(&self->maker, (size_t)which, &rows, error));
        if (which < CURVE_COUNT && post->task->sea_cells > 0) {
            TRY(gather_curve(self, which, rows.values, station_stride(post), error));
        }
        if (saves) {
            rows.place = &self->pass->results->curves;
            TRY(station_write(post, &rows, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status send_curve(const band_rows *self, const size_t *places, int which,
                                 seaheat_error *error)
{
    const event_pass *pass = self->pass;
    station *post = self->post;
    for (int i = 0; i < pass->searched_slot_count; i++) {
        const int slot_index = pass->searched_slots[i];
        void *room;
        TRY(channel_load(&post->link, self->curves[which] + slot_index * station_stride(post),
                         post->task->sea_cells * sizeof(double), &room, error));
        TRY(read_sea_curve(pass->curves, self->curve_reader, which, slot_index, &post->rows, places,
                           room, error));
    }
    TRY(channel_flush(&post->link, error));
    station_lap(post, &post->task->totals->read_seconds);
    return SEAHEAT_OK;
}

static seaheat_status bring_slopes(const band_rows *self, const size_t *places,
                                   seaheat_error *error)
{
    const curve_source *given = self->pass->curves;
    station *post = self->post;
    const workspace *place = &post->place;
    const size_t cells = post->task->sea_cells;
    if (self->curve_reader) {
        void *room;
        TRY(channel_load(&post->link, self->slopes, cells * sizeof(double), &room, error));
        pick_sea_slopes(given, &post->rows, places, room);
        return channel_flush(&post->link, error);
    }
    TRY(place->card->calls->copy(place->work, COPY_ON_DEVICE, self->slopes,
                                 given->slopes + post->task->cells.tile.first[COLUMNS],
                                 cells * sizeof(double), error));
    return convert_in_workspace(place, slope_units(given), self->slopes, cells, error);
}

static seaheat_status bring_curves(const band_rows *self, const size_t *places,
                                   seaheat_error *error)
{
    const curve_source *given = self->pass->curves;
    const size_t first = self->post->task->cells.tile.first[COLUMNS];
    if (self->pass->recipe) {
        return make_curves(self, error);
    }
    for (int which = 0; which < CURVE_COUNT; which++) {
        TRY(self->curve_reader ? send_curve(self, places, which, error)
                               : gather_curve(self, which, given->given_values[which] + first,
                                              grid_cells(given->cells), error));
    }
    return self->slopes ? bring_slopes(self, places, error) : SEAHEAT_OK;
}

/* They are searched where the maker has them. */
static seaheat_status make_from_records(const band_rows *self, band *view, seaheat_error *error)
{
    const baseline_maker *maker = &self->record_maker.maker;
    view->means = made_row(maker, 0, MEAN_CURVE);
    view->thresholds = made_row(maker, 0, THRESHOLD_CURVE);
    view->curve_stride = CURVE_COUNT * maker->blank.stride;
    view->slopes = maker->blank.slopes;
    TRY(make_on_card(&self->record_maker, view->rows, error));
    return saves_curves(self->pass)
               ? write_card_curves(&self->record_maker, &self->pass->results->curves, NULL, NULL,
                                   error)
               : SEAHEAT_OK;
}

seaheat_status band_rows_gather(const band_rows *self, const size_t *places, band *view,
                                seaheat_error *error)
{
    TRY(gather_band_days(&self->days, &view->rows, error));
    if (baselines_of(self->pass)) {
        return make_from_records(self, view, error);
    }
    view->means = self->curves[MEAN_CURVE];
    view->thresholds = self->curves[THRESHOLD_CURVE];
    view->curve_stride = station_stride(self->post);
    view->slopes = self->slopes;
    return bring_curves(self, places, error);
}
