#include "pass/card/station.h"

#include <stdlib.h>

#include "base/machine.h"

size_t station_card_bytes(const day_source *source, size_t band_cells)
{
    return source->card ? checker_bytes(source, band_cells) : 0;
}

size_t station_host_bytes(size_t band_cells)
{
    return QUEUE_MARKS * STATION_BUFFER_BYTES +
           (2 * piece_cells_for(band_cells) + band_cells) * sizeof(double);
}

/* ---- A band's samples ---------------------------------------------------------------------- */

int32_t station_row(const station *self, int day)
{
    if (self->source->card) {
        return array_row(self->source, day);
    }
    const day_read *found = find_read(self->plan->reads, day);
    return found ? (int32_t)found->row : -1;
}

const char *station_samples(const station *self)
{
    const card_cube *cube = self->days.cube;
    return cube ? cube_row(cube, 0) + self->task->band * station_stride(self) * cube->order.width
                : NULL;
}

seaheat_status station_gather(const station *self, const int32_t *picks, size_t rows, void *to,
                              size_t to_stride, seaheat_error *error)
{
    if (self->source->card) {
        return checker_gather(&self->check, picks, rows, to, to_stride, error);
    }
    const placing *cube = &self->days.cube->order;
    const gathering samples = {.from = station_samples(self),
                               .row_stride = (ptrdiff_t)(cube->row_bytes / cube->width),
                               .cell_stride = 1,
                               .width = cube->width,
                               .picks = picks,
                               .filler = cube->filler,
                               .rows = rows,
                               .cells = self->task->sea_cells,
                               .to = to,
                               .to_stride = to_stride};
    return workspace_gather(&self->place, &samples, error);
}

/* ---- Its results --------------------------------------------------------------------------- */

void station_lap(station *self, double *seconds)
{
    const double now = seconds_now();
    *seconds += now - self->lap_start;
    self->lap_start = now;
}

seaheat_status station_await(station *self, seaheat_error *error)
{
    TRY(workspace_await(&self->place, error));
    station_lap(self, &self->task->totals->compute_seconds);
    return SEAHEAT_OK;
}

typedef struct {
    const station *from;
    const card_rows *rows;
    size_t row_bytes;
} delivery;

static seaheat_status write_step(const delivery *self, size_t step, const void *values,
                                 seaheat_error *error)
{
    const card_rows *rows = self->rows;
    const sea_rows *cells = &self->from->rows;
    if (rows->finished && has_result(rows->finished, (int)step)) {
        return SEAHEAT_OK;
    }
    for (size_t cell = 0; rows->are_counts && cell < cells->sea_cells; cell++) {
        self->from->counts[cell] = ((const int32_t *)values)[cell];
    }
    if (rows->has_values && !*rows->has_values) {
        *rows->has_values = has_any_value(values, cells->sea_cells);
    }
    return write_sea_row(cells, rows->place, rows->variable, step,
                         rows->are_counts ? self->from->counts : values, rows->are_counts ? 0 : NAN,
                         error);
}

static seaheat_status write_steps(void *context, size_t first, size_t count, const void *values,
                                  seaheat_error *error)
{
    const delivery *self = context;
    for (size_t i = 0; i < count && !self->from->task->progress->stopping; i++) {
        TRY(write_step(self, self->rows->first_step + first + i,
                       (const char *)values + i * self->row_bytes, error));
    }
    return SEAHEAT_OK;
}

seaheat_status station_write(station *self, const card_rows *rows, seaheat_error *error)
{
    if (rows->variable >= rows->place->contents.variable_count) {
        return SEAHEAT_OK;
    }
    const size_t width = rows->are_counts ? sizeof(int32_t) : sizeof(double);
    delivery load = {self, rows, station_stride(self) * width};
    TRY(station_await(self, error));
    TRY(channel_fetch(&self->link, rows->values, load.row_bytes, rows->steps, write_steps, &load,
                      error));
    station_lap(self, &self->task->totals->write_seconds);
    return SEAHEAT_OK;
}

/* ---- Serving ------------------------------------------------------------------------------- */

static seaheat_status take_days(void *context, const read_task *task, seaheat_error *error)
{
    return feed_days(&((station *)context)->days, task, error);
}

static seaheat_status take_band(void *context, const band_task *task, seaheat_error *error)
{
    station *self = context;
    self->task = task;
    self->rows.span = task->cells;
    self->rows.sea_cells = task->sea_cells;
    self->lap_start = seconds_now();
    if (task->is_lone) {
        TRY(cube_end_batch(self->days.cube, task, error));
        station_lap(self, &task->totals->read_seconds);
        return SEAHEAT_OK;
    }
    const bool is_array = self->source->card;
    if (is_array) {
        TRY(checker_begin(&self->check, task->cells.tile.first[COLUMNS], task->sea_cells, error));
    }
    TRY(self->handle(self->worker, task, error));
    TRY(station_await(self, error));
    return is_array ? checker_end(&self->check, error) : SEAHEAT_OK;
}

