#include "pass/events/curves.h"

#include "backend/cpu/finishing.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "grid/nearest.h"
#include "product/belonging.h"
#include "product/curve_units.h"
#include "product/saved_search.h"
#include <stdlib.h>
#include <string.h>

enum {
    COPIED_CELLS = 65536 /* at a time */
};

static seaheat_status refuse_percentile(const saved_result *saved, double percentile,
                                        seaheat_error *error)
{
    error_set(error, "%s: has no threshold at percentile %.10g, but only at", saved->path,
              percentile);
    for (size_t i = 1;
         i < saved->variable_count && saved->variables[i].meaning == MEANING_THRESHOLD; i++) {
        error_append(error, "%s %.10g", i > 1 ? "," : "", saved->variables[i].percentile);
    }
    error_append(error, "; choose another --percentile, or leave out --climatology");
    return SEAHEAT_ERROR_INPUT;
}

seaheat_status curves_open(curve_source *self, const char *path, double percentile,
                           seaheat_error *error)
{
    TRY(saved_open_curves(path, &self->saved, error));
    const int threshold =
        isnan(percentile) ? 1 : saved_find_variable(&self->saved, MEANING_THRESHOLD, percentile);
    if (threshold < 0) {
        return refuse_percentile(&self->saved, percentile, error);
    }
    self->variables[THRESHOLD_CURVE] = (size_t)threshold;
    self->percentile = self->saved.variables[threshold].percentile;
    self->traits = saved_traits(&self->saved);
    return SEAHEAT_OK;
}

void curves_close(curve_source *self)
{
    scratch_close(&self->copy);
    if (self->saved.path) {
        saved_close(&self->saved);
    }
    *self = (curve_source){0};
}

/* ---- Holding it to the input --------------------------------------------------------------- */

seaheat_status check_saved_calendar(const char *name, calendar_kind calendar,
                                    const source_facts *facts, seaheat_error *error)
{
    const bool are_gregorian =
        calendar <= CALENDAR_PROLEPTIC && facts->calendar <= CALENDAR_PROLEPTIC;
    if (are_gregorian || calendar == facts->calendar) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: has the calendar %s, but %s has %s; make the climatology from input like this",
                name, calendar_name(calendar), facts->input->paths[0],
                calendar_name(facts->calendar));
}

bool averages_neighbours(const saved_slots *self, int slot_index)
{
    return slot_index == self->table.leap_day && self->days[slot_index] < 0 &&
           self->days[slot_index - 1] >= 0 && self->days[slot_index + 1] >= 0;
}

seaheat_status check_saved_slots(const saved_slots *self, const char *name, size_t day_count,
                                 const detection *search, const seaheat_run_options *run,
                                 seaheat_error *error)
{
    size_t lacking = 0;
    for (int day = search->first_day; day <= search->last_day; day++) {
        const date when = date_from_day(search->source->calendar, day);
        const int index = find_slot(&self->table, when.month, when.day);
        lacking += self->days[index] < 0 && !averages_neighbours(self, index);
    }
    if (lacking == detection_days(search)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has none of the period's days of the year; choose another --period, or "
                    "make it with other --days",
                    name);
    }
    if (lacking > 0) {
        tell(run, SEAHEAT_WARNING,
             "%s has only %zu days of the year, so %zu of the period's %zu days have no threshold; "
             "events that reach them end there, and are marked truncated",
             name, day_count, lacking, detection_days(search));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_slopes(curve_source *self, seaheat_error *error);

static double place_of(const grid *cell, int which)
{
    return coordinate_at(cell, which, 0, 0);
}

static seaheat_status has_cell_at(const grid *cells, const grid *cell, bool *is_found,
                                  seaheat_error *error)
{
    const double longitude = place_of(cell, LONGITUDE);
    const double latitude = place_of(cell, LATITUDE);
    const region spot = {longitude, longitude, latitude, latitude};
    arena memory = {0};
    selection there;
    const seaheat_status status = select_region(cells, &spot, &memory, &there, error);
    *is_found = status == SEAHEAT_OK && grid_cells(&there.grid) > 0;
    arena_free(&memory);
    return status;
}

/* A series whose own grid has the climatology's cell has no use for a neighbour's. */
static seaheat_status check_lone_cell(const saved_result *saved, const source_facts *facts,
                                      const seaheat_run_options *run, seaheat_error *error)
{
    const double distance =
        KILOMETRES_PER_DEGREE * arc_to_cell(place_of(facts->grid, LONGITUDE),
                                            place_of(facts->grid, LATITUDE), &saved->cells, 0, 0);
    const double reach = cell_reach(fmax(saved->subject.origin.diagonal, facts->origin.diagonal));
    const short_text theirs = place_text(&saved->cells, 0);
    bool is_own_neighbour = false;
    if (facts->origin.stored) {
        TRY(has_cell_at(facts->origin.stored, &saved->cells, &is_own_neighbour, error));
    }
    if (is_own_neighbour || !(distance <= reach)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is of another cell, at %s, %.0f km from the series of %s; make it with "
                    "--point %.7g,%.7g",
                    saved->path, theirs.text, distance, facts->input->paths[0],
                    place_of(facts->grid, LONGITUDE), place_of(facts->grid, LATITUDE));
    }
    tell(run, SEAHEAT_NOTE, "%s: is of the cell at %s, %.0f km from the series", saved->path,
         theirs.text, distance);
    return SEAHEAT_OK;
}

