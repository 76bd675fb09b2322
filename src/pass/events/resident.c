/* Detection on an array on a device. A thread has the device take a band of cells through all
 * searched days, and fetches the results while those of other threads are at work. */

#include <string.h>

#include "base/numbers.h"
#include "kernel/events/steps.h"
#include "pass/events/annual.h"
#include "pass/events/resident_rows.h"
#include "pass/events/trend.h"
#include "product/daily.h"

/* Several bands at once keep a device busy, and their threads share the storing of the results. */
#define BAND_CELLS (256 * STRIP_CELLS)
#define MOST_THREADS 16

/* There is room for an event in this many days of each cell. A band with more takes turns. */
#define DAYS_FOR_AN_EVENT 100

/* Results come back through this much pinned memory. */
#define LANDING_BYTES (2 * MIB)

/* What is on the device beside the band's rows. */
typedef enum {
    SLOT_MARKS,
    MARKS,
    CENSUS,
    STARTS,
    EVENTS,
    TALLIES,
    COVERED,
    ANNUAL,
    ANOMALIES,
    CATEGORIES,
    BLOCK_COUNT
} block;

typedef struct {
    const event_pass *work;
    uint64_t events;
    day_span reach;

    workspace place;
    band_rows rows;
    detection_step step;
    /* These are on the host. */
    void *landing;
    cell_census *census;
    size_t *starts;
} searcher;

static size_t event_room(const event_pass *work)
{
    return size_max(band_width(work) * detection_days(work->job) / DAYS_FOR_AN_EVENT,
                    most_cell_events(work->job));
}

static void size_blocks(const event_pass *work, size_t bytes[BLOCK_COUNT])
{
    const size_t cells = band_width(work);
    const size_t years = (size_t)work->job->years;
    const size_t set_row = cells / STRIP_CELLS * sizeof(cell_set);
    const size_t row = cells * sizeof(double);
    memset(bytes, 0, BLOCK_COUNT * sizeof *bytes);
    bytes[SLOT_MARKS] = set_row * MAX_SLOTS * SLOT_MARK_KINDS;
    bytes[MARKS] = searched_days(work->job) * MARK_KINDS * set_row;
    bytes[CENSUS] = cells * sizeof(cell_census);
    bytes[STARTS] = cells * sizeof(size_t);
    if (work->parts & SEAHEAT_EVENTS) {
        bytes[EVENTS] = event_room(work) * sizeof(event);
    }
    if (work->parts & SEAHEAT_ANNUAL) {
        bytes[TALLIES] = years * cells * sizeof(year_tally);
        bytes[COVERED] = ANNUAL_VARIABLES * years * row;
        bytes[ANNUAL] = ANNUAL_VARIABLES * (years + TREND_LAYERS) * row;
    }
    if (work->parts & SEAHEAT_DAILY) {
        bytes[ANOMALIES] = bytes[CATEGORIES] = detection_days(work->job) * row;
    }
}

static size_t table_bytes(const event_pass *work)
{
    return searched_days(work->job) * (sizeof(band_day) + sizeof(day_place) + sizeof(int32_t));
}

static size_t device_bytes(const event_pass *work)
{
    size_t bytes[BLOCK_COUNT];
    size_blocks(work, bytes);
    size_t total = band_rows_bytes(work) + table_bytes(work);
    for (int i = 0; i < BLOCK_COUNT; i++) {
        total += bytes[i];
    }
    return total;
}

static size_t landing_bytes(const event_pass *work)
{
    return size_max(LANDING_BYTES, band_width(work) * sizeof(double));
}

static size_t host_bytes(const event_pass *work)
{
    return landing_bytes(work) + table_bytes(work) +
           band_width(work) * (sizeof(cell_census) + sizeof(size_t));
}

