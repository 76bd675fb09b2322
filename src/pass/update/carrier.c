#include "pass/update/carrier.h"

#include "base/numbers.h"
#include "kernel/events/latest.h"
#include "kernel/events/sums.h"

enum {
    PIECE_CELLS = 4096,
    PIECE_BYTES = 1 << 20 /* of records, after which a piece is full */
};

/* The event that is under way. In a record, its days count from the period's first. */
typedef struct {
    open_events sums;
    event_past past;
    int64_t year; /* that of its start, or -1 */
} going_event;

/* A cell on its way. */
typedef struct {
    const carried_cell *own;
    const band *view;
    year_tally *tallies; /* NULL unless they are wanted */
    cell_past so_far;
    going_event going;
    int day; /* the next */
} walk;

static bool has_sums(const event_pass *pass)
{
    return pass->parts & (SEAHEAT_EVENTS | SEAHEAT_ANNUAL);
}

static size_t record_bytes(const event_pass *pass, const cell_past *cell)
{
    return (has_sums(pass) && cell->event_days > 0 ? sizeof(going_event) : 0) +
           (size_t)cell->years * sizeof(year_tally) +
           (pass->parts & SEAHEAT_EVENTS ? (size_t)cell->events * sizeof(event) : 0);
}

/* The last state may have a year more than the record has now. */
static size_t largest_record(const event_pass *pass)
{
    return record_bytes(pass, &(cell_past){.events = (int32_t)most_cell_events(pass->search),
                                           .event_days = 1,
                                           .years = SEAHEAT_MAX_YEARS});
}

static size_t piece_bytes(const event_pass *pass)
{
    return 2 * sizeof(section_head) + PIECE_CELLS * sizeof(cell_past) + PIECE_BYTES +
           largest_record(pass);
}

size_t carrier_bytes(const event_pass *pass)
{
    return pass->updating
               ? piece_bytes(pass) + 2 * largest_record(pass) + PIECE_CELLS * sizeof(cell_past)
               : 0;
}

seaheat_status carrier_open(carrier *self, const event_pass *pass, int thread, arena *memory,
                            seaheat_error *error)
{
    *self = (carrier){pass, .thread = thread};
    TRY(ALLOCATE(memory, self->record, largest_record(pass), error));
    TRY(ALLOCATE(memory, self->tallies, (size_t)pass->search->years, error));
    TRY(ALLOCATE(memory, self->cells, PIECE_CELLS, error));
    return ALLOCATE(memory, self->piece, piece_bytes(pass), error);
}

/* ---- Walking ------------------------------------------------------------------------------- */

/* What keep_days has left. */
static day_sums kept_sums(const year_tally *tally)
{
    day_sums sums = {
        tally->cumulative, tally->days > 0 ? tally->strongest_day : -INFINITY, {tally->days}};
    for (int i = CLASS_COUNT, days = 0; i > 0; i--) {
        days += tally->class_days[i - 1];
        sums.at_least[i] = days;
    }
    return sums;
}

static void add_event_day(walk *self)
{
    const band *view = self->view;
    const int year = self->tallies ? view->places[self->day].year : -1;
    const bool goes_on = self->so_far.event_days++ > 0;
    going_event *going = &self->going;
    day_sums sums = kept_sums(year >= 0 ? &self->tallies[year] : &(year_tally){0});
    add_day(&going->sums, &sums, view, self->day, self->own->cell, 1, goes_on);
    if (year >= 0) {
        keep_days(&self->tallies[year], sums, 0);
    }
    if (!goes_on) {
        going->year = year;
        look_at_start(view, self->day, self->own->cell, &going->past);
    }
    if (going->sums.peak == self->day) {
        look_at_peak(view, self->day, self->own->cell, &going->past);
    }
}

static void end_event(walk *self)
{
    const band *view = self->view;
    const day_span days = {self->day - self->so_far.event_days, self->day};
    const bool is_kept = view->origin < view->period.first;
    found_events *found = self->own->found;
    self->so_far.event_days = 0;
    if (!is_kept && (days.end <= view->listed.first || days.first >= view->listed.end)) {
        return;
    }
    event ended = {0};
    describe_event(&self->going.sums, 0, &self->going.past, view, days, self->own->cell, &ended);
    if (found->lists) {
        found->lists[self->so_far.events] = ended;
    }
    if (self->tallies && self->going.year >= 0) {
        tally_event(&self->tallies[self->going.year], &ended, view->sign);
    }
    self->so_far.events++;
    found->reach = is_kept ? found->reach : joined_spans(found->reach, days);
}

static int count_judged(const band *view, size_t cell, day_span days)
{
    int count = 0;
    for (int day = days.first; day < days.end; day++) {
        count += is_judged(view, day, cell);
    }
    return count;
}

static void walk_until(walk *self, int end)
{
    const band *view = self->view;
    const size_t cell = self->own->cell;
    const day_span days = {self->day, end};
    const cell_set *inside = band_at(view, 0).inside;
    for (; self->day < end; self->day++) {
        if (inside[(size_t)self->day * view->day_stride] >> cell & 1) {
            add_event_day(self);
        } else if (self->so_far.event_days > 0) {
            end_event(self);
        }
    }
    cell_past *so_far = &self->so_far;
    const int hot_days = final_hot_days(view, cell, days);
    so_far->hot_days = hot_days + (hot_days == days.end - days.first ? so_far->hot_days : 0);
    so_far->judged_days += view->counts_judged_days ? count_judged(view, cell, days) : 0;
}

/* ---- Records ------------------------------------------------------------------------------- */

static going_event shifted(going_event going, int days)
{
    going.sums.start += days;
    going.sums.peak += days;
    return going;
}

