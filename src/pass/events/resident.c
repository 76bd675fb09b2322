/* Detection on a card. A thread has the card take a band of cells through all searched days, and
 * fetches the results while those of other threads are at work. */
#include <string.h>

#include "kernel/events/steps.h"
#include "pass/events/lister.h"
#include "pass/events/resident_rows.h"
#include "pass/space/watcher.h"
#include "product/daily.h"
#include "product/event_writer.h"
#include "source/array/device.h"

/* For an array. Several bands at once keep a card busy, and their threads share the storing of the
 * results. */
#define BAND_CELLS (256 * STRIP_CELLS)
#define MOST_THREADS 16

/* There is room for an event in this many days of each cell. A band with more takes turns. */
#define DAYS_FOR_AN_EVENT 100

/* Of daily results, coverage and tracks. */
#define DAYS_AT_ONCE 128

/* What is on the card beside the band's rows. */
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
    SHOWN,
    LATEST,
    BLOCK_COUNT
} block;

typedef struct {
    const event_pass *work;
    station *post;
    band_rows rows;
    detection_step step;
    day_span reach;

    /* These are on the host. */
    lister list;
    watcher watch;
    size_t *places; /* of each cell in the band's span */
    size_t *starts;
    size_t cell; /* the next whose events are to be listed */
} searcher;

static size_t card_events(const event_pass *work, size_t cells)
{
    return size_max(cells * listed_days(work->search) / DAYS_FOR_AN_EVENT,
                    most_cell_events(work->search));
}

/* Returns their sum. */
static size_t size_blocks(const event_pass *work, size_t cells, size_t bytes[BLOCK_COUNT])
{
    const size_t years = (size_t)work->search->years;
    const size_t set_row = cells / STRIP_CELLS * sizeof(cell_set);
    const size_t row = cells * sizeof(double);
    memset(bytes, 0, BLOCK_COUNT * sizeof *bytes);
    bytes[SLOT_MARKS] = set_row * curve_slots(work) * SLOT_MARK_KINDS;
    bytes[MARKS] = searched_days(work->search) * MARK_KINDS * set_row;
    bytes[CENSUS] = cells * sizeof(cell_census);
    bytes[STARTS] = cells * sizeof(size_t);
    if (work->parts & SEAHEAT_EVENTS) {
        bytes[EVENTS] = card_events(work, cells) * sizeof(event);
    }
    if (work->parts & SEAHEAT_ANNUAL) {
        bytes[TALLIES] = years * cells * sizeof(year_tally);
        bytes[ANNUAL] = ANNUAL_VARIABLES * (years + TREND_LAYERS) * row;
    }
    if (work->parts & SEAHEAT_DAILY) {
        bytes[ANOMALIES] = bytes[CATEGORIES] = DAYS_AT_ONCE * row;
    }
    if (work->parts & SPACE_PARTS) {
        bytes[SHOWN] = cells / STRIP_CELLS * DAYS_AT_ONCE * sizeof(strip_day);
    }
    if (work->parts & SEAHEAT_LATEST) {
        bytes[LATEST] = LATEST_VARIABLES * row;
    }
    size_t total = 0;
    for (int i = 0; i < BLOCK_COUNT; i++) {
        total += bytes[i];
    }
    return total;
}

size_t searcher_card_bytes(const event_pass *self, size_t cells)
{
    size_t bytes[BLOCK_COUNT];
    return band_rows_bytes(self, cells) + searched_days(self->search) * sizeof(day_place) +
           size_blocks(self, cells, bytes);
}

size_t searcher_host_bytes(const event_pass *self, size_t cells)
{
    return watcher_bytes(self, cells) + 2 * cells * sizeof(size_t) +
           2 * searched_days(self->search) * sizeof(int32_t) +
           (self->parts & SEAHEAT_EVENTS ? piece_capacity(self->search) * sizeof(event) : 0);
}

static size_t array_band_bytes(const event_pass *self, size_t cells)
{
    return searcher_card_bytes(self, cells) + station_card_bytes(self->source, cells);
}