/* One series takes the nearest sea cell. */
static seaheat_status match_series(curve_source *self, const source_facts *facts,
                                   const seaheat_run_options *run, seaheat_error *error)
{
    const saved_result *saved = &self->saved;
    const grid *ours = facts->layout;
    if (!grid_has_places(ours)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no position by which to pick one of the %zu cells of %s; give it a "
                    "lat and a lon, or make the climatology with --point",
                    facts->input->paths[0], grid_cells(&saved->cells), saved->path);
    }
    if (grid_cells(&saved->cells) == 1) {
        return check_lone_cell(saved, facts, run, error);
    }
    rectangle cell;
    TRY(saved_nearest_sea(saved, self->match.layers, grid_layers(facts->grid),
                          place_of(ours, LONGITUDE), place_of(ours, LATITUDE), CURVE_PROBES, run,
                          &cell, error));
    self->match.order = (alignment){.first = {cell.first[ROWS], cell.first[COLUMNS]}};
    return SEAHEAT_OK;
}

/* One cell at a time. Those of no region need none. */
static seaheat_status match_each(curve_source *self, const source_facts *facts,
                                 seaheat_error *error)
{
    saved_result *saved = &self->saved;
    const grid *ours = facts->layout;
    size_t *cells;
    TRY(ALLOCATE(&saved->memory, cells, grid_cells(ours), error));
    for (size_t i = 0, likely = 0; i < grid_cells(ours); i++) {
        const bool is_needed = !facts->regions || facts->regions->cell_zones[i] > 0;
        cells[i] = is_needed ? find_same_cell(ours, i, &saved->cells, likely) : NO_CELL;
        likely = is_needed ? cells[i] : likely;
        if (is_needed && cells[i] == NO_CELL) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: lacks the cell of %s that has %s%s%s; make the climatology from this "
                        "input, with the same --regions or --sites",
                        saved->path, facts->input->paths[0], place_text(ours, i).text,
                        facts->input->sites ? ", for the site " : "",
                        facts->input->sites ? cell_name(ours, i) : "");
        }
    }
    self->match.cells = cells;
    return SEAHEAT_OK;
}

static seaheat_status match_places(curve_source *self, const source_facts *facts,
                                   const seaheat_run_options *run, seaheat_error *error)
{
    const saved_result *saved = &self->saved;
    const seaheat_input_options *input = facts->input;
    const grid *ours = facts->layout;
    alignment *order = &self->match.order;
    const seaheat_status status =
        align_grids(ours, input->paths[0], &saved->cells, saved->path, order, error);
    if (status == SEAHEAT_OK) {
        return SEAHEAT_OK;
    }
    /* A cell of the same grid has no use for that of a site nearby. */
    if (input->sites || (input->regions && input->area_mean) ||
        (input->has_point && saved->subject.has_sites)) {
        return match_each(self, facts, error);
    }
    if (grid_cells(ours) == 1 && grid_has_places(&saved->cells)) {
        return match_series(self, facts, run, error);
    }
    if (align_part(ours, &saved->cells, order)) {
        return SEAHEAT_OK;
    }
    if (input->regions && grid_has_places(ours) && grid_has_places(&saved->cells)) {
        return match_each(self, facts, error);
    }
    if (input->has_region || input->has_point) {
        error_append(
            error,
            ", or make the climatology of the whole grid, or with the same --region and --point");
    }
    return status;
}

static seaheat_status match_cells(curve_source *self, const source_facts *facts,
                                  const seaheat_run_options *run, seaheat_error *error)
{
    saved_result *saved = &self->saved;
    const result_subject ours = subject_of(facts);
    size_t *layers;
    TRY(ALLOCATE(&saved->memory, layers, grid_layers(facts->grid), error));
    TRY(match_layers(saved, facts->input->paths[0], &ours, facts->grid, layers, error));
    self->cells = facts->grid;
    self->layout = facts->layout;
    self->match = (cell_match){.layers = layers};
    TRY(match_places(self, facts, run, error));
    return check_mean_cells(saved, facts, &self->match, error);
}

