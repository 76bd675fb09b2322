#include "pass/events/sea_band.h"

#include "base/numbers.h"
#include "pass/events/curve_maker.h"

size_t held_strips(const event_pass *pass, size_t cells)
{
    const bool needs_all = !pass->recipe || saves_curves(pass) || (pass->parts & SEAHEAT_DAILY);
    return needs_all ? cells / STRIP_CELLS : strips_made_at_once(pass, cells);
}

static size_t rows_for_a_slot(const event_pass *pass)
{
    return CURVE_COUNT + (size_t)(saves_curves(pass) && !baselines_of(pass));
}

static size_t strip_marks(const event_pass *pass)
{
    return SLOT_MARK_KINDS * curve_slots(pass) + MARK_KINDS * searched_days(pass->search);
}

/* Gives the band its rows one after another from `memory`, unless that is NULL, and counts them. */
static size_t lay_out(sea_band *self, const event_pass *pass, size_t cells, char *memory)
{
    const size_t years = pass->parts & SEAHEAT_ANNUAL ? (size_t)pass->search->years : 0;
    const size_t strips = held_strips(pass, cells);
    *self = (sea_band){pass, strips, .curve_stride = padded_row(strips * STRIP_CELLS),
                       .annual = pass->annual,
                       .rows = {&pass->plan.sea, .piece_cells = piece_cells_for(cells)}};
    self->annual.stride = padded_row(cells);
    size_t bytes = 0;
#define TAKE(items, count)                                                                         \
    ((items) = memory && (count) > 0 ? (void *)(memory + bytes) : NULL,                            \
     bytes += round_up((count) * sizeof *(items), 64))
    TAKE(self->curves,
         baselines_of(pass) ? 0 : MAX_SLOTS * rows_for_a_slot(pass) * self->curve_stride);
    TAKE(self->slopes, pass->curves->slopes ? cells : 0);
    TAKE(self->marks, strips * strip_marks(pass));
    TAKE(self->annual.tallies, years * STRIP_CELLS);
    TAKE(self->annual.layers,
         years > 0 ? ANNUAL_VARIABLES * (years + TREND_LAYERS) * padded_row(cells) : 0);
    TAKE(self->spare[0], cells);
    TAKE(self->spare[1], cells);
    TAKE(self->rows.piece, 2 * self->rows.piece_cells);
    TAKE(self->places, cells);
#undef TAKE
    return bytes;
}

size_t sea_band_bytes(const event_pass *pass, size_t cells)
{
    sea_band unused;
    return lay_out(&unused, pass, cells, NULL) + (pass->recipe ? 0 : CURVE_READER_BYTES);
}

seaheat_status sea_band_create(sea_band *self, const event_pass *pass, const baseline_maker *maker,
                               arena *memory, seaheat_error *error)
{
    const size_t cells = pass->plan.shape.band_cells;
    char *pages = arena_pages(memory, lay_out(self, pass, cells, NULL));
    lay_out(self, pass, cells, pages);
    if (baselines_of(pass)) {
        self->curves = maker->curves;
        self->curve_stride = maker->blank.stride;
        self->slopes = maker->blank.slopes;
    }
    return ALLOCATED(pages, error);
}

void sea_band_turn_to(sea_band *self, const band_task *task, day_rows cube)
{
    self->rows.span = task->cells;
    self->rows.sea_cells = task->sea_cells;
    self->cube = cube;
    list_sea_places(&self->rows, self->places);
}

double *curve_row(const sea_band *self, int slot_index, size_t which, size_t strip)
{
    const size_t row = (size_t)slot_index * rows_for_a_slot(self->pass) + which;
    return self->curves + row * self->curve_stride + strip % self->held_strips * STRIP_CELLS;
}

band cube_strip(const event_pass *pass, day_rows cube, size_t sea_cells, size_t strip)
{
    band view = pass->blank;
    view.cells = size_min(sea_cells - strip * STRIP_CELLS, STRIP_CELLS);
    view.rows = later_strip(cube, strip);
    return view;
}

band strip_view(const sea_band *self, size_t strip)
{
    band view = cube_strip(self->pass, self->cube, self->rows.sea_cells, strip);
    view.means = curve_row(self, 0, MEAN_CURVE, strip);
    view.thresholds = curve_row(self, 0, THRESHOLD_CURVE, strip);
    view.curve_stride = rows_for_a_slot(self->pass) * self->curve_stride;
    view.slopes = self->slopes ? self->slopes + strip % self->held_strips * STRIP_CELLS : NULL;
    view.kind_stride = (size_t)view.searched_days;
    view.marks = self->marks + strip % self->held_strips * strip_marks(self->pass);
    view.slot_marks = view.marks + MARK_KINDS * view.kind_stride;
    return as_lone_strip(&view);
}

seaheat_status write_years(const event_pass *pass, const sea_rows *rows, const annual_work *years,
                           seaheat_error *error)
{
    const annual_fields *fields = &pass->fields;
    for (int i = 0; i < fields->count; i++) {
        const annual_field *own = &fields->items[i];
        for (size_t step = 0; step < own->steps; step++) {
            TRY(write_sea_row(rows, pass->results->annual, i, step,
                              annual_layer(years, own->statistic, own->first_layer + step), NAN,
                              error));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status read_sea_curve(const curve_source *saved, array_reader *reader, int which,
                              int slot_index, const sea_rows *rows, const size_t *places,
                              double *values, seaheat_error *error)
{
    const bool is_all_sea = rows->sea_cells == rows->span.count;
    double *spare = rows->piece + rows->piece_cells;
    for (size_t cell = 0; cell < rows->sea_cells;) {
        const size_t first = places[cell];
        const cell_span piece = piece_from(rows, first);
        TRY(curves_read(saved, reader, which, slot_index, &piece,
                        is_all_sea ? values + cell : rows->piece, spare, error));
        cell += is_all_sea ? piece.count : 0;
        for (; cell < rows->sea_cells && places[cell] < first + piece.count; cell++) {
            values[cell] = rows->piece[places[cell] - first];
        }
    }
    return SEAHEAT_OK;
}

void pick_sea_slopes(const curve_source *saved, const sea_rows *rows, const size_t *places,
                     double *slopes)
{
    for (size_t i = 0; i < rows->sea_cells; i++) {
        slopes[i] = saved->slopes[span_cell(saved->cells, &rows->span, places[i])];
    }
    convert_values(slope_units(saved), slopes, rows->sea_cells);
}

seaheat_status read_curves(const sea_band *self, array_reader *reader, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    if (self->slopes) {
        pick_sea_slopes(pass->curves, &self->rows, self->places, self->slopes);
    }
    for (int i = 0; i < CURVE_COUNT * pass->searched_slot_count; i++) {
        const int slot_index = pass->searched_slots[i / CURVE_COUNT];
        const int which = i % CURVE_COUNT;
        TRY(read_sea_curve(pass->curves, reader, which, slot_index, &self->rows, self->places,
                           curve_row(self, slot_index, (size_t)which, 0), error));
    }
    return SEAHEAT_OK;
}
