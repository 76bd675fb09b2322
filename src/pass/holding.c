#include "pass/holding.h"

#include <string.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "source/archive/state.h"

enum {
    SPARE_BYTES = 64 * MIB, /* that each thread must still have for the job itself */
    STEP_DAYS = 2048        /* between reports of progress */
};

static size_t value_bytes(const archive *self)
{
    return sample_bytes(self->facts.encoding.type);
}

void read_held(const archive *self, const record_day *day, const rectangle *area, void *samples)
{
    const rectangle *own = &self->facts.storage.own_part;
    const size_t width = value_bytes(self);
    const size_t row_bytes = area->count[COLUMNS] * width;
    const size_t first = (size_t)(day - self->first_held) * rectangle_cells(own) +
                         cell_within(own, area->first[ROWS], area->first[COLUMNS]);
    for (size_t row = 0; row < area->count[ROWS]; row++) {
        memcpy((char *)samples + row * row_bytes,
               self->held + (first + row * own->count[COLUMNS]) * width, row_bytes);
    }
}

void use_held(archive *self, const void *samples, const record_day *first)
{
    const seaheat_run_options *run = self->catalog.run;
    const rectangle all = whole_grid(self->facts.grid);
    const rectangle largest = tile_part(&all, 0, rank_count(run));
    self->held = samples;
    self->first_held = first;
    self->facts.storage =
        (storage_shape){.block_days = 1,
                        .is_in_memory = true,
                        .own_part = tile_part(&all, own_rank(run), rank_count(run))};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const size_t length = largest.count[axis];
        self->facts.storage.axes[axis] =
            (axis_extent){.count = length, .stored_length = length, .block = 1};
    }
}

/* The ring is where the days stay, and the only tile is the whole grid. */
static seaheat_status plan_holding(archive *self, team_plan *plan, read_list *all,
                                   seaheat_error *error)
{
    const size_t days = self->facts.days;
    day_read *reads = arena_array(&self->held_memory, days, sizeof *reads);
    team_step *steps = arena_array(&self->held_memory, divide_up(days, STEP_DAYS), sizeof *steps);
    if (!reads || !steps) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < days; i++) {
        reads[i] = (day_read){self->days[i]->day, (size_t)(self->days[i] - self->days[0])};
    }
    *all = (read_list){reads, days};
    for (size_t first = 0, end; first < days; first = end) {
        end = cut_between_blocks(self, *all, first + STEP_DAYS, SIZE_MAX);
        steps[plan->step_count++] = (team_step){{reads + first, end - first}, .reads_serve = {{1}}};
    }
    plan->steps = steps;
    return make_tiling(&self->facts.storage, (axis_cut[2]){{0}}, &self->held_memory, &plan->tiles,
                       error);
}

static seaheat_status only_read(void *context, team *own, int thread, seaheat_error *error)
{
    (void)context;
    (void)thread;
    return serve_team(own, NULL, NULL, error);
}

static seaheat_status decode_days(archive *self, const team_plan *plan, char *samples,
                                  team_totals *totals, seaheat_error *error)
{
    const team_work work = {.plan = plan,
                            .source = self,
                            .ring = samples,
                            .finished = &(finished_map){0},
                            .progress = &(stage){.name = "reading"},
                            .member = only_read};
    const int filled_days = self->filled_days;
    self->filled_days = 0; /* gaps are filled as the held days are read */
    TRY(run_teams(self->catalog.run, &work, totals, error));
    self->filled_days = filled_days;
    return SEAHEAT_OK;
}

static bool has_room(const archive *self, const plan_room *room, size_t days)
{
    const int ranks = rank_count(self->catalog.run);
    const rectangle all = whole_grid(self->facts.grid);
    const rectangle largest = tile_part(&all, 0, ranks);
    const size_t each = size_max(archive_reader_bytes(self, all.count), SPARE_BYTES);
    const size_t relaying =
        ranks > 1 ? relay_bytes(self, rectangle_cells(&all), room->threads, ranks) : 0;
    return (double)days * (double)(rectangle_cells(&largest) * value_bytes(self)) +
               room->threads * (double)each + (double)relaying + SPARE_BYTES <=
           (double)room->spare;
}

seaheat_status archive_hold(archive *self, uint64_t *held_bytes, team_totals *totals,
                            seaheat_error *error)
{
    const seaheat_run_options *run = self->catalog.run;
    const size_t days = (size_t)(self->days[self->facts.days - 1] - self->days[0]) + 1;
    plan_room room;
    TRY(find_room(run, 0, &room, error));
    *held_bytes = 0;
    if (!self->facts.storage.is_blocked || !has_room(self, &room, days)) {
        return SEAHEAT_OK;
    }
    const rectangle all = whole_grid(self->facts.grid);
    const rectangle own = tile_part(&all, own_rank(run), rank_count(run));
    team_plan plan = {.is_relayed = rank_count(run) > 1,
                      .row_bytes = rectangle_cells(&own) * value_bytes(self),
                      .teams = 1,
                      .threads = room.threads};
    read_list reads;
    TRY(plan_holding(self, &plan, &reads, error));
    *held_bytes = days * plan.row_bytes;
    char *samples = arena_pages(&self->held_memory, size_max(*held_bytes, 1));
    if (!samples) {
        return OUT_OF_MEMORY(error);
    }
    if (run->dry_run) {
        self->bytes_read += bytes_to_read(self, &plan.tiles, reads);
    } else {
        TRY(decode_days(self, &plan, samples, totals, error));
    }
    use_held(self, samples, self->days[0]);
    return SEAHEAT_OK;
}