static seaheat_status match_scale(curve_source *self, const source_facts *facts,
                                  seaheat_error *error)
{
    const saved_result *saved = &self->saved;
    double telling = NAN;
    if (facts->is_water || (saved->subject.is_whole && saved->subject.quantity == QUANTITY_WATER)) {
        TRY(saved_telling_mean(saved, &telling, error));
    }
    TRY(match_units(saved->path, saved->units, telling, facts, &self->units, error));
    self->needs_checking =
        facts->is_water && self->units.from != SCALE_NONE && !saved->subject.is_whole;
    return SEAHEAT_OK;
}

seaheat_status curves_match(curve_source *self, const detection *search,
                            const seaheat_run_options *run, seaheat_error *error)
{
    const source_facts *facts = search->source;
    if (self->given) {
        return match_given_curves(self, search, run, error);
    }
    TRY(check_belonging(&self->saved, facts, run, error));
    TRY(match_scale(self, facts, error));
    TRY(match_cells(self, facts, run, error));
    TRY(self->traits.has_slopes && !self->slopes ? read_slopes(self, error) : SEAHEAT_OK);
    if (self->saved.layout != SEAHEAT_LAYOUT_MCC2026) {
        TRY(check_saved_calendar(self->saved.path, self->saved.calendar, facts, error));
    }
    list_slots(facts->calendar, false, &self->slots.table);
    for (int i = 0; i < self->slots.table.count; i++) {
        const slot *next = &self->slots.table.slots[i];
        self->slots.days[i] =
            saved_find_day(&self->saved, (seaheat_month_day){next->month, next->day});
    }
    return check_saved_slots(&self->slots, self->saved.path, self->saved.step_count, search, run,
                             error);
}

seaheat_status curves_expect(curve_source *self, const slot *made, int count,
                             const detection *search, const seaheat_run_options *run,
                             seaheat_error *error)
{
    saved_slots *slots = &self->slots;
    list_slots(search->source->calendar, false, &slots->table);
    for (int i = 0, next = 0; i < slots->table.count; i++) {
        const bool is_made = next < count && made[next].number == slots->table.slots[i].number;
        slots->days[i] = is_made ? next++ : -1;
    }
    return check_saved_slots(slots, "the climatology", (size_t)count, search, run, error);
}

/* ---- Reading ------------------------------------------------------------------------------- */

/* The largest rectangle that starts at that cell of the span. */
static rectangle span_rectangle(const cell_span *span, size_t index)
{
    const rectangle *tile = &span->tile;
    const size_t width = size_max(tile->count[COLUMNS], 1);
    const size_t column = (span->first + index) % width;
    const size_t left = span->count - index;
    return (rectangle){
        .first = {tile->first[ROWS] + (span->first + index) / width, tile->first[COLUMNS] + column},
        .count = {column == 0 ? size_max(left / width, 1) : 1, size_min(left, width - column)},
    };
}

static void put_in_order(const alignment *order, const rectangle *area, const double *stored,
                         double *values)
{
    const cell_walk walk = aligned_walk(order, area);
    for (size_t row = 0; row < area->count[ROWS]; row++) {
        const double *from = stored + walk.start + (ptrdiff_t)row * walk.steps[ROWS];
        for (size_t column = 0; column < area->count[COLUMNS]; column++) {
            *values++ = from[(ptrdiff_t)column * walk.steps[COLUMNS]];
        }
    }
}

/* Cuts the area down to what lies in one rectangle of one saved layer, and gives those. The
 * rectangle is empty for cells that it lacks. */
static layer_part saved_part(const curve_source *self, rectangle *area)
{
    const cell_match *match = &self->match;
    const size_t *shape = self->layout->shape;
    const size_t layer = match->layers[area->first[ROWS] / shape[ROWS]];
    area->first[ROWS] %= shape[ROWS];
    area->count[ROWS] = size_min(area->count[ROWS], shape[ROWS] - area->first[ROWS]);
    if (!match->cells) {
        return (layer_part){layer, .stored = aligned_area(&match->order, self->layout, area)};
    }
    const size_t *cells = &match->cells[area->first[ROWS] * shape[COLUMNS] + area->first[COLUMNS]];
    const size_t columns = self->saved.cells.shape[COLUMNS];
    const size_t step = cells[0] != NO_CELL;
    const size_t most =
        size_min(area->count[COLUMNS], step ? columns - cells[0] % columns : SIZE_MAX);
    size_t length = 1;
    while (length < most && cells[length] == cells[0] + step * length) {
        length++;
    }
    area->count[ROWS] = 1;
    area->count[COLUMNS] = length;
    return (layer_part){layer,
                        .stored = {{cells[0] / columns, cells[0] % columns}, {step, length}}};
}

