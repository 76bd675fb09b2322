/* Coverage through time, and one track's footprint and path. */
#include "product/space.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "jobs/excerpt/excerpt.h"

seaheat_status extract_coverage(extraction *job, seaheat_error *error)
{
    const saved_result *source = &job->source;
    rectangle cell;
    size_t skipped;
    TRY(choose_cell(job, &cell, error));
    TRY(take_period(job, source->calendar, day_from_date(source->calendar, source->steps[0]),
                    source->step_count, &skipped, error));
    for (int i = CLASS_COUNT; i >= 0; i--) {
        size_t which;
        double *values;
        TRY(choose_series(job, coverage_statistics[COVERAGE_FRACTION + i].name, &which, error));
        TRY(read_cell(job, source, which, job->layer, &cell, skipped, job->series.count, &values,
                      error));
        *(i > 0 ? &job->facts.shares[i - 1] : &job->series.values) = values;
    }
    return SEAHEAT_OK;
}

typedef struct {
    const saved_result *source;
    int track;
    double *days;        /* of each cell in the track; NaN until it is valid */
    double direction[3]; /* of the day's cells, which count as on a regular grid */
    size_t cells;
} tracing;

static void trace_cell(void *context, size_t row, size_t column, double label)
{
    tracing *self = context;
    const saved_result *source = self->source;
    double *days = &self->days[row * source->cells.shape[COLUMNS] + column];
    *days = isnan(*days) && !isnan(label) ? 0 : *days;
    if (!(label >= 1 && label <= (double)source->object_count) ||
        source->object_tracks[(size_t)label - 1] != self->track) {
        return;
    }
    const double north = coordinate_at(&source->cells, LATITUDE, row, column) * RADIANS_PER_DEGREE;
    const double east = coordinate_at(&source->cells, LONGITUDE, row, column) * RADIANS_PER_DEGREE;
    self->direction[0] += cos(north) * cos(north) * cos(east);
    self->direction[1] += cos(north) * cos(north) * sin(east);
    self->direction[2] += cos(north) * sin(north);
    self->cells++;
    ++*days;
}

static seaheat_status follow_track(extraction *job, tracing *self, seaheat_error *error)
{
    const saved_result *source = &job->source;
    const rectangle all = whole_grid(&source->cells);
    seaheat_path *path = &job->path;
    double *places[2];
    TRY(ALLOCATE(&job->memory, places[LONGITUDE], source->step_count, error));
    TRY(ALLOCATE(&job->memory, places[LATITUDE], source->step_count, error));
    *path = (seaheat_path){.longitudes = places[LONGITUDE], .latitudes = places[LATITUDE]};
    /* A track has no day without a cell. */
    for (size_t step = 0; step < source->step_count && (path->count == 0 || self->cells > 0);
         step++) {
        *self = (tracing){source, self->track, .days = self->days};
        TRY(check_progress(&job->run, "following the track",
                           (double)step / (double)source->step_count, error));
        TRY(saved_scan(source, source->sea_variable, step, 0, &all, trace_cell, self, error));
        if (self->cells > 0) {
            const position centre = position_towards(self->direction);
            path->last_day = public_date(source->steps[step]);
            path->first_day = path->count == 0 ? path->last_day : path->first_day;
            places[LONGITUDE][path->count] = centre.longitude;
            places[LATITUDE][path->count++] = centre.latitude;
        }
    }
    if (path->count == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no track %d", source->path, self->track);
    }
    return SEAHEAT_OK;
}

/* With a margin that shows where it lies. */
static void frame_footprint(extraction *job, const double *days)
{
    const grid *cells = &job->source.cells;
    const double middle = job->path.longitudes[job->path.count / 2];
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (size_t cell = 0; cell < grid_cells(cells); cell++) {
        for (int which = LATITUDE; days[cell] > 0 && which <= LONGITUDE; which++) {
            double place = coordinate_at(cells, which, cell / cells->shape[COLUMNS],
                                         cell % cells->shape[COLUMNS]);
            place = which == LONGITUDE ? remainder(place - middle, 360) : place;
            low[which] = fmin(low[which], place);
            high[which] = fmax(high[which], place);
        }
    }
    const double cell =
        fabs(coordinate_at(cells, LATITUDE, 1 % cells->shape[ROWS], 1 % cells->shape[COLUMNS]) -
             coordinate_at(cells, LATITUDE, 0, 0));
    const double margin = fmax(fmax(5, 3 * cell), 0.15 * fmax(high[0] - low[0], high[1] - low[1]));
    seaheat_excerpt_options *options = &job->options;
    options->has_region = high[LONGITUDE] - low[LONGITUDE] + 2 * margin < 300;
    options->west = remainder(middle + low[LONGITUDE] - margin, 360);
    options->east = remainder(middle + high[LONGITUDE] + margin, 360);
    options->south = fmax(low[LATITUDE] - margin, -90);
    options->north = fmin(high[LATITUDE] + margin, 90);
}

seaheat_status extract_footprint(extraction *job, seaheat_error *error)
{
    const size_t cells = grid_cells(&job->source.cells);
    if (cells == 0 || is_stacked(&job->source.cells) || !grid_has_places(&job->source.cells)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no map with latitudes and longitudes, which --track needs",
                    job->source.path);
    }
    tracing trace = {&job->source, .track = job->options.track};
    TRY(ALLOCATE(&job->source.memory, trace.days, cells, error));
    for (size_t i = 0; i < cells; i++) {
        trace.days[i] = NAN;
    }
    TRY(follow_track(job, &trace, error));
    if (!job->options.has_region) {
        frame_footprint(job, trace.days);
    }
    job->footprint = trace.days;
    job->facts.path = &job->path;
    TRY(extract_map(job, error));
    const short_text name = short_print("days in track %d", trace.track);
    return name_excerpt(job, &(product_variable){"days", name.text, .units = "day"}, error);
}