seaheat_status plan_resident_detection(event_pass *self, arena *memory, seaheat_error *error)
{
    TRY(self->recipe ? plan_sweeping(self->recipe, memory, error) : SEAHEAT_OK);
    const size_t room = device_room(self->source->card);
    const size_t threads = size_min((size_t)self->source->run->threads, MOST_THREADS);
    const size_t cells = grid_cells(self->search->source->grid);
    size_t width = size_min(BAND_CELLS, round_up(divide_up(cells, threads), STRIP_CELLS));
    while (width > STRIP_CELLS && threads * array_band_bytes(self, width) > room) {
        width -= STRIP_CELLS;
    }
    seaheat_run_options fitted = *self->source->run;
    fitted.threads = (int)size_min(threads, size_max(room / array_band_bytes(self, width), 1));
    TRY(fit_threads(&fitted, 0, station_host_bytes(width) + searcher_host_bytes(self, width),
                    error));
    return plan_on_device(self->source, width, fitted.threads, memory, &self->plan, error);
}

/* ---- Equipping a thread -------------------------------------------------------------------- */

static seaheat_status allocate_blocks(searcher *self, seaheat_error *error)
{
    size_t bytes[BLOCK_COUNT];
    void *blocks[BLOCK_COUNT] = {0};
    size_blocks(self->work, station_stride(self->post), bytes);
    for (int i = 0; i < BLOCK_COUNT; i++) {
        if (bytes[i] > 0) {
            TRY(workspace_allocate(&self->post->place, MEMORY_DEVICE, bytes[i], &blocks[i], error));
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
    step->shown = blocks[SHOWN];
    step->latest = blocks[LATEST];
    return SEAHEAT_OK;
}

static seaheat_status share_tables(searcher *self, seaheat_error *error)
{
    workspace *place = &self->post->place;
    band *view = &self->step.view;
    annual_work *annual = &self->step.annual;
    const size_t years = (size_t)annual->year_count;
    const void *shared;
    TRY(workspace_share(place, view->places, (size_t)view->searched_days * sizeof(day_place),
                        &shared, error));
    view->places = shared;
    TRY(workspace_share(place, annual->years, years * sizeof(period_year), &shared, error));
    annual->years = shared;
    TRY(workspace_share(place, annual->quantiles, years * sizeof(double), &shared, error));
    annual->quantiles = shared;
    return SEAHEAT_OK;
}

static seaheat_status equip(searcher *self, const event_harvest *all, int thread,
                            seaheat_error *error)
{
    const event_pass *work = self->work;
    const size_t cells = station_stride(self->post);
    arena *memory = &self->post->place.memory;
    self->step = (detection_step){.view = work->blank, .annual = work->annual};
    band *view = &self->step.view;
    self->step.daily_stride = self->step.annual.stride = cells;
    view->most_strips = view->kind_stride = cells / STRIP_CELLS;
    view->day_stride = MARK_KINDS * view->kind_stride;
    TRY(band_rows_open(&self->rows, work, self->post, error));
    TRY(allocate_blocks(self, error));
    TRY(share_tables(self, error));
    TRY(ALLOCATE(memory, self->places, cells, error));
    TRY(ALLOCATE(memory, self->starts, cells + 1, error));
    TRY(watcher_open(&self->watch, work, thread, memory, error));
    return lister_open(&self->list, all, memory, error);
}

/* ---- A band -------------------------------------------------------------------------------- */

/* A band that is all land has nothing to launch. */
static seaheat_status take_step(searcher *self, step_kind kind, size_t rows, size_t items,
                                seaheat_error *error)
{
    const workspace *place = &self->post->place;
    self->step.kind = kind;
    self->step.rows = rows;
    self->step.items = items;
    return items > 0 ? place->card->calls->detect(place->work, &self->step, error) : SEAHEAT_OK;
}

static seaheat_status mark_days(searcher *self, seaheat_error *error)
{
    band *view = &self->step.view;
    TRY(band_rows_gather(&self->rows, self->places, view, error));
    const size_t octets = view->strips * STRIP_CELLS / OCTET_CELLS;
    const size_t blocks = divide_up((size_t)view->searched_days, BLOCK_DAYS);
    TRY(take_step(self, STEP_CURVES, curve_slots(self->work), octets, error));
    TRY(take_step(self, STEP_COMPARISON, (size_t)view->searched_days, octets, error));
    for (self->step.pass = 0; self->step.pass < run_passes(view); self->step.pass++) {
        TRY(take_step(self, STEP_RUNS, blocks, view->strips, error));
    }
    return take_step(self, STEP_JOINS, blocks, view->strips, error);
}

static seaheat_status add_census(void *context, size_t first, size_t count, const void *items,
                                 seaheat_error *error)
{
    (void)error;
    searcher *self = context;
    const cell_census *census = items;
    for (size_t i = 0; i < count; i++) {
        self->starts[first + i + 1] = self->starts[first + i] + (size_t)census[i].events;
        self->post->task->totals->has_values |= census[i].is_judged;
        self->reach = joined_spans(self->reach, census[i].reach);
    }
    return SEAHEAT_OK;
}

/* Gives each cell the place of its events, so that they come out in order. */
static seaheat_status count_events(searcher *self, seaheat_error *error)
{
    channel *link = &self->post->link;
    const size_t cells = self->step.view.cells;
    TRY(take_step(self, STEP_CENSUS, 1, cells, error));
    TRY(station_await(self->post, error));
    TRY(channel_fetch(link, self->step.census, sizeof(cell_census), cells, add_census, self,
                      error));
    TRY(channel_send(link, (void *)self->step.starts, self->starts, cells * sizeof *self->starts,
                     error));
    return channel_flush(link, error);
}

static seaheat_status begin_next_cell(searcher *self, seaheat_error *error)
{
    const size_t cell = self->cell++;
    const size_t events = self->starts[cell + 1] - self->starts[cell];
    return events > 0 ? begin_cell(&self->list, self->places[cell], events, error) : SEAHEAT_OK;
}

static seaheat_status take_events(void *context, size_t first, size_t count, const void *items,
                                  seaheat_error *error)
{
    searcher *self = context;
    const size_t start = self->starts[self->step.first_cell] + first;
    for (size_t done = 0; done < count;) {
        while (self->starts[self->cell] == start + done) {
            TRY(begin_next_cell(self, error));
        }
        const size_t length = size_min(self->starts[self->cell] - (start + done), count - done);
        list_events(&self->list, (const event *)items + done, length);
        done += length;
    }
    return SEAHEAT_OK;
}

static seaheat_status fetch_events(searcher *self, seaheat_error *error)
{
    station *post = self->post;
    const size_t *starts = self->starts;
    const size_t cells = self->step.view.cells;
    const size_t room = card_events(self->work, station_stride(post));
    for (size_t first = 0, end = 0; first < cells; first = end) {
        do {
            end++;
        } while (end < cells && starts[end + 1] - starts[first] <= room);
        self->step.first_cell = first;
        TRY(take_step(self, STEP_EVENTS, 1, end - first, error));
        TRY(take_step(self, STEP_ONGOING, 1, end - first, error));
        TRY(station_await(post, error));
        TRY(channel_fetch(&post->link, self->step.events, sizeof(event),
                          starts[end] - starts[first], take_events, self, error));
        station_lap(post, &post->task->totals->write_seconds);
    }
    return SEAHEAT_OK;
}

static seaheat_status sum_events_up(searcher *self, seaheat_error *error)
{
    const int parts = self->work->parts;
    const band *view = &self->step.view;
    self->cell = 0;
    begin_listing(&self->list, self->post->task);
    if (parts & SEAHEAT_ANNUAL) {
        TRY(take_step(self, STEP_VALID_DAYS, (size_t)self->step.annual.year_count, view->strips,
                      error));
    }
    if (parts & SEAHEAT_EVENTS) {
        TRY(fetch_events(self, error));
    } else if (parts & SEAHEAT_ANNUAL) {
        TRY(take_step(self, STEP_EVENTS, 1, view->cells, error));
    }
    while (self->cell < view->cells) {
        TRY(begin_next_cell(self, error));
    }
    return end_listing(&self->list, error);
}

static seaheat_status write_years(searcher *self, seaheat_error *error)
{
    const annual_work *annual = &self->step.annual;
    const size_t years = (size_t)annual->year_count;
    TRY(take_step(self, STEP_ANNUAL, years, self->step.view.cells, error));
    TRY(take_step(self, STEP_TRENDS, ANNUAL_VARIABLES, self->step.view.cells, error));
    if (annual->takes_sen) {
        TRY(take_step(self, STEP_SEN_TRENDS, ANNUAL_VARIABLES, self->step.view.cells, error));
    }
    for (int i = 0; i < self->work->fields.count; i++) {
        const annual_field *own = &self->work->fields.items[i];
        const card_rows rows = {self->work->results->annual, i,
                                annual_layer(annual, own->statistic, own->first_layer),
                                .steps = own->steps};
        TRY(station_write(self->post, &rows, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status write_days(searcher *self, seaheat_error *error)
{
    const sink *daily = self->work->results->daily;
    const size_t days = detection_days(self->work->search);
    detection_step *step = &self->step;
    for (size_t first = 0; first < days && !self->post->task->progress->stopping;
         first += DAYS_AT_ONCE) {
        const size_t count = size_min(DAYS_AT_ONCE, days - first);
        step->first_day = step->view.period.first + (int)first;
        TRY(take_step(self, STEP_DAILY, count, step->view.cells, error));
        TRY(station_write(
            self->post,
            &(card_rows){daily, DAILY_ANOMALY, step->anomalies, .first_step = first, count},
            error));
        TRY(station_write(
            self->post,
            &(card_rows){daily, DAILY_CATEGORY, step->categories, .first_step = first, count},
            error));
    }
    return SEAHEAT_OK;
}

static seaheat_status take_shown(void *context, size_t first, size_t count, const void *items,
                                 seaheat_error *error)
{
    searcher *self = context;
    const detection_step *step = &self->step;
    for (size_t done = 0, length; done < count; done += length) {
        const size_t strip = (first + done) / step->rows;
        const size_t day = (first + done) % step->rows;
        length = size_min(step->rows - day, count - done);
        watcher_turn_to(&self->watch, self->post->task, self->places + strip * STRIP_CELLS,
                        strip_cells(&step->view, strip));
        TRY(watch_days(&self->watch, step->first_day + (int)day, length,
                       (const strip_day *)items + done, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status watch_period(searcher *self, seaheat_error *error)
{
    detection_step *step = &self->step;
    const day_span days = step->view.period;
    for (step->first_day = days.first;
         step->first_day < days.end && !self->post->task->progress->stopping;
         step->first_day += DAYS_AT_ONCE) {
        const size_t count = size_min(DAYS_AT_ONCE, (size_t)(days.end - step->first_day));
        TRY(take_step(self, STEP_SIGHTING, count, step->view.strips * STRIP_CELLS / OCTET_CELLS,
                      error));
        TRY(station_await(self->post, error));
        TRY(channel_fetch(&self->post->link, step->shown, sizeof(strip_day),
                          step->view.strips * count, take_shown, self, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status fetch_latest(searcher *self, seaheat_error *error)
{
    const detection_step *step = &self->step;
    TRY(take_step(self, STEP_LATEST, 1, step->view.cells, error));
    for (int i = 0; i < LATEST_VARIABLES; i++) {
        const card_rows row = {self->work->results->latest, i,
                               step->latest + (size_t)i * step->daily_stride, .steps = 1};
        TRY(station_write(self->post, &row, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status search_band(void *context, const band_task *task, seaheat_error *error)
{
    searcher *self = context;
    const int parts = self->work->parts;
    band *view = &self->step.view;
    view->cells = task->sea_cells;
    view->strips = divide_up(view->cells, STRIP_CELLS);
    list_sea_places(&self->post->rows, self->places);
    TRY(mark_days(self, error));
    if (task->progress->stopping) {
        return SEAHEAT_OK;
    }
    TRY(count_events(self, error));
    TRY(sum_events_up(self, error));
    TRY(parts & SEAHEAT_ANNUAL ? write_years(self, error) : SEAHEAT_OK);
    TRY(parts & SPACE_PARTS ? watch_period(self, error) : SEAHEAT_OK);
    TRY(parts & SEAHEAT_LATEST ? fetch_latest(self, error) : SEAHEAT_OK);
    return parts & SEAHEAT_DAILY ? write_days(self, error) : SEAHEAT_OK;
}

static seaheat_status equip_and_serve(searcher *self, const event_harvest *all, int thread,
                                      seaheat_error *error)
{
    TRY(equip(self, all, thread, error));
    TRY(serve_station(self->post, search_band, self, error));
    return end_watching(&self->watch, error);
}

static seaheat_status take_bands(void *context, station *own, int thread, seaheat_error *error)
{
    const event_harvest *all = context;
    searcher self = {all->pass, own, .reach = all->pass->blank.period};
    const seaheat_status status = equip_and_serve(&self, all, thread, error);
    all->reaches[thread] = self.reach;
    lister_close(&self.list);
    watcher_close(&self.watch);
    band_rows_close(&self.rows);
    return status;
}

seaheat_status search_on_cards(const team_work *teams, pass_totals *totals, seaheat_error *error)
{
    const event_pass *pass = ((const event_harvest *)teams->context)->pass;
    const card_work work = {*teams, searcher_card_bytes(pass, pass->plan.shape.band_cells),
                            .member = take_bands};
    return run_stations(&work, totals, error);
}