/* The tallies come with the valid days from the restart on. */
static seaheat_status recall(const carrier *self, walk *cell, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    const cell_past *past = &cell->so_far;
    const size_t bytes = size_min(record_bytes(pass, past), largest_record(pass));
    const char *next = self->record;
    TRY(state_read(&pass->updating->old, past->offset, self->record, bytes, past->check, error));
    if (has_sums(pass) && past->event_days > 0) {
        memcpy(&cell->going, next, sizeof cell->going);
        cell->going = shifted(cell->going, cell->view->origin);
        next += sizeof cell->going;
    }
    for (int year = 0; year < past->years; year++, next += sizeof(year_tally)) {
        if (cell->tallies && year < pass->search->years) {
            const int16_t days_valid = cell->tallies[year].days_valid;
            memcpy(&cell->tallies[year], next, sizeof(year_tally));
            cell->tallies[year].days_valid = (int16_t)(cell->tallies[year].days_valid + days_valid);
        }
    }
    if (cell->own->found->lists) {
        memcpy(cell->own->found->lists, next, (size_t)past->events * sizeof(event));
    }
    return SEAHEAT_OK;
}

/* Without the valid days that are yet to come. Returns how many years it takes to hold the rest. */
static int copy_tallies(const walk *cell, year_tally *copies)
{
    const annual_work *years = cell->own->years;
    int count = 0;
    for (int year = 0; cell->tallies && year < years->year_count; year++) {
        const day_span days = years->years[year].days;
        const day_span later = {days.first > cell->day ? days.first : cell->day, days.end};
        copies[year] = cell->tallies[year];
        copies[year].days_valid =
            (int16_t)(copies[year].days_valid - count_judged(cell->view, cell->own->cell, later));
        count = copies[year].days_valid > 0 || copies[year].days > 0 ? year + 1 : count;
    }
    return count;
}

static char *first_record(const carrier *self)
{
    return self->piece + 2 * sizeof(section_head) + PIECE_CELLS * sizeof(cell_past);
}

static seaheat_status note(carrier *self, const walk *cell, seaheat_error *error)
{
    const event_pass *pass = self->pass;
    cell_past past = cell->so_far;
    char *record = first_record(self) + self->record_bytes;
    char *next = record;
    if (has_sums(pass) && past.event_days > 0) {
        *(going_event *)next = shifted(cell->going, -cell->view->origin);
        next += sizeof(going_event);
    }
    past.years = copy_tallies(cell, (year_tally *)next);
    if (cell->own->found->lists) {
        memcpy(next + (size_t)past.years * sizeof(year_tally), cell->own->found->lists,
               (size_t)past.events * sizeof(event));
    }
    past.cell = cell->own->number;
    past.offset = self->record_bytes;
    past.check = check_of_bytes(record, record_bytes(pass, &past));
    if (past.events || past.event_days || past.hot_days || past.judged_days || past.years) {
        self->cells[self->cell_count++] = past;
        self->record_bytes += record_bytes(pass, &past);
    }
    return self->cell_count == PIECE_CELLS || self->record_bytes >= PIECE_BYTES
               ? end_carrying(self, error)
               : SEAHEAT_OK;
}

/* The piece is put together before its records, each of which has a check of its own. */
seaheat_status end_carrying(carrier *self, seaheat_error *error)
{
    const size_t cell_bytes = self->cell_count * sizeof(cell_past);
    if (cell_bytes == 0) {
        return SEAHEAT_OK;
    }
    section_head *of_records = (section_head *)first_record(self) - 1;
    section_head *of_cells = (section_head *)((char *)of_records - cell_bytes) - 1;
    *of_records = (section_head){self->record_bytes, .kind = SECTION_RECORDS};
    *of_cells = head_for(SECTION_CELLS, memcpy(of_cells + 1, self->cells, cell_bytes), cell_bytes);
    self->cell_count = self->record_bytes = 0;
    return shelf_put(&self->pass->updating->store, self->thread, of_cells,
                     2 * sizeof(section_head) + cell_bytes + of_records->bytes, &(shelved){0},
                     error);
}

/* ---- A cell -------------------------------------------------------------------------------- */

static void hand_over(walk *cell)
{
    const carried_cell *own = cell->own;
    if (own->latest && !isnan(own->latest[LATEST_CATEGORY * own->latest_stride])) {
        own->latest[LATEST_DAYS * own->latest_stride] = cell->so_far.event_days;
        own->latest[LATEST_HOT_DAYS * own->latest_stride] = cell->so_far.hot_days;
    }
    if (cell->so_far.event_days > 0) {
        end_event(cell);
    }
    own->found->counts[0] = (size_t)cell->so_far.events;
    for (size_t i = 0; own->found->lists && i < own->found->counts[0]; i++) {
        own->found->lists[i].judged_days = cell->so_far.judged_days;
    }
    for (int year = 0; cell->tallies && year < own->years->year_count; year++) {
        year_tallies(own->years->tallies, cell->view, year)[own->cell] = cell->tallies[year];
    }
}

seaheat_status carry_cell(carrier *self, const carried_cell *own, seaheat_error *error)
{
    const update *state = self->pass->updating;
    const band *view = own->strip;
    walk cell = {own, view, .tallies = own->years->tallies ? self->tallies : NULL};
    for (int year = 0; cell.tallies && year < own->years->year_count; year++) {
        cell.tallies[year] = year_tallies(own->years->tallies, view, year)[own->cell];
    }
    if (state->cells) {
        cell.so_far = state->cells[own->number];
        cell.day = view->period.first;
        TRY(recall(self, &cell, error));
    }
    if (state->next.kept_days > 0) {
        walk_until(&cell, view->origin + state->next.kept_days);
        TRY(note(self, &cell, error));
    }
    walk_until(&cell, view->searched_days);
    hand_over(&cell);
    return SEAHEAT_OK;
}