/* In its own units. `spare` is needed only where the cells are reordered. */
static seaheat_status read_in_order(const curve_source *self, array_reader *reader, size_t which,
                                    size_t day, const cell_span *cells, double *values,
                                    double *spare, seaheat_error *error)
{
    const alignment *order = &self->match.order;
    for (size_t done = 0; done < cells->count;) {
        rectangle area = span_rectangle(cells, done);
        const layer_part part = saved_part(self, &area);
        double *to = is_reordered(order) ? spare : values + done;
        if (rectangle_cells(&part.stored) == 0) {
            fill_missing(&decoding_to_doubles.encoding, to, 0, rectangle_cells(&area));
        } else {
            TRY(saved_read(&self->saved, reader, which, day, part.layer, &part.stored, to, error));
        }
        if (is_reordered(order)) {
            put_in_order(order, &area, spare, values + done);
        }
        done += rectangle_cells(&area);
    }
    return SEAHEAT_OK;
}

/* All cells of a variable without steps, in its own units. */
static seaheat_status read_map(const curve_source *self, size_t which, arena *memory,
                               double **values, seaheat_error *error)
{
    const cell_span all = {whole_grid(self->cells), 0, grid_cells(self->cells)};
    TRY(ALLOCATE(memory, *values, all.count, error));
    double *spare = malloc(is_reordered(&self->match.order) ? all.count * sizeof *spare : 1);
    array_reader *reader = array_reader_create(0);
    const seaheat_status status =
        spare && reader ? read_in_order(self, reader, which, 0, &all, *values, spare, error)
                        : OUT_OF_MEMORY(error);
    array_reader_destroy(reader);
    free(spare);
    return status;
}

static seaheat_status read_slopes(curve_source *self, seaheat_error *error)
{
    const int which = saved_find_variable(&self->saved, MEANING_SLOPE, 0);
    double *slopes;
    TRY(read_map(self, (size_t)which, &self->saved.memory, &slopes, error));
    self->slopes = slopes;
    return SEAHEAT_OK;
}

static seaheat_status read_saved(const curve_source *self, array_reader *reader, int which,
                                 size_t day, const cell_span *cells, double *values, double *spare,
                                 seaheat_error *error)
{
    TRY(read_in_order(self, reader, self->variables[which], day, cells, values, spare, error));
    if (self->needs_checking) {
        TRY(check_water_curve(self->saved.path, self->units.from, values, cells->count, error));
    }
    convert_values(self->units, values, cells->count);
    return SEAHEAT_OK;
}

static seaheat_status read_slot(const curve_source *self, array_reader *reader, int which,
                                int slot_index, const cell_span *cells, double *values,
                                double *spare, seaheat_error *error)
{
    const int day = self->slots.days[slot_index];
    if (day < 0) {
        fill_missing(&decoding_to_doubles.encoding, values, 0, cells->count);
        return SEAHEAT_OK;
    }
    if (self->given) {
        const size_t first =
            (size_t)day * grid_cells(self->cells) + span_cell(self->cells, cells, 0);
        memcpy(values, self->given_values[which] + first, cells->count * sizeof *values);
        convert_values(self->units, values, cells->count);
        return SEAHEAT_OK;
    }
    if (self->copy.path) {
        return scratch_read_layer(&self->copy, self->cells,
                                  (size_t)day * CURVE_COUNT + (size_t)which, cells, values, error);
    }
    return read_saved(self, reader, which, (size_t)day, cells, values, spare, error);
}

seaheat_status curves_read(const curve_source *self, array_reader *reader, int which,
                           int slot_index, const cell_span *cells, double *values, double *spare,
                           seaheat_error *error)
{
    if (!averages_neighbours(&self->slots, slot_index)) {
        return read_slot(self, reader, which, slot_index, cells, values, spare, error);
    }
    TRY(read_slot(self, reader, which, slot_index - 1, cells, values, spare, error));
    TRY(read_slot(self, reader, which, slot_index + 1, cells, spare, spare, error));
    average_rows(values, spare, cells->count, values);
    return SEAHEAT_OK;
}

