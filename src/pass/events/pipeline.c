/* Carrying out the plan of detection: taking bands from their samples to their results. */
#include <limits.h>

#include "backend/cpu/searcher.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "kernel/events/latest.h"
#include "pass/events/coral/stress_band.h"
#include "pass/events/curve_maker.h"
#include "pass/events/daily.h"
#include "pass/events/lister.h"
#include "pass/space/watcher.h"
#include "pass/update/carrier.h"

typedef struct {
    event_harvest harvest;
    cube_store cubes;
} pipeline_run;

typedef struct {
    pipeline_run *shared;
    const event_pass *pass;
    arena memory;
    char *cube_room;
    stress_band stress; /* in place of all that follows */
    sea_band cells;
    curve_maker maker;
    array_reader *curve_reader;
    found_events found;
    lister list;
    watcher watch;
    carrier carry;
    double lap_start;
} worker;

static void lap(worker *self, double *seconds)
{
    const double now = seconds_now();
    *seconds += now - self->lap_start;
    self->lap_start = now;
}

/* Those in a lane, whose cell of the strip has that place in the band. */
static seaheat_status keep_events(worker *self, const band *strip, size_t cell, size_t lane,
                                  size_t place, seaheat_error *error)
{
    const found_events *found = &self->found;
    if (found->counts[lane] == 0) {
        return SEAHEAT_OK;
    }
    TRY(begin_cell(&self->list, place, found->counts[lane], error));
    if (found->lists) {
        event *events = found->lists + lane * found->room;
        mark_if_ongoing(strip, cell, &events[found->counts[lane] - 1]);
        list_events(&self->list, events, found->counts[lane]);
    }
    return SEAHEAT_OK;
}

