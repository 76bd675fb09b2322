/* Listing the steps of a climatology. */
#include "pass/curves/pass.h"

#include <limits.h>
#include <stdlib.h>

static int by_day(const void *left, const void *right)
{
    const day_read *a = left;
    const day_read *b = right;
    return (a->day > b->day) - (a->day < b->day);
}

typedef struct {
    curve_pass *pass;
    int ring_columns;
    day_read *reads;
    team_step *steps;
    result_set served[MAX_SLOTS]; /* by each batch */
} planning;

static int end_column(const planning *self, const batch *pools)
{
    return pools->first_column + pools->pools + self->pass->job.window - 1;
}

static read_list read_columns(planning *self, int from, int to)
{
    curve_pass *pass = self->pass;
    const day_filter *wanted = &pass->wanted;
    day_read *first = &self->reads[pass->plan.reads.count];
    size_t count = 0;
    for (int year = 0; year < pass->job.years; year++) {
        for (int column = from; column < to; column++) {
            const int day = column_day(&pass->slots, column, wanted->first_year + year);
            const size_t place = (size_t)(column % self->ring_columns);
            first[count++] = (day_read){
                .day = day >= wanted->first && day <= wanted->last ? day : INT_MIN,
                .row = place * (size_t)pass->job.years + (size_t)year,
            };
        }
    }
    qsort(first, count, sizeof *first, by_day);
    pass->plan.reads.count += count;
    return (read_list){first, count};
}

/* It reads the columns `from` up to `to`. */
static team_step *add_step(planning *self, int from, int to)
{
    const batch_list *list = &self->pass->batches;
    team_step *step = &self->steps[self->pass->plan.step_count++];
    step->reads = read_columns(self, from, to);
    for (int i = 0; i < list->count; i++) {
        if (list->batches[i].first_column < to && end_column(self, &list->batches[i]) > from) {
            add_results(&step->reads_serve, &self->served[i]);
        }
    }
    return step;
}

static void list_steps(planning *self)
{
    const batch_list *list = &self->pass->batches;
    int loaded = 0;
    for (int number = 0; number < list->count; number++) {
        const batch *next = &list->batches[number];
        const int end = end_column(self, next);
        if (loaded < end) {
            add_step(self, loaded, end);
            loaded = end;
        }
        /* The next batch is read meanwhile, if the ring holds it beside this one. */
        const int ahead = number + 1 == list->count ? end : end_column(self, next + 1);
        const int until = ahead - next->first_column <= self->ring_columns ? ahead : end;
        team_step *step = add_step(self, loaded, until);
        step->band_work = next;
        step->bands_serve = self->served[number];
        for (int i = next->first_ready; i < next->first_ready + next->ready_count; i++) {
            add_result(&step->finishes, list->ready[i]);
        }
        loaded = until;
    }
}

seaheat_status plan_curves(curve_pass *self, arena *memory, seaheat_error *error)
{
    if (self->source->card) {
        return plan_resident_curves(self, memory, error);
    }
    TRY(choose_curve_shape(self, memory, error));
    make_batches(&self->slots, (int)self->plan.shape.batch, &self->batches);

    const size_t reads = (size_t)self->slots.column_count * (size_t)self->job.years;
    planning state = {.pass = self, .ring_columns = ring_columns(self, &self->plan.shape)};
    state.reads = arena_array(memory, reads, sizeof(day_read));
    state.steps = arena_array(memory, 2 * (size_t)self->batches.count, sizeof(team_step));
    if (!state.reads || !state.steps) {
        return OUT_OF_MEMORY(error);
    }
    self->plan.reads.items = state.reads;
    self->plan.steps = state.steps;
    list_served(&self->slots, &self->batches, state.served);
    list_steps(&state);
    return SEAHEAT_OK;
}