seaheat_status curves_open_maxima(curve_source *self, const char *path, seaheat_error *error)
{
    TRY(saved_open_maxima(path, &self->saved, error));
    const char *units = self->saved.variables[0].units;
    self->units = (unit_change){scale_of(units), .to = SCALE_CELSIUS};
    if (units && *units && self->units.from == SCALE_NONE) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the units \"%s\", which are no temperature's", path, units);
    }
    return SEAHEAT_OK;
}

seaheat_status curves_read_maxima(curve_source *self, const day_source *source, arena *memory,
                                  double **values, seaheat_error *error)
{
    const source_facts *facts = source->facts;
    TRY(check_belonging(&self->saved, facts, source->run, error));
    TRY(match_cells(self, facts, source->run, error));
    TRY(read_map(self, 0, memory, values, error));
    convert_values(self->units, *values, grid_cells(self->cells));
    return SEAHEAT_OK;
}

/* ---- Copying ------------------------------------------------------------------------------- */

static const field *threshold_field(const curve_source *self)
{
    return saved_field(&self->saved, self->variables[THRESHOLD_CURVE], 0);
}

uint64_t curves_copy_bytes(const curve_source *self)
{
    bool is_plain = !is_reordered(&self->match.order);
    for (size_t day = 0; day < self->saved.step_count; day++) {
        for (int which = 0; which < CURVE_COUNT; which++) {
            const stored_array *array =
                &saved_field(&self->saved, self->variables[which], day)->array;
            is_plain = is_plain && array->is_direct && !array->is_blocked;
        }
    }
    return is_plain
               ? 0
               : CURVE_COUNT * self->saved.step_count * grid_cells(self->cells) * sizeof(double);
}

static size_t copied_cells(const curve_source *self)
{
    return size_min(COPIED_CELLS, grid_cells(self->cells));
}

static size_t copy_cache_bytes(const curve_source *self)
{
    return saved_cache_bytes(threshold_field(self), self->match.order.is_transposed);
}

size_t curves_copy_memory(const curve_source *self)
{
    if (!self->cells || curves_copy_bytes(self) == 0) {
        return 0;
    }
    return 2 * copied_cells(self) * sizeof(double) +
           array_reader_bytes(&threshold_field(self)->array, copy_cache_bytes(self));
}

typedef struct {
    const curve_source *curves;
    size_t cells; /* at a time */
    size_t cache_bytes;
    double *values; /* twice that for each thread */
} copying;

static seaheat_status copy_with(const copying *work, array_reader *reader, size_t layer,
                                double *values, seaheat_error *error)
{
    const curve_source *self = work->curves;
    const size_t total = grid_cells(self->cells);
    for (size_t first = 0; first < total; first += work->cells) {
        const cell_span span = {whole_grid(self->cells), first,
                                size_min(work->cells, total - first)};
        TRY(read_saved(self, reader, (int)(layer % CURVE_COUNT), layer / CURVE_COUNT, &span, values,
                       values + work->cells, error));
        TRY(scratch_write_layer(&self->copy, self->cells, layer, &span, values, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status copy_layer(void *context, size_t layer, int thread, seaheat_error *error)
{
    const copying *work = context;
    array_reader *reader = array_reader_create(work->cache_bytes);
    double *values = work->values + 2 * work->cells * (size_t)thread;
    const seaheat_status status =
        reader ? copy_with(work, reader, layer, values, error) : OUT_OF_MEMORY(error);
    array_reader_destroy(reader);
    return status;
}

seaheat_status curves_copy(curve_source *self, staging *scratch, const seaheat_run_options *run,
                           seaheat_error *error)
{
    if (curves_copy_bytes(self) == 0) {
        return SEAHEAT_OK;
    }
    if (scratch->is_reused) {
        return scratch_open(&self->copy, scratch, "curves", true, error);
    }
    copying work = {
        .curves = self, .cells = copied_cells(self), .cache_bytes = copy_cache_bytes(self)};
    const size_t value_bytes = 2 * work.cells * sizeof(double);
    seaheat_run_options fitted = *run;
    TRY(fit_threads(&fitted, 0, curves_copy_memory(self), error));
    TRY(staging_check_space(scratch, curves_copy_bytes(self), error));
    TRY(scratch_open(&self->copy, scratch, "curves", false, error));
    arena memory = {0};
    work.values = arena_pages(&memory, (size_t)fitted.threads * value_bytes);
    const seaheat_status status =
        work.values ? parallel_for(&fitted, "unpacking the climatology",
                                   CURVE_COUNT * self->saved.step_count, copy_layer, &work, error)
                    : OUT_OF_MEMORY(error);
    arena_free(&memory);
    TRY(status);
    return scratch_flush(&self->copy, error);
}
