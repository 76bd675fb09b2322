/* Detection on an array on a device. A thread has the device take a band of cells through all
 * searched days, and fetches the results while those of other threads are at work. */

#include <string.h>

#include "base/numbers.h"
#include "kernel/events/steps.h"
#include "pass/events/resident_rows.h"
#include "product/annual.h"
#include "product/daily.h"
#include "product/event_writer.h"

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
    cell_span cells;
    detection_step step;
    /* These are on the host. */
    void *landing;
    cell_census *census;
    size_t *starts;
} searcher;

static size_t device_events(const event_pass *work)
{
    return size_max(band_width(work) * detection_days(work->search) / DAYS_FOR_AN_EVENT,
                    most_cell_events(work->search));
}

/* Returns their sum. */
static size_t size_blocks(const event_pass *work, size_t bytes[BLOCK_COUNT])
{
    const size_t cells = band_width(work);
    const size_t years = (size_t)work->search->years;
    const size_t set_row = cells / STRIP_CELLS * sizeof(cell_set);
    const size_t row = cells * sizeof(double);
    memset(bytes, 0, BLOCK_COUNT * sizeof *bytes);
    bytes[SLOT_MARKS] = set_row * MAX_SLOTS * SLOT_MARK_KINDS;
    bytes[MARKS] = searched_days(work->search) * MARK_KINDS * set_row;
    bytes[CENSUS] = cells * sizeof(cell_census);
    bytes[STARTS] = cells * sizeof(size_t);
    if (work->parts & SEAHEAT_EVENTS) {
        bytes[EVENTS] = device_events(work) * sizeof(event);
    }
    if (work->parts & SEAHEAT_ANNUAL) {
        bytes[TALLIES] = years * cells * sizeof(year_tally);
        bytes[ANNUAL] = ANNUAL_VARIABLES * (years + TREND_LAYERS) * row;
    }
    if (work->parts & SEAHEAT_DAILY) {
        bytes[ANOMALIES] = bytes[CATEGORIES] = detection_days(work->search) * row;
    }
    size_t total = 0;
    for (int i = 0; i < BLOCK_COUNT; i++) {
        total += bytes[i];
    }
    return total;
}

static size_t table_bytes(const event_pass *work)
{
    return searched_days(work->search) * (sizeof(day_place) + sizeof(int32_t));
}

static size_t device_bytes(const event_pass *work)
{
    size_t bytes[BLOCK_COUNT];
    return band_rows_bytes(work) + table_bytes(work) + size_blocks(work, bytes);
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
    const size_t threads = size_min((size_t)self->source->run->threads, MOST_THREADS);
    const size_t cells = grid_cells(self->search->source->grid);
    size_t *width = &self->plan.shape.band_cells;
    *width = size_min(BAND_CELLS, round_up(divide_up(cells, threads), STRIP_CELLS));
    while (*width > STRIP_CELLS && threads * device_bytes(self) > room) {
        *width -= STRIP_CELLS;
    }
    seaheat_run_options fitted = *self->source->run;
    fitted.threads = (int)size_min(threads, size_max(room / device_bytes(self), 1));
    TRY(fit_threads(&fitted, 0, host_bytes(self), error));
    return plan_on_device(self->source, *width, fitted.threads, memory, &self->plan, error);
}

static seaheat_status allocate_blocks(searcher *self, seaheat_error *error)
{
    size_t bytes[BLOCK_COUNT];
    void *blocks[BLOCK_COUNT] = {0};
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
    step->annual.tallies = blocks[TALLIES];
    step->annual.layers = blocks[ANNUAL];
    step->anomalies = blocks[ANOMALIES];
    step->categories = blocks[CATEGORIES];
    return SEAHEAT_OK;
}

static seaheat_status share_tables(searcher *self, seaheat_error *error)
{
    band *view = &self->step.view;
    annual_work *annual = &self->step.annual;
    const size_t years = (size_t)annual->year_count;
    const void *shared;
    TRY(workspace_share(&self->place, view->places, (size_t)view->searched_days * sizeof(day_place),
                        &shared, error));
    view->places = shared;
    TRY(workspace_share(&self->place, annual->years, years * sizeof(period_year), &shared, error));
    annual->years = shared;
    TRY(workspace_share(&self->place, annual->quantiles, years * sizeof(double), &shared, error));
    annual->quantiles = shared;
    return SEAHEAT_OK;
}