seaheat_status serve_station(station *self, band_handler handle, void *worker, seaheat_error *error)
{
    self->handle = handle;
    self->worker = worker;
    TRY(serve_team(self->own, take_band, self, error));
    /* Even a thread that got no task has sent tables, to memory that another may free. */
    return workspace_await(&self->place, error);
}

/* What the threads on one card share. */
typedef struct {
    depot stock;
    card_cube cube;
} card_share;

typedef struct {
    const card_work *work;
    card_share *cards;
    int card_count;
} card_run;

static seaheat_status equip(station *self, const card_work *work, seaheat_error *error)
{
    workspace *place = &self->place;
    const size_t cells = station_stride(self);
    self->link = (channel){place->card->calls, place->work, .buffer_bytes = STATION_BUFFER_BYTES};
    self->rows = (sea_rows){&self->plan->sea, .piece_cells = piece_cells_for(cells)};
    if (!work->fetches_nothing) {
        void *ring;
        TRY(workspace_allocate(place, MEMORY_PINNED, QUEUE_MARKS * STATION_BUFFER_BYTES, &ring,
                               error));
        self->link.ring = ring;
        self->rows.piece =
            arena_pages(&place->memory, (2 * self->rows.piece_cells + cells) * sizeof(double));
        TRY(ALLOCATED(self->rows.piece, error));
        self->counts = self->rows.piece + 2 * self->rows.piece_cells;
    }
    return self->source->card ? checker_open(&self->check, self->source, place, cells, error)
                              : SEAHEAT_OK;
}

static seaheat_status work_at(station *self, const card_work *work, card_cube *cube, int thread,
                              seaheat_error *error)
{
    TRY(workspace_open(&self->place, error));
    TRY(equip(self, work, error));
    if (self->source->card) {
        return work->member(work->teams.context, self, thread, error);
    }
    TRY(feeder_open(&self->days, cube, &self->link, &self->place.memory, error));
    seaheat_status status = cube_join(cube, self->place.card, error);
    if (status == SEAHEAT_OK) {
        status = work->member(work->teams.context, self, thread, error);
    }
    if (status != SEAHEAT_OK) { /* and work on the cube may still be under way */
        workspace_await(&self->place, &(seaheat_error){""});
    }
    cube_leave(cube);
    return status;
}

static seaheat_status man_station(void *context, team *own, int thread, seaheat_error *error)
{
    const card_run *shared = context;
    const team_work *teams = &shared->work->teams;
    card_share *card = &shared->cards[thread % shared->card_count];
    station self = {teams->plan, teams->source, .own = own};
    self.place = (workspace){teams->source->card ? teams->source->card
                                                 : devices_deal(teams->plan->cards, thread),
                             &card->stock, .share = thread / shared->card_count};
    return workspace_close(&self.place, work_at(&self, shared->work, &card->cube, thread, error),
                           error);
}

static void record(void *context, int number, journal_entry *entry)
{
    const team_work *teams = &((const card_run *)context)->work->teams;
    if (teams->record) {
        teams->record(teams->context, number, entry);
    }
}

seaheat_status run_stations(const card_work *work, pass_totals *totals, seaheat_error *error)
{
    team_work teams = work->teams;
    const plan_shape *shape = &teams.plan->shape;
    const int count = teams.source->card ? 1 : shape->teams;
    card_run shared = {work, calloc((size_t)count, sizeof(card_share)), count};
    TRY(ALLOCATED(shared.cards, error));
    for (int i = 0; i < count; i++) {
        shared.cards[i] = (card_share){
            make_depot((int)divide_up((size_t)(shape->threads - i), (size_t)count),
                       work->card_bytes + station_card_bytes(teams.source, shape->band_cells),
                       work->fetches_nothing ? 0 : QUEUE_MARKS * STATION_BUFFER_BYTES),
            {teams.plan, teams.source, .lock = PTHREAD_MUTEX_INITIALIZER}};
    }
    teams.member = man_station;
    teams.read = take_days;
    teams.record = record;
    teams.context = &shared;
    const seaheat_status status = run_teams(teams.source->run, &teams, totals, error);
    for (int i = 0; i < count; i++) {
        teams.source->bytes_inflated += shared.cards[i].cube.bytes_inflated;
    }
    free(shared.cards);
    return status;
}
