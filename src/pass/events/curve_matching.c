/* Holding a saved climatology to the input: its calendar, days, cells and units. */
#include "pass/events/curves.h"

#include "base/numbers.h"
#include "grid/nearest.h"
#include "product/belonging.h"
#include "product/curve_units.h"
#include "product/saved_search.h"
#include <string.h>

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

bool lacks_day(const saved_slots *self, date when)
{
    const int index = find_slot(&self->table, when.month, when.day);
    return self->days[index] < 0 && !averages_neighbours(self, index);
}

void check_latest_day(const curve_source *self, const detection *search,
                      const seaheat_run_options *run)
{
    const source_facts *facts = search->source;
    const bool is_centred =
        search->made && search->made->is_centred && search->made->moving_years > 1;
    if (facts->last_day > search->last_day &&
        (is_centred || lacks_day(&self->slots, date_from_day(facts->calendar, facts->last_day)))) {
        tell(run, SEAHEAT_WARNING,
             "--latest maps the input's last day, %s, whatever the --period, and that has no "
             "threshold",
             day_text(facts->calendar, facts->last_day).text);
    }
}

seaheat_status check_saved_slots(const saved_slots *self, const char *name, size_t day_count,
                                 const detection *search, const seaheat_run_options *run,
                                 seaheat_error *error)
{
    size_t lacking = 0;
    for (int day = search->first_day; day <= search->last_day; day++) {
        lacking += lacks_day(self, date_from_day(search->source->calendar, day));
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

static seaheat_status read_slopes(curve_source *self, seaheat_error *error)
{
    const int which = saved_find_variable(&self->saved, MEANING_SLOPE, 0);
    double *slopes;
    TRY(curves_read_map(self, (size_t)which, &self->saved.memory, &slopes, error));
    self->slopes = slopes;
    return SEAHEAT_OK;
}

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

seaheat_status curves_read_maxima(curve_source *self, const day_source *source, arena *memory,
                                  double **values, seaheat_error *error)
{
    const source_facts *facts = source->facts;
    TRY(check_belonging(&self->saved, facts, source->run, error));
    TRY(match_cells(self, facts, source->run, error));
    TRY(curves_read_map(self, 0, memory, values, error));
    convert_values(self->units, *values, grid_cells(self->cells));
    return SEAHEAT_OK;
}
