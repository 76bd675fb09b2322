#include "product/belonging.h"

#include <string.h>
#include <strings.h>

#include "base/words.h"

/* In metres. The top level of a model lies within it. */
static const double surface_layer = 10;

typedef struct {
    const char *path;
    result_subject is;
    const grid *cells;
} side;

/* Such as a buoy's: it was never one cell among others. */
static bool is_own_series(const side *self)
{
    return grid_cells(self->cells) == 1 && !self->is.is_point && !self->is.is_area_mean;
}

static bool says(const side *self, const char *words)
{
    return has_word(self->is.name.text, words) || has_word(self->is.standard_name.text, words) ||
           has_word(self->is.long_name.text, words);
}

static bool same_text(short_text a, short_text b)
{
    return *a.text && strcasecmp(a.text, b.text) == 0;
}

/* ---- The quantity -------------------------------------------------------------------------- */

static bool is_anomaly(const side *self)
{
    return says(self, "anomaly anomalies anom anoms ssta sstanom tosa");
}

static bool same_quantity(const side *ours, const side *theirs)
{
    const result_subject *a = &ours->is;
    const result_subject *b = &theirs->is;
    if (a->quantity != QUANTITY_OTHER || b->quantity != QUANTITY_OTHER) {
        return a->quantity != QUANTITY_OTHER && b->quantity != QUANTITY_OTHER;
    }
    if (named_quantity(subject_names(a)) != QUANTITY_OTHER ||
        named_quantity(subject_names(b)) != QUANTITY_OTHER) {
        return true; /* on the word of --quantity */
    }
    if (is_anomaly(ours) || is_anomaly(theirs)) {
        return is_anomaly(ours) == is_anomaly(theirs);
    }
    return same_text(a->name, b->name) || same_text(a->standard_name, b->standard_name);
}

static const char *quantity_text(const side *self)
{
    return self->is.quantity == QUANTITY_WATER      ? ", a water temperature"
           : self->is.quantity == QUANTITY_UNSTATED ? ""
           : is_anomaly(self)                       ? ", an anomaly"
                                                    : ", no water temperature";
}

static seaheat_status check_quantity(const side *ours, const side *theirs, seaheat_error *error)
{
    const bool is_known = theirs->is.is_whole || theirs->is.quantity != QUANTITY_UNSTATED;
    if (!is_known || same_quantity(ours, theirs)) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is of \"%s\"%s, but %s has another quantity, \"%s\"%s; make both of the same "
                "variable, with the same --var and --quantity",
                theirs->path, theirs->is.name.text, quantity_text(theirs), ours->path,
                ours->is.name.text, quantity_text(ours));
}

/* ---- The level ----------------------------------------------------------------------------- */

static bool is_at_floor(const side *self)
{
    return says(self, "tob bottom bottomt floor seafloor seabed");
}

/* A grid without levels is of the surface. A mooring's series may be of any depth. */
static bool implies_surface(const side *self)
{
    return isnan(self->is.level) && self->is.level_index < 0 && !is_at_floor(self) &&
           (says(self, "sst tos sosstsst surface") || (self->is.is_whole && !is_own_series(self)));
}

static bool lies_below_surface(const side *self)
{
    return is_at_floor(self) || self->is.level_index > 0 || self->is.level > surface_layer;
}

/* No instrument hangs at quite a model's depth. */
static bool same_depth(const side *ours, const side *theirs)
{
    const double a = ours->is.level;
    const double b = theirs->is.level;
    const bool is_instrument = is_own_series(ours) && !is_own_series(theirs);
    return same_position(a, b) ||
           (is_instrument && (fabs(a - b) <= 0.1 * fmax(a, b) ||
                              (!lies_below_surface(ours) && !lies_below_surface(theirs))));
}

static bool says_no_level(const side *self)
{
    return is_own_series(self) && isnan(self->is.level) && self->is.level_index < 0 &&
           !implies_surface(self) && !is_at_floor(self);
}

static bool same_level(const side *ours, const side *theirs)
{
    if (says_no_level(ours) || says_no_level(theirs) || !*theirs->is.name.text) {
        return true;
    }
    if (is_at_floor(ours) || is_at_floor(theirs)) {
        return is_at_floor(ours) == is_at_floor(theirs);
    }
    if (!isnan(ours->is.level) && !isnan(theirs->is.level)) {
        return same_depth(ours, theirs);
    }
    if (implies_surface(ours) || implies_surface(theirs)) {
        return !lies_below_surface(ours) && !lies_below_surface(theirs);
    }
    return fmax(ours->is.level_index, 0) == fmax(theirs->is.level_index, 0);
}

static short_text level_text(const side *self)
{
    if (is_at_floor(self) || implies_surface(self)) {
        return short_print("the sea's %s", is_at_floor(self) ? "floor" : "surface");
    }
    return isnan(self->is.level) ? short_print("--level %g", fmax(self->is.level_index, 0))
                                 : short_print("the level at %.7g", self->is.level);
}

static seaheat_status check_level(const side *ours, const side *theirs, seaheat_error *error)
{
    if (same_level(ours, theirs)) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is of %s, but this job reads %s from %s; choose the same depth with --level, "
                "or make the climatology from this input",
                theirs->path, level_text(theirs).text, level_text(ours).text, ours->path);
}

/* ---- Ice ----------------------------------------------------------------------------------- */

static double ice_fraction(const side *self)
{
    return self->is.ice_limit > 1 ? self->is.ice_limit / 100 : self->is.ice_limit;
}

static short_text ice_text(const side *self)
{
    return isnan(self->is.ice_limit) ? short_print("no --ice")
                                     : short_print("an --ice limit of %g", self->is.ice_limit);
}