seaheat_status plan_resident_detection(event_pass *self, arena *memory, seaheat_error *error)
{
    const size_t room = device_room(self->source->card);
    const size_t threads = size_min((size_t)self->run->threads, MOST_THREADS);
    const size_t cells = grid_cells(self->job->source->grid);
    size_t *width = &self->plan.shape.band_cells;
    *width = size_min(BAND_CELLS, round_up(divide_up(cells, threads), STRIP_CELLS));
    while (*width > STRIP_CELLS && threads * device_bytes(self) > room) {
        *width -= STRIP_CELLS;
    }
    seaheat_run_options fitted = *self->run;
    fitted.threads = (int)size_min(threads, size_max(room / device_bytes(self), 1));
    TRY(fit_threads(&fitted, 0, host_bytes(self), error));
    return plan_on_device(self->source, *width, fitted.threads, memory, &self->plan, error);
}

static seaheat_status allocate_blocks(searcher *self, seaheat_error *error)
{
    size_t bytes[BLOCK_COUNT];
    void *blocks[BLOCK_COUNT] = {NULL};
    size_blocks(self->work, bytes);
    for (int i = 0; i < BLOCK_COUNT; i++) {
        if (bytes[i] > 0) {
            TRY(workspace_allocate(&self->place, MEMORY_DEVICE, bytes[i], &blocks[i], error));
        }
    }
    detection_step *step = &self->step;
    step->view.slot_marks = blocks[SLOT_MARKS];
    step->view.marks = blocks[MARKS];
    step->census = blocks[CENSUS];
    step->starts = blocks[STARTS];
    step->events = blocks[EVENTS];
    step->tallies = blocks[TALLIES];
    step->covered = blocks[COVERED];
    step->annual = blocks[ANNUAL];
    step->anomalies = blocks[ANOMALIES];
    step->categories = blocks[CATEGORIES];
    return SEAHEAT_OK;
}

static seaheat_status share_days(searcher *self, seaheat_error *error)
{
    const event_pass *work = self->work;
    band *view = &self->step.view;
    const size_t count = searched_days(work->job);
    const size_t strips = band_width(work) / STRIP_CELLS;
    band_day *days = arena_array(&self->place.memory, count, sizeof *days);
    if (!days) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t day = 0; day < count; day++) {
        const size_t row = (size_t)work->places[day].slot;
        cell_set *marks = view->marks + day * MARK_KINDS * strips;
        const cell_set *slot_marks = view->slot_marks + row * SLOT_MARK_KINDS * strips;
        days[day] = (band_day){.samples = self->rows.samples + day * sample_row_bytes(work),
                               .means = self->step.means + row * band_width(work),
                               .thresholds = self->step.thresholds + row * band_width(work),
                               .defined = slot_marks,
                               .classless = slot_marks + strips,
                               .present = marks,
                               .hot = marks + strips,
                               .inside = marks + 2 * strips};
    }
    const void *shared;
    TRY(workspace_share(&self->place, days, count * sizeof *days, &shared, error));
    view->days = (band_day *)shared;
    TRY(workspace_share(&self->place, work->places, count * sizeof *work->places, &shared, error));
    view->places = shared;
    return SEAHEAT_OK;
}

static seaheat_status share_years(searcher *self, seaheat_error *error)
{
    const event_pass *work = self->work;
    const size_t count = (size_t)work->job->years;
    period_year *years = arena_array(&self->place.memory, count, sizeof *years);
    const double *quantiles = list_quantiles(work->job->years, &self->place.memory);
    if (!years || !quantiles) {
        return OUT_OF_MEMORY(error);
    }
    const day_span period = self->step.view.period;
    for (int year = 0, day = period.first; year < work->job->years; year++) {
        const int first = day;
        while (day < period.end && work->places[day].year == year) {
            day++;
        }
        years[year] =
            (period_year){{first, day}, least_valid_days(work->job, work->job->first_year + year)};
    }
    const void *shared;
    TRY(workspace_share(&self->place, years, count * sizeof *years, &shared, error));
    self->step.years = shared;
    TRY(workspace_share(&self->place, quantiles, count * sizeof(double), &shared, error));
    self->step.quantiles = shared;
    return SEAHEAT_OK;
}

