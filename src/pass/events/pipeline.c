/* Carrying out the plan of detection: taking bands from their samples to their results. */
#include <limits.h>

#include "backend/cpu/searcher.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/events/curve_maker.h"
#include "pass/events/daily.h"
#include "product/annual.h"
#include "product/event_writer.h"

/* The events of a team's tile. */
typedef struct {
    atomic_uint_least64_t count;
    uint64_t chain;
} tile_events;

typedef struct {
    const event_pass *pass;
    cube_store cubes;
    tile_events *tiles; /* for each team */
    day_span *reaches;  /* for each thread */
    atomic_uint_least64_t events;
} pipeline_run;

typedef struct {
    pipeline_run *shared;
    const event_pass *pass;
    arena memory;
    char *cube_room;
    sea_band cells;
    curve_maker maker;
    array_reader *curve_reader;
    found_events found;
    double lap_start;

    /* Events that follow each other in the table, up to that cell of the grid. */
    event *listed; /* NULL unless they are wanted */
    size_t listed_count;
    size_t listed_end;
    csv_rows text;
} worker;

static void lap(worker *self, double *seconds)
{
    const double now = seconds_now();
    *seconds += now - self->lap_start;
    self->lap_start = now;
}

static seaheat_status spool_listed(worker *self, const band_task *task, seaheat_error *error)
{
    detection_results *results = self->pass->results;
    const size_t count = self->listed_count;
    self->listed_count = 0;
    return count == 0
               ? SEAHEAT_OK
               : spool_events(&results->events, &self->shared->tiles[task->team].chain,
                              &results->event_columns, self->listed, count, &self->text, error);
}

/* An earlier run, with other tiles, may have finished some cells of this one. */
static bool was_finished(const band_task *task, const grid *all, size_t number)
{
    const size_t width = all->shape[COLUMNS];
    const rectangle cell = {{number / width, number % width}, {1, 1}};
    const result_set finished = finished_in(task->finished, &cell);
    return has_result(&finished, 0);
}

/* Those of a lane, whose cell has that place in the band. */
static seaheat_status keep_events(worker *self, const band_task *task, size_t lane, size_t place,
                                  seaheat_error *error)
{
    const detection *search = self->pass->search;
    const grid *all = search->source->grid;
    const size_t count = self->found.counts[lane];
    const size_t number = span_cell(all, &task->cells, place);
    if (was_finished(task, all, number)) {
        return spool_listed(self, task, error);
    }
    self->shared->tiles[task->team].count += count;
    if (number >= self->listed_end || self->listed_count >= PIECE_EVENTS) {
        TRY(spool_listed(self, task, error));
        self->listed_end =
            number + (spools_by_cell(search) ? 1 : span_stretch(all, &task->cells, place));
    }
    for (size_t i = 0; self->listed && i < count; i++) {
        self->listed[self->listed_count] = self->found.lists[lane * self->found.room + i];
        self->listed[self->listed_count++].cell = number;
    }
    return SEAHEAT_OK;
}

static seaheat_status search_strip(worker *self, const band_task *task, size_t strip,
                                   seaheat_error *error)
{
    const event_pass *pass = self->pass;
    const strip_searcher *searcher = pass->isa->search;
    const band view = strip_view(&self->cells, strip);
    const size_t *places = self->cells.places + strip * STRIP_CELLS;
    annual_work years = self->cells.annual;
    const bool is_judged =
        searcher->mark(&view, pass->searched_slots, pass->searched_slot_count, &years);
    task->totals->has_values |= is_judged;
    for (size_t cell = 0; cell < view.cells; cell += searcher->lanes) {
        searcher->sum(&view, cell, &years, &self->found);
        for (size_t lane = 0; lane < searcher->lanes; lane++) {
            if (self->found.counts[lane] > 0) {
                TRY(keep_events(self, task, lane, places[cell + lane], error));
            }
        }
    }
    if (years.tallies) {
        years.layers += strip * STRIP_CELLS;
        searcher->finish(&view, &years);
    }
    return SEAHEAT_OK;
}