/* The days under ice are the coldest, so leaving them out moves both curves. */
static seaheat_status check_ice(const side *ours, const side *theirs, seaheat_error *error)
{
    if (!*theirs->is.name.text || is_own_series(ours) != is_own_series(theirs) ||
        same_position(ice_fraction(ours), ice_fraction(theirs))) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: was made with %s, but this job has %s; give both the same --ice", theirs->path,
                ice_text(theirs).text, ice_text(ours).text);
}

/* ---- Area means ---------------------------------------------------------------------------- */

static bool same_cells(cell_signature a, cell_signature b)
{
    /* A longitude near 360 is rounded by less than this in float32. */
    return a.count == b.count && fabs(a.distance - b.distance) < 5e-5;
}

/* Under cloud or ice no two records need have a day with the same cells. */
static bool same_area(const cell_origin *a, const cell_origin *b)
{
    const bool varies = a->fewest < a->most.count || b->fewest < b->most.count;
    const bool overlap = a->fewest <= b->most.count && b->fewest <= a->most.count;
    return same_cells(a->most, b->most) ||
           (same_cells(a->chosen, b->chosen) && ((varies && overlap) || a->most.count == 0));
}

static bool same_flags(const result_subject *a, const result_subject *b)
{
    const double apart = fabs(remainder(a->box.west - b->box.west, 360)) +
                         fabs(remainder(a->box.east - b->box.east, 360)) +
                         fabs(a->box.south - b->box.south) + fabs(a->box.north - b->box.north);
    return a->has_region == b->has_region && (!a->has_region || apart < 1e-6) &&
           strcmp(a->mask.text, b->mask.text) == 0 && same_position(a->mask_value, b->mask_value);
}

static seaheat_status refuse_cells(const side *theirs, const char *difference, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is of other cells: %s; make it from the same grid, with the same --region, "
                "--mask, --point and --area-mean",
                theirs->path, difference);
}

static seaheat_status check_area(const side *ours, const side *theirs,
                                 const seaheat_run_options *run, seaheat_error *error)
{
    const result_subject *a = &ours->is;
    const result_subject *b = &theirs->is;
    /* A table without a place may well be that area's mean. */
    if (!a->is_area_mean &&
        (!b->is_area_mean || (is_own_series(ours) && !grid_has_places(ours->cells)))) {
        return SEAHEAT_OK;
    }
    if (a->is_area_mean != b->is_area_mean) {
        return refuse_cells(theirs, b->is_area_mean ? "it is an area mean" : "it is no area mean",
                            error);
    }
    if (b->is_whole && !same_area(&a->origin, &b->origin)) {
        const short_text difference =
            short_print("its area mean is of %.0f cells, and this job's of another set of %.0f",
                        b->origin.most.count, a->origin.most.count);
        return refuse_cells(theirs, difference.text, error);
    }
    if (!b->is_whole && !same_flags(a, b)) {
        return refuse_cells(theirs, "its area mean had another --region or --mask", error);
    }
    if (!b->is_whole) {
        tell(run, SEAHEAT_NOTE,
             "%s: records the flags of its area mean but not the cells, and is taken to be of the "
             "same grid",
             theirs->path);
    }
    return SEAHEAT_OK;
}

/* An older file that names the same variable is taken to be of what that variable is now. */
static void fill_in(result_subject *theirs, const result_subject *ours)
{
    if (!theirs->is_whole && same_text(theirs->name, ours->name)) {
        theirs->standard_name = ours->standard_name;
        theirs->long_name = ours->long_name;
        theirs->quantity = ours->quantity;
        if (fmax(theirs->level_index, 0) == fmax(ours->level_index, 0)) {
            theirs->level = ours->level;
        }
    }
}

seaheat_status check_belonging(const saved_result *saved, const source_facts *facts,
                               const seaheat_run_options *run, seaheat_error *error)
{
    const side ours = {facts->input->paths[0], subject_of(facts), facts->grid};
    side theirs = {saved->path, saved->subject, &saved->cells};
    fill_in(&theirs.is, &ours.is);
    TRY(check_quantity(&ours, &theirs, error));
    TRY(check_level(&ours, &theirs, error));
    TRY(check_ice(&ours, &theirs, error));
    return check_area(&ours, &theirs, run, error);
}

bool is_in_doubt(const saved_result *saved, const source_facts *facts)
{
    const side ours = {facts->input->paths[0], subject_of(facts), facts->grid};
    const side theirs = {saved->path, saved->subject, &saved->cells};
    return facts->is_water && !theirs.is.is_whole && !is_own_series(&ours) &&
           (ours.is.is_area_mean || !implies_surface(&theirs));
}

/* An array's cells may be levels too, so only its names can imply the surface. */
static side array_side(const char *path, const source_facts *facts)
{
    side self = {path, subject_of(facts), facts->grid};
    self.is.is_whole = false;
    if (!*self.is.name.text) {
        self.is.name = short_print("values");
    }
    return self;
}

seaheat_status check_array_belonging(const char *name, const seaheat_curves *curves,
                                     const source_facts *facts, seaheat_error *error)
{
    const seaheat_input_options input = {.level = -1, .quantity = curves->quantity};
    const quantity_names names = {curves->name, curves->standard_name, curves->long_name, NULL};
    const source_facts made_of = {
        .input = &input,
        .grid = facts->grid,
        .names = names,
        .level = curves->level,
        .is_water = is_water_temperature(curves->quantity, named_quantity(names), false),
    };
    const side ours = array_side(facts->input->paths[0], facts);
    const side theirs = array_side(name, &made_of);
    TRY(check_quantity(&ours, &theirs, error));
    return check_level(&ours, &theirs, error);
}
