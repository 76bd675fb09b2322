#include "pass/preloading.h"

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"

enum {
    SPARE_BYTES = 64 * MIB, /* that each thread must still have for the job itself */
    STEP_DAYS = 2048        /* between reports of progress */
};

static size_t value_bytes(const day_source *self)
{
    return sample_bytes(self->facts->encoding.type);
}

/* The ring is where the days stay, and the only tile is the whole grid. */
static seaheat_status plan_preloading(day_source *self, pass_plan *plan, seaheat_error *error)
{
    const size_t days = self->facts->days;
    day_read *reads = arena_array(&self->memory, days, sizeof *reads);
    team_step *steps = arena_array(&self->memory, divide_up(days, STEP_DAYS), sizeof *steps);
    if (!reads || !steps) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < days; i++) {
        reads[i] = (day_read){self->days[i], i};
    }
    plan->reads = (read_list){reads, days};
    for (size_t first = 0, end; first < days; first = end) {
        end = cut_between_blocks(self, plan->reads, first + STEP_DAYS, SIZE_MAX);
        steps[plan->step_count++] = (team_step){{reads + first, end - first}, .reads_serve = {{1}}};
    }
    plan->steps = steps;
    return make_tiling(&self->facts->storage, (axis_cut[2]){{0}}, &self->memory, &plan->tiles,
                       error);
}

static seaheat_status only_read(void *context, team *own, int thread, seaheat_error *error)
{
    (void)context;
    (void)thread;
    return serve_team(own, NULL, NULL, error);
}

static seaheat_status decode_days(day_source *self, const pass_plan *plan, char *samples,
                                  pass_totals *totals, seaheat_error *error)
{
    const team_work work = {"reading", plan, self, samples, .member = only_read};
    const int filled_days = self->filled_days;
    self->filled_days = 0; /* gaps are filled as the held days are read */
    TRY(run_teams(self->run, &work, totals, error));
    self->filled_days = filled_days;
    return SEAHEAT_OK;
}

static bool has_room(const day_source *self, const plan_room *room, size_t days)
{
    const int ranks = rank_count(self->run);
    const rectangle all = whole_grid(self->facts->grid);
    const rectangle largest = tile_part(&all, 0, ranks);
    const size_t each = size_max(source_reader_bytes(self, all.count), SPARE_BYTES);
    const size_t relaying =
        ranks > 1 ? relay_bytes(self, rectangle_cells(&all), room->threads, ranks) : 0;
    return (double)days * (double)(rectangle_cells(&largest) * value_bytes(self)) +
               room->threads * (double)each + (double)relaying + SPARE_BYTES <=
           (double)room->spare;
}

seaheat_status hold_days(day_source *self, uint64_t *held_bytes, pass_totals *totals,
                         seaheat_error *error)
{
    const seaheat_run_options *run = self->run;
    const size_t days = self->facts->days;
    plan_room room;
    TRY(find_room(run, 0, &room, error));
    *held_bytes = 0;
    if (!self->facts->storage.is_blocked || !has_room(self, &room, days)) {
        return SEAHEAT_OK;
    }
    const rectangle all = whole_grid(self->facts->grid);
    const rectangle own = tile_part(&all, own_rank(run), rank_count(run));
    pass_plan plan = {.shape = {.is_relayed = rank_count(run) > 1,
                                .threads = room.threads,
                                .teams = 1,
                                .row_bytes = rectangle_cells(&own) * value_bytes(self)}};
    TRY(plan_preloading(self, &plan, error));
    *held_bytes = days * plan.shape.row_bytes;
    char *samples = arena_pages(&self->memory, size_max(*held_bytes, 1));
    if (!samples) {
        return OUT_OF_MEMORY(error);
    }
    if (run->dry_run) {
        self->bytes_read += bytes_to_read(self, &plan);
    } else {
        TRY(decode_days(self, &plan, samples, totals, error));
    }
    source_hold(self, samples);
    return SEAHEAT_OK;
}
