#include "pass/curves/plan.h"

#include <limits.h>
#include <stdlib.h>

static int by_day(const void *left, const void *right)
{
    const day_read *a = left;
    const day_read *b = right;
    return (a->day > b->day) - (a->day < b->day);
}

typedef struct {
    const plan_terms *terms;
    plan *result;
    day_read *reads;
    team_step *steps;
    result_set served[MAX_SLOTS]; /* by each batch */
} planning;

static int end_column(const planning *self, const batch *pools)
{
    return pools->first_column + pools->pools + self->terms->job->window - 1;
}

static read_list read_columns(planning *self, int from, int to)
{
    const plan_terms *terms = self->terms;
    const day_filter *wanted = terms->wanted;
    day_read *first = &self->reads[self->result->reads.count];
    size_t count = 0;
    for (int year = 0; year < terms->job->years; year++) {
        for (int column = from; column < to; column++) {
            const int day = column_day(terms->slots, column, wanted->first_year + year);
            const size_t place = (size_t)(column % self->result->shape.ring_columns);
            first[count++] = (day_read){
                .day = day >= wanted->first && day <= wanted->last ? day : INT_MIN,
                .row = place * (size_t)terms->job->years + (size_t)year,
            };
        }
    }
    qsort(first, count, sizeof *first, by_day);
    self->result->reads.count += count;
    return (read_list){first, count};
}

/* It reads the columns `from` up to `to`. */
static team_step *add_step(planning *self, int from, int to)
{
    const batch_list *list = &self->result->batches;
    team_step *step = &self->steps[self->result->teams.step_count++];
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
    const batch_list *list = &self->result->batches;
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
        const int until =
            ahead - next->first_column <= self->result->shape.ring_columns ? ahead : end;
        team_step *step = add_step(self, loaded, until);
        step->band_work = next;
        step->bands_serve = self->served[number];
        for (int i = next->first_ready; i < next->first_ready + next->ready_count; i++) {
            add_result(&step->finishes, list->ready[i]);
        }
        loaded = until;
    }
}

seaheat_status make_plan(const plan_terms *terms, const plan_shape *shape, arena *memory,
                         plan *result, seaheat_error *error)
{
    const size_t years = (size_t)terms->job->years;
    *result = (plan){.shape = *shape};
    result->teams = (team_plan){
        .is_relayed = shape->is_relayed,
        .band_cells = shape->band_cells,
        .row_bytes = shape->row_stride * sample_bytes(terms->job->encoding.type),
        .ring_rows = (size_t)shape->ring_columns * years,
        .teams = shape->teams,
        .threads = shape->threads,
    };
    const storage_shape *storage = &terms->source->facts->storage;
    TRY(make_tiling(storage, shape->cuts, memory, &result->teams.tiles, error));
    make_batches(terms->slots, shape->batch_pools, &result->batches);
    planning state = {.terms = terms, .result = result};
    state.reads = arena_array(memory, (size_t)terms->slots->column_count * years, sizeof(day_read));
    state.steps = arena_array(memory, 2 * (size_t)result->batches.count, sizeof(team_step));
    if (!state.reads || !state.steps) {
        return OUT_OF_MEMORY(error);
    }
    result->reads.items = state.reads;
    result->teams.steps = state.steps;
    list_served(terms->slots, &result->batches, state.served);
    list_steps(&state);
    return SEAHEAT_OK;
}