static seaheat_status write_years(const sea_band *cells, const sink *place, seaheat_error *error)
{
    const size_t years = (size_t)cells->annual.year_count;
    for (annual_variable which = 0; which < ANNUAL_VARIABLES; which++) {
        for (size_t layer = 0; layer < years + (has_trend(which) ? TREND_LAYERS : 0); layer++) {
            const int after = layer < years ? 0 : 1 + (int)(layer - years);
            TRY(write_sea_row(&cells->rows, place, annual_index(which) + after,
                              after > 0 ? 0 : layer, annual_layer(&cells->annual, which, layer),
                              NAN, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status search_strips(worker *self, const band_task *task, seaheat_error *error)
{
    const sea_band *cells = &self->cells;
    const size_t strips = divide_up(cells->rows.sea_cells, STRIP_CELLS);
    /* Curves are saved for a band that is all land too. */
    for (size_t strip = 0; strip == 0 || strip < strips; strip++) {
        if (self->pass->recipe && strip % cells->held_strips == 0) {
            TRY(make_curves(&self->maker, cells, strip, task->progress, error));
        }
        if (strip < strips && !task->progress->stopping) {
            TRY(search_strip(self, task, strip, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status take_band(void *context, const band_task *task, seaheat_error *error)
{
    worker *self = context;
    const event_pass *pass = self->pass;
    pass_totals *totals = task->totals;
    self->lap_start = seconds_now();
    if ((size_t)((const day_span *)task->work)->end < cube_days(pass)) {
        TRY(put_batch_aside(&self->shared->cubes, task, self->cube_room, error));
        lap(self, &totals->write_seconds);
        return SEAHEAT_OK;
    }
    band_cube cube;
    TRY(gather_cube(&self->shared->cubes, task, self->cube_room, &cube, error));
    sea_band_turn_to(&self->cells, task, cube);
    if (!pass->recipe) {
        TRY(read_curves(&self->cells, self->curve_reader, error));
    }
    lap(self, &totals->read_seconds);

    self->listed_end = 0;
    TRY(search_strips(self, task, error));
    lap(self, &totals->compute_seconds);
    if (task->progress->stopping) {
        return SEAHEAT_OK;
    }
    TRY(spool_listed(self, task, error));
    if (pass->parts & SEAHEAT_DAILY) {
        TRY(write_days(&self->cells, pass->results->daily, error));
    }
    if (pass->parts & SEAHEAT_ANNUAL) {
        TRY(write_years(&self->cells, pass->results->annual, error));
    }
    lap(self, &totals->write_seconds);
    return SEAHEAT_OK;
}

static seaheat_status equip_and_serve(worker *self, team *own, int thread, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    arena *memory = &self->memory;
    TRY(pass->recipe ? curve_maker_open(&self->maker, pass, thread, memory, error)
                     : ALLOCATED(self->curve_reader = array_reader_create(0), error));
    TRY(sea_band_create(&self->cells, pass, memory, error));
    self->cube_room = arena_pages(memory, cube_reader_bytes(pass, &pass->plan.shape) + 1);
    TRY(ALLOCATED(self->cube_room, error));
    if (pass->parts & SEAHEAT_EVENTS) {
        self->found.room = most_cell_events(pass->search);
        self->found.lists = arena_pages(memory, lane_list_bytes(pass));
        self->listed = arena_pages(memory, piece_capacity(pass->search) * sizeof(event));
        TRY(ALLOCATED(self->found.lists && self->listed, error));
    }
    return serve_team(own, take_band, self, error);
}

static seaheat_status work(void *context, team *own, int thread, seaheat_error *error)
{
    pipeline_run *shared = context;
    worker self = {shared, shared->pass, .found.reach = shared->pass->blank.period};
    const seaheat_status status = equip_and_serve(&self, own, thread, error);
    shared->reaches[thread] = self.found.reach;
    curve_maker_close(&self.maker);
    array_reader_destroy(self.curve_reader);
    csv_rows_free(&self.text);
    arena_free(&self.memory);
    return status;
}

static void record_tile(void *context, int number, journal_entry *entry)
{
    pipeline_run *shared = context;
    tile_events *own = &shared->tiles[number];
    entry->events = atomic_exchange(&own->count, 0);
    entry->chain = own->chain;
    own->chain = 0;
    shared->events += entry->events;
}

static seaheat_status join_reaches(const seaheat_run_options *run, day_span *reach,
                                   seaheat_error *error)
{
    uint64_t first = (uint64_t)reach->first;
    uint64_t left = (uint64_t)(INT_MAX - reach->end);
    TRY(ranks_least(run, &first, error));
    TRY(ranks_least(run, &left, error));
    *reach = (day_span){(int)first, INT_MAX - (int)left};
    return SEAHEAT_OK;
}

static seaheat_status run_workers(pipeline_run *state, arena *memory, detection_totals *totals,
                                  seaheat_error *error)
{
    const event_pass *pass = state->pass;
    const plan_shape *shape = &pass->plan.shape;
    const team_work all = {.name = detection_name(pass),
                           .plan = &pass->plan,
                           .source = pass->source,
                           .isa = pass->isa,
                           .log = pass->log,
                           .member = work,
                           .record = record_tile,
                           .context = state};
    TRY(ALLOCATE(memory, state->tiles, (size_t)shape->teams, error));
    TRY(ALLOCATE(memory, state->reaches, (size_t)shape->threads, error));
    TRY(cube_store_open(&state->cubes, pass, error));
    TRY(run_teams(pass->source->run, &all, &totals->pass, error));
    totals->events = state->events;
    for (int i = 0; i < shape->threads; i++) {
        totals->reach = joined_spans(totals->reach, state->reaches[i]);
    }
    return join_reaches(pass->source->run, &totals->reach, error);
}

seaheat_status run_detection(const event_pass *self, detection_totals *totals, seaheat_error *error)
{
    *totals = (detection_totals){.reach = self->blank.period};
    if (self->source->card) {
        return run_resident_detection(self, totals, error);
    }
    pipeline_run state = {.pass = self};
    arena memory = {0};
    return_freed_memory(self->search);
    const seaheat_status status = run_workers(&state, &memory, totals, error);
    cube_store_close(&state.cubes);
    arena_free(&memory);
    return_freed_memory(self->search);
    return status;
}