static seaheat_status equip(searcher *self, seaheat_error *error)
{
    const event_pass *work = self->work;
    workspace *place = &self->place;
    TRY(workspace_open(place, error));
    TRY(band_rows_create(&self->rows, self->work, place, error));
    self->step = (detection_step){.view = empty_band(work->job, NULL),
                                  .stride = band_width(work),
                                  .means = self->rows.curves[MEAN_CURVE],
                                  .thresholds = self->rows.curves[THRESHOLD_CURVE],
                                  .year_count = work->job->years};
    band *view = &self->step.view;
    view->batch = view->window = (day_span){0, view->searched_days};
    TRY(allocate_blocks(self, error));
    TRY(share_days(self, error));
    if (work->parts & SEAHEAT_ANNUAL) {
        TRY(share_years(self, error));
    }
    TRY(workspace_allocate(place, MEMORY_PINNED, landing_bytes(work), &self->landing, error));
    self->census = arena_array(&place->memory, band_width(work), sizeof *self->census);
    self->starts = arena_array(&place->memory, band_width(work) + 1, sizeof *self->starts);
    return self->census && self->starts ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status take_step(searcher *self, step_kind kind, size_t rows, size_t items,
                                seaheat_error *error)
{
    self->step.kind = kind;
    self->step.rows = rows;
    self->step.items = items;
    return self->place.card->calls->detect(self->place.work, &self->step, error);
}

static seaheat_status land(const searcher *self, const void *from, size_t bytes,
                           seaheat_error *error)
{
    TRY(self->place.card->calls->copy(self->place.work, COPY_TO_HOST, self->landing, from, bytes,
                                      error));
    return workspace_await(&self->place, error);
}

static seaheat_status fetch(const searcher *self, void *to, const void *from, size_t bytes,
                            seaheat_error *error)
{
    for (size_t done = 0; done < bytes; done += LANDING_BYTES) {
        const size_t piece = size_min(LANDING_BYTES, bytes - done);
        TRY(land(self, (const char *)from + done, piece, error));
        memcpy((char *)to + done, self->landing, piece);
    }
    return SEAHEAT_OK;
}

/* From the band's rows to its place in rows of all cells. */
static seaheat_status fetch_rows(const searcher *self, double *to, const double *from, size_t rows,
                                 seaheat_error *error)
{
    const cell_span *cells = &self->step.view.cells;
    const size_t stride = self->step.stride;
    const size_t at_once = landing_bytes(self->work) / (stride * sizeof(double));
    for (size_t first = 0; first < rows; first += at_once) {
        const size_t count = size_min(at_once, rows - first);
        TRY(land(self, from + first * stride,
                 ((count - 1) * stride + cells->count) * sizeof(double), error));
        for (size_t row = 0; row < count; row++) {
            memcpy(to + (first + row) * grid_cells(self->work->job->source->grid) + cells->first,
                   (const double *)self->landing + row * stride, cells->count * sizeof(double));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status mark_days(searcher *self, seaheat_error *error)
{
    const band *view = &self->step.view;
    TRY(band_rows_gather(&self->rows, &view->cells, error));
    TRY(take_step(self, STEP_CURVES, (size_t)self->work->curves->slots.table.count, view->strips,
                  error));
    TRY(take_step(self, STEP_COMPARISON, (size_t)view->searched_days,
                  view->strips * STRIP_CELLS / OCTET_CELLS, error));
    return take_step(self, STEP_RUNS, 1, view->strips, error);
}

/* Gives each cell the place of its events, so that they come out in order. */
static seaheat_status count_events(searcher *self, pass_totals *totals, seaheat_error *error)
{
    const size_t cells = self->step.view.cells.count;
    TRY(take_step(self, STEP_CENSUS, 1, cells, error));
    TRY(fetch(self, self->census, self->step.census, cells * sizeof *self->census, error));

    for (size_t cell = 0; cell < cells; cell++) {
        self->starts[cell + 1] = self->starts[cell] + (size_t)self->census[cell].events;
        totals->has_values |= self->census[cell].is_judged;
        self->reach = joined_spans(self->reach, self->census[cell].reach);
    }
    self->events += self->starts[cells];
    return self->place.card->calls->copy(self->place.work, COPY_TO_DEVICE,
                                         (void *)self->step.starts, self->starts,
                                         cells * sizeof *self->starts, error);
}

static seaheat_status list_events(searcher *self, size_t tile_index, seaheat_error *error)
{
    const cell_span *cells = &self->step.view.cells;
    const size_t *starts = self->starts;
    const size_t room = event_room(self->work);
    event *events;
    TRY(list_open(&self->work->results->lists, tile_index, starts[cells->count], &events, error));
    for (size_t first = 0, end = 0; first < cells->count; first = end) {
        do {
            end++;
        } while (end < cells->count && starts[end + 1] - starts[first] <= room);
        self->step.first_cell = first;
        TRY(take_step(self, STEP_EVENTS, 1, end - first, error));
        TRY(fetch(self, events + starts[first], self->step.events,
                  (starts[end] - starts[first]) * sizeof *events, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status finish_annual(searcher *self, seaheat_error *error)
{
    const size_t years = (size_t)self->step.year_count;
    TRY(take_step(self, STEP_ANNUAL, ANNUAL_VARIABLES, self->step.view.cells.count, error));
    for (annual_variable which = 0; which < ANNUAL_VARIABLES; which++) {
        void *const *arrays = self->work->results->annual->arrays + annual_index(which);
        const double *from = self->step.annual + which * (years + TREND_LAYERS) * self->step.stride;
        for (int i = 0; i < (has_trend(which) ? 1 + TREND_LAYERS : 1); i++) {
            const size_t rows = i == 0 ? years : 1;
            TRY(fetch_rows(self, arrays[i], from, rows, error));
            from += rows * self->step.stride;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status describe_days(searcher *self, seaheat_error *error)
{
    const sink *daily = self->work->results->daily;
    const size_t days = detection_days(self->work->job);
    TRY(take_step(self, STEP_DAILY, days, self->step.view.cells.count, error));
    TRY(fetch_rows(self, daily->arrays[DAILY_ANOMALY], self->step.anomalies, days, error));
    return fetch_rows(self, daily->arrays[DAILY_CATEGORY], self->step.categories, days, error);
}

static seaheat_status search_band(void *context, const band_task *task, seaheat_error *error)
{
    searcher *self = context;
    const int parts = self->work->parts;
    band *view = &self->step.view;
    view->cells = (cell_span){whole_grid(self->work->job->source->grid),
                              task->cells.tile.first[COLUMNS], task->cells.count};
    view->strips = divide_up(view->cells.count, STRIP_CELLS);
    TRY(mark_days(self, error));
    TRY(count_events(self, task->totals, error));
    if (parts & SEAHEAT_ANNUAL) {
        TRY(take_step(self, STEP_VALID_DAYS, (size_t)self->step.year_count, view->strips, error));
    }
    if (parts & SEAHEAT_EVENTS) {
        TRY(list_events(self, task->tile_index, error));
    } else if (parts & SEAHEAT_ANNUAL) {
        TRY(take_step(self, STEP_EVENTS, 1, view->cells.count, error));
    }
    if (parts & SEAHEAT_ANNUAL) {
        TRY(finish_annual(self, error));
    }
    if (parts & SEAHEAT_DAILY) {
        TRY(describe_days(self, error));
    }
    return workspace_await(&self->place, error);
}

static seaheat_status take_bands(void *searchers, team *own, int thread, seaheat_error *error)
{
    searcher *self = (searcher *)searchers + thread;
    seaheat_status status = equip(self, error);
    if (status == SEAHEAT_OK) {
        status = serve_team(own, search_band, self, error);
    }
    return workspace_close(&self->place, status, error);
}

seaheat_status run_resident_detection(const event_pass *self, detection_totals *totals,
                                      seaheat_error *error)
{
    searcher searchers[MOST_THREADS];
    for (int i = 0; i < self->plan.shape.threads; i++) {
        searchers[i] =
            (searcher){.work = self, .reach = totals->reach, .place = {.card = self->source->card}};
    }
    const team_work all = {detection_name(self), &self->plan, self->source, .member = take_bands,
                           .context = searchers};
    TRY(run_teams(self->run, &all, &totals->pass, error));
    for (int i = 0; i < self->plan.shape.threads; i++) {
        totals->events += searchers[i].events;
        totals->reach = joined_spans(totals->reach, searchers[i].reach);
    }
    return SEAHEAT_OK;
}
