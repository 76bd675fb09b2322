/* Holding a caller's curves to its array, wherever they lie. */
#include <math.h>

#include "base/numbers.h"

#include "pass/events/curves.h"
#include "product/belonging.h"
#include "product/curve_units.h"
#include "source/array/device.h"

enum {
    PIECE_VALUES = 1024
};

static const char curves_name[] = "the climatology";

seaheat_status curves_take(curve_source *self, const seaheat_curves *given, day_source *array,
                           double wanted, seaheat_error *error)
{
    self->given = given;
    self->array = array;
    if (given->slots < 1 || given->slots > MAX_SLOTS || given->percentile_count < 1 ||
        given->percentile_count > SEAHEAT_MAX_PERCENTILES || !given->mean) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the curves need from 1 to %d slots, a mean, and from 1 to %d percentiles",
                    MAX_SLOTS, SEAHEAT_MAX_PERCENTILES);
    }
    if (given->slope && !(given->first_year >= -MAX_YEAR && given->first_year < given->last_year &&
                          given->last_year < MAX_YEAR)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "curves with a slope need the first and the last year of their baseline");
    }
    self->slopes = given->slope;
    self->traits = given->slope ? (curve_traits){true, given->first_year, given->last_year,
                                                 given->is_like_heatwaver}
                                : (curve_traits){.is_like_heatwaver = given->is_like_heatwaver};
    for (size_t i = 0; i < given->percentile_count; i++) {
        const double percentile = given->percentiles[i];
        if (given->thresholds[i] && percentile >= 0 && percentile <= 100 &&
            (isnan(wanted) || fabs(percentile - wanted) < 1e-7)) {
            self->percentile = percentile;
            self->given_values[MEAN_CURVE] = given->mean;
            self->given_values[THRESHOLD_CURVE] = given->thresholds[i];
            return SEAHEAT_OK;
        }
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT, "the climatology has no threshold at %s",
                isnan(wanted) ? "any percentile" : short_print("percentile %g", wanted).text);
}

typedef struct {
    const double *means;
    size_t count;
    double telling;
} mean_search;

static seaheat_status search_means(workspace *place, void *context, const stage *progress,
                                   seaheat_error *error)
{
    mean_search *self = context;
    double piece[PIECE_VALUES];
    for (size_t first = 0; first < self->count && isnan(self->telling) && !progress->stopping;
         first += PIECE_VALUES) {
        const size_t length = size_min(PIECE_VALUES, self->count - first);
        TRY(workspace_fetch(place, piece, self->means + first, length * sizeof *piece, error));
        self->telling = telling_value(piece, length);
    }
    return SEAHEAT_OK;
}

static seaheat_status check_likeness(curve_source *self, const seaheat_run_options *run,
                                     seaheat_error *error)
{
    const source_facts *facts = self->array->facts;
    const seaheat_curves *given = self->given;
    calendar_kind calendar = facts->calendar;
    if (given->calendar && !calendar_from_name(given->calendar, &calendar)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: its calendar, \"%s\", is not one of CF's",
                    curves_name, given->calendar);
    }
    if (given->cells > 0 && given->cells != grid_cells(facts->grid)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has %zu cells, but this job %zu; make it with the same --region, --point "
                    "and --area-mean",
                    curves_name, given->cells, grid_cells(facts->grid));
    }
    TRY(check_saved_calendar(curves_name, calendar, facts, error));
    TRY(check_array_belonging(curves_name, given, facts, error));

    mean_search search = {given->mean, given->slots * grid_cells(facts->grid), NAN};
    if (facts->is_water && self->array->card) {
        TRY(work_on_device(self->array->card, run, "finding the units", search_means, &search,
                           error));
    } else if (facts->is_water) {
        search.telling = telling_value(search.means, search.count);
    }
    return match_units(curves_name, given->units, search.telling, facts, &self->units, error);
}

static seaheat_status match_slots(curve_source *self, seaheat_error *error)
{
    const calendar_kind calendar = self->array->facts->calendar;
    saved_slots *slots = &self->slots;
    list_slots(calendar, false, &slots->table);
    for (int i = 0; i < MAX_SLOTS; i++) {
        slots->days[i] = -1;
    }
    for (size_t i = 0; i < self->given->slots; i++) {
        const seaheat_month_day when = self->given->days[i];
        const int index = find_slot(&slots->table, when.month, when.day);
        if (index < 0 || slots->days[index] >= 0) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "the climatology has the day %02d-%02d more often than a year of the "
                        "array's %s calendar",
                        when.month, when.day, calendar_name(calendar));
        }
        slots->days[index] = (int)i;
    }
    return SEAHEAT_OK;
}

seaheat_status match_given_curves(curve_source *self, const detection *search,
                                  const seaheat_run_options *run, seaheat_error *error)
{
    /* An array's cells and units stay as they are, whatever days are chosen. */
    if (!self->cells) {
        self->cells = search->source->grid;
        TRY(check_likeness(self, run, error));
        TRY(match_slots(self, error));
    }
    return check_saved_slots(&self->slots, curves_name, self->given->slots, search, run, error);
}
