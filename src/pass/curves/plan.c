/* Listing the steps of a climatology. */
#include "pass/curves/pass.h"

typedef struct {
    curve_pass *pass;
    int ring_columns;
    day_read *reads;
    team_step *steps;
    result_set served[MAX_SLOTS]; /* by each batch */
} planning;

static int end_column(const planning *self, const batch *pools)
{
    return pools->first_column + batch_columns(&self->pass->recipe, pools->pools);
}

static read_list read_columns(planning *self, int from, int to)
{
    curve_pass *pass = self->pass;
    day_read *first = &self->reads[pass->plan.reads.count];
    size_t count = 0;
    for (int year = 0; year < pass->recipe.order.years; year++) {
        for (int column = from; column < to; column++) {
            const size_t place = (size_t)(column % self->ring_columns);
            first[count++] = (day_read){
                .day = pooled_day(&pass->recipe, column, year),
                .row = place * (size_t)pass->recipe.order.years + (size_t)year,
            };
        }
    }
    sort_reads(first, count);
    pass->plan.reads.count += count;
    return (read_list){first, count};
}

/* It reads the columns `from` up to `to`. */
static team_step *add_step(planning *self, int from, int to)
{
    const batch_list *list = &self->pass->recipe.batches;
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
    const batch_list *list = &self->pass->recipe.batches;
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
    if (self->recipe.baselines) {
        return plan_curves_by_cell(self, memory, error);
    }
    TRY(choose_curve_shape(self, memory, error));
    make_batches(&self->recipe.slots, (int)self->plan.shape.batch, &self->recipe.batches);

    const size_t reads = pooled_days(&self->recipe);
    planning state = {.pass = self, .ring_columns = ring_columns(self, &self->plan.shape)};
    TRY(ALLOCATE(memory, state.reads, reads, error));
    TRY(ALLOCATE(memory, state.steps, 2 * (size_t)self->recipe.batches.count, error));
    self->plan.reads.items = state.reads;
    self->plan.steps = state.steps;
    list_served(&self->recipe.slots, &self->recipe.batches, state.served);
    list_steps(&state);
    return SEAHEAT_OK;
}
