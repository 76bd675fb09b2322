#include "pass/space/rules.h"

#include "grid/geometry.h"
#include "output/csv.h"
#include "product/daily.h"

static bool shapes_tracks(const seaheat_detect_options *rules)
{
    seaheat_detect_options usual;
    seaheat_detect_options_init(&usual, sizeof usual);
    return rules->min_area != usual.min_area || rules->overlap != usual.overlap ||
           rules->neighbours != usual.neighbours || rules->links_touching;
}

static const char *find_fault(const seaheat_detect_options *rules, int parts)
{
    if (rules->neighbours != 4 && rules->neighbours != 8) {
        return "--neighbours must be 4 or 8";
    }
    if (!(rules->min_area >= 0) || isinf(rules->min_area)) {
        return "--min-area must be 0 or more square kilometres";
    }
    if (!(rules->overlap >= 0 && rules->overlap <= 1)) {
        return "--overlap must be from 0 to 1, or touch";
    }
    if (parts && !(parts & TRACKING_PARTS) && shapes_tracks(rules)) {
        return "--neighbours, --min-area and --overlap are for tracking; ask for --tracks, "
               "--objects or --labels, or leave them out";
    }
    if (is_csv_path(rules->labels) || is_csv_path(rules->latest)) {
        return "--labels and --latest are maps, which CSV cannot hold; name a .nc file";
    }
    return NULL;
}

seaheat_status check_space_rules(const seaheat_detect_options *rules, int parts,
                                 seaheat_error *error)
{
    const char *fault = find_fault(rules, parts);
    return fault ? FAIL(error, SEAHEAT_ERROR_USAGE, "%s", fault) : SEAHEAT_OK;
}

static seaheat_status check_tracked_grid(const grid *cells, const char *path, seaheat_error *error)
{
    const coordinate *places = cells->coordinates;
    if (!grid_has_places(cells) ||
        !(places[LATITUDE].spans[ROWS] || places[LONGITUDE].spans[ROWS])) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no grid of two dimensions with latitudes and longitudes, which "
                    "tracking needs",
                    path);
    }
    return SEAHEAT_OK;
}

static bool repeats_a_meridian(const grid *cells)
{
    if (!grid_has_places(cells) || !grid_is_rectilinear(cells)) {
        return false;
    }
    const double *centres = cells->coordinates[LONGITUDE].values;
    const size_t last = cells->shape[coordinate_axis(cells, LONGITUDE)] - 1;
    return last > 0 && fabs(remainder(centres[last] - centres[0], 360)) < 1e-4;
}

static seaheat_status find_gaps(detection *search, arena *memory, seaheat_error *error)
{
    const grid *cells = search->source->layout;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const int which = coordinate_axis(cells, LATITUDE) == axis ? LATITUDE : LONGITUDE;
        bool *gaps;
        TRY(ALLOCATE(memory, gaps, cells->shape[axis] + 1, error));
        for (size_t i = 0; grid_is_rectilinear(cells) && i < cells->shape[axis]; i++) {
            gaps[i] = follows_gap(cells, which, i);
        }
        search->gaps[axis] = gaps;
    }
    return SEAHEAT_OK;
}

seaheat_status settle_areas(detection *search, int parts, const day_source *source, arena *memory,
                            seaheat_error *error)
{
    const source_facts *facts = source->facts;
    const seaheat_input_options *input = facts->input;
    const bool is_map = !input->area_mean && !input->sites && !input->has_point;
    search->areas = NULL;
    if (!(parts & SPACE_PARTS)) {
        const bool is_shown = (parts & SEAHEAT_DAILY) && !is_daily_series(search) && !search->coral;
        const double *areas = NULL;
        const seaheat_status status =
            is_shown && is_map ? source_measure_cells(source, true, memory, &areas, error)
                               : SEAHEAT_OK;
        search->areas = status == SEAHEAT_OK ? areas : NULL;
        return status == SEAHEAT_ERROR_INPUT ? SEAHEAT_OK : status;
    }
    if (!is_map) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "coverage and tracks are of a map's cells; leave out --%s",
                    input->area_mean ? "area-mean"
                    : input->sites   ? "sites"
                                     : "point");
    }
    if (repeats_a_meridian(facts->layout)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: its last longitude is its first again, so that their area would count "
                    "twice; remove one of the two",
                    input->paths[0]);
    }
    if (parts & TRACKING_PARTS) {
        TRY(check_tracked_grid(facts->layout, input->paths[0], error));
        TRY(find_gaps(search, memory, error));
    }
    if ((parts & TRACKING_PARTS) && grid_layers(facts->grid) > 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: tracking takes one level and one member; choose with --level and --member",
                    input->paths[0]);
    }
    return source_measure_cells(source, false, memory, &search->areas, error);
}