static seaheat_status sum_strip(worker *self, const band *view, const size_t *places,
                                const annual_work *years, seaheat_error *error)
{
    const strip_searcher *searcher = self->pass->isa->search;
    for (size_t cell = 0; cell < view->cells; cell += searcher->lanes) {
        searcher->sum(view, cell, years, &self->found);
        for (size_t lane = 0; lane < searcher->lanes && cell + lane < view->cells; lane++) {
            TRY(keep_events(self, view, cell + lane, lane, places[cell + lane], error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status carry_strip(worker *self, const band_task *task, const band *view,
                                  size_t first, const annual_work *years, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    double *latest = self->watch.latest;
    for (size_t cell = 0; cell < view->cells; cell++) {
        const size_t place = self->cells.places[first + cell];
        const carried_cell own = {view,
                                  cell,
                                  span_cell(pass->search->source->grid, &task->cells, place),
                                  years,
                                  &self->found,
                                  latest ? latest + first + cell : NULL,
                                  pass->plan.shape.band_cells};
        TRY(carry_cell(&self->carry, &own, error));
        TRY(keep_events(self, view, cell, 0, place, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status search_strip(worker *self, const band_task *task, size_t strip,
                                   seaheat_error *error)
{
    const event_pass *pass = self->pass;
    const strip_searcher *searcher = pass->isa->search;
    const band view = strip_view(&self->cells, strip);
    const size_t first = strip * STRIP_CELLS;
    annual_work years = self->cells.annual;
    const bool is_judged =
        searcher->mark(&view, pass->searched_slots, pass->searched_slot_count, &years);
    task->totals->has_values |= is_judged;
    TRY(watch_strip(&self->watch, task, self->cells.places, strip, &view, error));
    TRY(pass->updating ? carry_strip(self, task, &view, first, &years, error)
                       : sum_strip(self, &view, self->cells.places + first, &years, error));
    if (years.tallies) {
        years.layers += first;
        searcher->finish(&view, &years);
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
    day_rows cube;
    TRY(gather_cube(&self->shared->cubes, task, self->cube_room, &cube, error));
    if (pass->search->coral) {
        lap(self, &totals->read_seconds);
        return take_stress_band(&self->stress, task, cube, error);
    }
    sea_band_turn_to(&self->cells, task, cube);
    if (!pass->recipe) {
        TRY(read_curves(&self->cells, self->curve_reader, error));
    }
    lap(self, &totals->read_seconds);

    begin_listing(&self->list, task);
    TRY(search_strips(self, task, error));
    lap(self, &totals->compute_seconds);
    if (task->progress->stopping) {
        return SEAHEAT_OK;
    }
    TRY(end_listing(&self->list, error));
    TRY(write_latest(&self->watch, &self->cells.rows, error));
    if (pass->parts & SEAHEAT_DAILY) {
        TRY(write_days(&self->cells, pass->results->daily, error));
    }
    if (pass->parts & SEAHEAT_ANNUAL) {
        TRY(write_years(pass, &self->cells.rows, &self->cells.annual, error));
    }
    lap(self, &totals->write_seconds);
    return SEAHEAT_OK;
}

static seaheat_status equip_for_events(worker *self, int thread, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    arena *memory = &self->memory;
    TRY(pass->recipe ? curve_maker_open(&self->maker, pass, thread, memory, error)
                     : ALLOCATED(self->curve_reader = array_reader_create(0), error));
    TRY(sea_band_create(&self->cells, pass, &self->maker.of_records.maker, memory, error));
    if (pass->parts & SEAHEAT_EVENTS) {
        self->found.room = most_cell_events(pass->search);
        self->found.lists = arena_pages(memory, lane_list_bytes(pass));
        TRY(ALLOCATED(self->found.lists, error));
    }
    TRY(watcher_open(&self->watch, pass, thread, memory, error));
    TRY(pass->updating ? carrier_open(&self->carry, pass, thread, memory, error) : SEAHEAT_OK);
    return lister_open(&self->list, &self->shared->harvest, memory, error);
}

static seaheat_status equip_and_serve(worker *self, team *own, int thread, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    self->cube_room = arena_pages(&self->memory, cube_reader_bytes(pass, &pass->plan.shape) + 1);
    TRY(ALLOCATED(self->cube_room, error));
    TRY(pass->search->coral ? stress_band_create(&self->stress, pass, &self->memory, error)
                            : equip_for_events(self, thread, error));
    TRY(serve_team(own, take_band, self, error));
    TRY(end_carrying(&self->carry, error));
    return end_watching(&self->watch, error);
}

static seaheat_status work(void *context, team *own, int thread, seaheat_error *error)
{
    pipeline_run *shared = context;
    const event_pass *pass = shared->harvest.pass;
    worker self = {shared, pass, .found.reach = pass->blank.period};
    const seaheat_status status = equip_and_serve(&self, own, thread, error);
    shared->harvest.reaches[thread] = self.found.reach;
    curve_maker_close(&self.maker);
    array_reader_destroy(self.curve_reader);
    lister_close(&self.list);
    watcher_close(&self.watch);
    arena_free(&self.memory);
    return status;
}

static void record_tile(void *context, int number, journal_entry *entry)
{
    event_harvest *shared = context;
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
    event_harvest *harvest = &state->harvest;
    const event_pass *pass = harvest->pass;
    const plan_shape *shape = &pass->plan.shape;
    const team_work all = {.name = detection_name(pass),
                           .plan = &pass->plan,
                           .source = pass->source,
                           .isa = pass->isa,
                           .log = pass->log,
                           .member = work,
                           .record = record_tile,
                           .context = state};
    TRY(ALLOCATE(memory, harvest->tiles, (size_t)shape->teams, error));
    TRY(ALLOCATE(memory, harvest->reaches, (size_t)shape->threads, error));
    if (pass->source->card || pass->plan.cards) {
        TRY(search_on_cards(&all, &totals->pass, error));
    } else {
        TRY(cube_store_open(&state->cubes, pass, error));
        TRY(run_teams(pass->source->run, &all, &totals->pass, error));
    }
    totals->events = harvest->events;
    for (int i = 0; i < shape->threads; i++) {
        totals->reach = joined_spans(totals->reach, harvest->reaches[i]);
    }
    return join_reaches(pass->source->run, &totals->reach, error);
}

seaheat_status run_detection(const event_pass *self, detection_totals *totals, seaheat_error *error)
{
    *totals = (detection_totals){.reach = self->blank.period};
    pipeline_run state = {.harvest.pass = self};
    arena memory = {0};
    return_freed_memory(self->search);
    const seaheat_status status = run_workers(&state, &memory, totals, error);
    cube_store_close(&state.cubes);
    arena_free(&memory);
    return_freed_memory(self->search);
    return status;
}
