#include "product/belonging.h"

#include <string.h>
#include <strings.h>

#include "base/words.h"
#include "grid/layers.h"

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
    return layer_cells(self->cells) == 1 && !self->is.is_point && !self->is.has_sites &&
           !self->is.is_area_mean;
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

/* ---- One of several layers ---- */

static side at_level(const side *self, const grid *stack, size_t index)
{
    side one = *self;
    if (level_count(stack) > 1) {
        one.is.level = level_at(stack, index);
        one.is.level_index = (int)index;
    }
    return one;
}

/* As same_level, where theirs is one of several, and so no want of knowledge lets it pass. */
static bool is_level_among(const side *ours, const side *theirs)
{
    if (!isnan(ours->is.level) && !isnan(theirs->is.level)) {
        return same_depth(ours, theirs);
    }
    return ours->is.level_index >= 0 ? ours->is.level_index == theirs->is.level_index
                                     : !lies_below_surface(ours) && !lies_below_surface(theirs);
}

/* The nearest of those that will do. */
static seaheat_status find_level(const side *ours, const side *theirs, const grid *stack,
                                 size_t *found, seaheat_error *error)
{
    *found = 0;
    if (level_count(stack) == 1) {
        return check_level(ours, theirs, error);
    }
    double least = INFINITY;
    for (size_t i = 0; i < level_count(stack); i++) {
        const side level = at_level(theirs, stack, i);
        const double apart = fmax(fabs(level.is.level - ours->is.level), 0); /* 0 for NaN */
        const bool is_nearer = apart < least || (apart == least && (int)i == ours->is.level_index);
        if (is_nearer && is_level_among(ours, &level)) {
            least = apart;
            *found = i;
        }
    }
    if (isinf(least)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has %zu levels, but not %s, which this job reads from %s; make the "
                    "climatology from this input",
                    theirs->path, level_count(stack), level_text(ours).text, ours->path);
    }
    return SEAHEAT_OK;
}

/* A climatology without members serves all. */
static seaheat_status find_member(const side *ours, size_t index, const saved_result *saved,
                                  size_t *found, seaheat_error *error)
{
    const short_text name = ours->cells->dimensions[MEMBERS]
                                ? layer_name(ours->cells, MEMBERS, index)
                                : ours->is.member;
    const size_t count = member_count(&saved->stack);
    for (size_t i = 0; i < count; i++) {
        *found = (index + i) % count;
        if (count == 1 || strcmp(layer_name(&saved->stack, MEMBERS, *found).text, name.text) == 0) {
            return SEAHEAT_OK;
        }
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: has %zu members, but %s%s of %s is none of them; make the climatology from "
                "this input, or of one member with --member",
                saved->path, count, *name.text ? "the member " : "the data", name.text, ours->path);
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
static bool same_area(const mean_origin *a, const mean_origin *b)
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
    return a->has_regions == b->has_regions && a->has_region == b->has_region &&
           (!a->has_region || apart < 1e-6) && strcmp(a->mask.text, b->mask.text) == 0 &&
           same_position(a->mask_value, b->mask_value);
}

static seaheat_status refuse_cells(const char *path, const char *difference, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is of other cells: %s; make it from the same grid, with the same --region, "
                "--regions, --mask, --point and --area-mean",
                path, difference);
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
        return refuse_cells(theirs->path,
                            b->is_area_mean ? "it is an area mean" : "it is no area mean", error);
    }
    if (!b->is_whole && !same_flags(a, b)) {
        return refuse_cells(theirs->path, "its area mean had another --region or --mask", error);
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
    TRY(check_ice(&ours, &theirs, error));
    if (*theirs.is.member.text && !same_text(theirs.is.member, ours.is.member)) {
        tell(run, SEAHEAT_NOTE, "%s: is of the member %s alone, and serves all", saved->path,
             theirs.is.member.text);
    }
    return check_area(&ours, &theirs, run, error);
}

seaheat_status match_layers(const saved_result *saved, const char *path,
                            const result_subject *subject, const grid *cells, size_t *layers,
                            seaheat_error *error)
{
    const side ours = {path, *subject, cells};
    side theirs = {saved->path, saved->subject, &saved->cells};
    fill_in(&theirs.is, &ours.is);
    const size_t levels = level_count(cells);
    if (levels > 1 && level_count(&saved->stack) == 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is of one level, but this job reads %zu from %s; make it with --level all",
                    saved->path, levels, path);
    }
    for (size_t i = 0; i < levels; i++) {
        const side level = at_level(&ours, cells, i);
        TRY(find_level(&level, &theirs, &saved->stack, &layers[i], error));
    }
    /* From the last, since the first member's layers hold the levels until then. */
    for (size_t member = member_count(cells), found; member-- > 0;) {
        TRY(find_member(&ours, member, saved, &found, error));
        for (size_t i = 0; i < levels; i++) {
            layers[member * levels + i] = found * level_count(&saved->stack) + layers[i];
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status check_mean(const char *path, const mean_origin *theirs,
                                 const source_facts *facts, size_t series, seaheat_error *error)
{
    const mean_origin *ours = &facts->origin.means[series];
    if (same_area(ours, theirs)) {
        return SEAHEAT_OK;
    }
    const bool is_lone = facts->origin.mean_count == 1;
    seaheat_error difference;
    error_set(&difference,
              "its area mean%s%s is of %.0f cells, and this job's of another set of %.0f",
              is_lone ? "" : " of ", is_lone ? "" : place_text(facts->grid, series).text,
              theirs->most.count, ours->most.count);
    return refuse_cells(path, difference.message, error);
}

seaheat_status check_mean_cells(const saved_result *saved, const source_facts *facts,
                                const cell_match *match, seaheat_error *error)
{
    const cell_origin *theirs = &saved->subject.origin;
    const size_t regions = grid_cells(facts->layout);
    for (size_t i = 0; saved->subject.is_whole && i < facts->origin.mean_count; i++) {
        const size_t other = match->layers[i / regions] * grid_cells(&saved->cells) +
                             matched_cell(match, facts->layout, &saved->cells, i % regions);
        const mean_origin own =
            other < theirs->mean_count ? theirs->means[other] : (mean_origin){0};
        TRY(check_mean(saved->path, &own, facts, i, error));
    }
    return SEAHEAT_OK;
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
    const seaheat_input_options input = {.level = -1, .member = -1, .quantity = curves->quantity};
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
    TRY(check_level(&ours, &theirs, error));
    const double *numbers = curves->area_mean_cells;
    const mean_origin area = mean_from_numbers(numbers, numbers + 3);
    return area.chosen.count > 0 && facts->origin.mean_count == 1
               ? check_mean(name, &area, facts, 0, error)
               : SEAHEAT_OK;
}