static seaheat_status equip(searcher *self, seaheat_error *error)
{
    const event_pass *work = self->work;
    workspace *place = &self->place;
    TRY(workspace_open(place, error));
    TRY(band_rows_create(&self->rows, self->work, place, error));
    self->step = (detection_step){.view = work->blank, .annual = work->annual};
    band *view = &self->step.view;
    view->samples = self->rows.samples;
    view->row_bytes = sample_row_bytes(work);
    view->block_bytes = BLOCK_DAYS * view->row_bytes;
    view->means = self->rows.curves[MEAN_CURVE];
    view->thresholds = self->rows.curves[THRESHOLD_CURVE];
    view->curve_stride = self->step.annual.stride = band_width(work);
    view->most_strips = view->kind_stride = band_width(work) / STRIP_CELLS;
    view->day_stride = MARK_KINDS * view->kind_stride;
    TRY(allocate_blocks(self, error));
    TRY(share_tables(self, error));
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
    const cell_span *cells = &self->cells;
    const size_t stride = band_width(self->work);
    const size_t at_once = landing_bytes(self->work) / (stride * sizeof(double));
    for (size_t first = 0; first < rows; first += at_once) {
        const size_t count = size_min(at_once, rows - first);
        TRY(land(self, from + first * stride,
                 ((count - 1) * stride + cells->count) * sizeof(double), error));
        for (size_t row = 0; row < count; row++) {
            memcpy(to + (first + row) * grid_cells(self->work->search->source->grid) + cells->first,
                   (const double *)self->landing + row * stride, cells->count * sizeof(double));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status mark_days(searcher *self, seaheat_error *error)
{
    const band *view = &self->step.view;
    TRY(band_rows_gather(&self->rows, &self->cells, error));
    TRY(take_step(self, STEP_CURVES, (size_t)self->work->curves->slots.table.count, view->strips,
                  error));
    TRY(take_step(self, STEP_COMPARISON, (size_t)view->searched_days,
                  view->strips * STRIP_CELLS / OCTET_CELLS, error));
    return take_step(self, STEP_RUNS, 1, view->strips, error);
}

/* Gives each cell the place of its events, so that they come out in order. */
static seaheat_status count_events(searcher *self, pass_totals *totals, seaheat_error *error)
{
    const size_t cells = self->cells.count;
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

static seaheat_status spool_found(const searcher *self, size_t count, seaheat_error *error)
{
    detection_results *results = self->work->results;
    const size_t at_once = LANDING_BYTES / sizeof(event) / PIECE_EVENTS * PIECE_EVENTS;
    uint64_t chain = 0;
    for (size_t done = 0; done < count; done += PIECE_EVENTS) {
        if (done % at_once == 0) {
            TRY(land(self, self->step.events + done,
                     size_min(at_once, count - done) * sizeof(event), error));
        }
        TRY(spool_events(&results->events, &chain, &results->event_columns,
                         (const event *)self->landing + done % at_once,
                         size_min(PIECE_EVENTS, count - done), NULL, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status list_events(searcher *self, seaheat_error *error)
{
    const size_t *starts = self->starts;
    const size_t room = device_events(self->work);
    for (size_t first = 0, end = 0; first < self->cells.count; first = end) {
        do {
            end++;
        } while (end < self->cells.count && starts[end + 1] - starts[first] <= room);
        self->step.first_cell = first;
        TRY(take_step(self, STEP_EVENTS, 1, end - first, error));
        TRY(spool_found(self, starts[end] - starts[first], error));
    }
    return SEAHEAT_OK;
}

static seaheat_status finish_annual(searcher *self, seaheat_error *error)
{
    const size_t years = (size_t)self->step.annual.year_count;
    TRY(take_step(self, STEP_ANNUAL, years, self->cells.count, error));
    TRY(take_step(self, STEP_TRENDS, ANNUAL_VARIABLES, self->cells.count, error));
    for (annual_variable which = 0; which < ANNUAL_VARIABLES; which++) {
        void *const *arrays = self->work->results->annual->arrays + annual_index(which);
        const double *from = annual_layer(&self->step.annual, which, 0);
        for (int i = 0; i < (has_trend(which) ? 1 + TREND_LAYERS : 1); i++) {
            const size_t rows = i == 0 ? years : 1;
            TRY(fetch_rows(self, arrays[i], from, rows, error));
            from += rows * band_width(self->work);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status describe_days(searcher *self, seaheat_error *error)
{
    const sink *daily = self->work->results->daily;
    const size_t days = detection_days(self->work->search);
    TRY(take_step(self, STEP_DAILY, days, self->cells.count, error));
    TRY(fetch_rows(self, daily->arrays[DAILY_ANOMALY], self->step.anomalies, days, error));
    return fetch_rows(self, daily->arrays[DAILY_CATEGORY], self->step.categories, days, error);
}

static seaheat_status search_band(void *context, const band_task *task, seaheat_error *error)
{
    searcher *self = context;
    const int parts = self->work->parts;
    band *view = &self->step.view;
    self->cells = (cell_span){whole_grid(self->work->search->source->grid),
                              task->cells.tile.first[COLUMNS], task->cells.count};
    self->step.origin = self->cells.first;
    view->cells = self->cells.count;
    view->strips = divide_up(view->cells, STRIP_CELLS);
    TRY(mark_days(self, error));
    TRY(count_events(self, task->totals, error));
    if (parts & SEAHEAT_ANNUAL) {
        TRY(take_step(self, STEP_VALID_DAYS, (size_t)self->step.annual.year_count, view->strips,
                      error));
    }
    if (parts & SEAHEAT_EVENTS) {
        TRY(list_events(self, error));
    } else if (parts & SEAHEAT_ANNUAL) {
        TRY(take_step(self, STEP_EVENTS, 1, view->cells, error));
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
    depot stock = make_depot(self->plan.shape.threads, device_bytes(self), landing_bytes(self));
    for (int i = 0; i < self->plan.shape.threads; i++) {
        searchers[i] = (searcher){.work = self,
                                  .reach = totals->reach,
                                  .place = {self->source->card, &stock, .share = i}};
    }
    const team_work all = {detection_name(self), &self->plan, self->source, .member = take_bands,
                           .context = searchers};
    TRY(run_teams(self->source->run, &all, &totals->pass, error));
    for (int i = 0; i < self->plan.shape.threads; i++) {
        totals->events += searchers[i].events;
        totals->reach = joined_spans(totals->reach, searchers[i].reach);
    }
    return SEAHEAT_OK;
}
