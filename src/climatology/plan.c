#include "climatology/plan.h"

#include <limits.h>
#include <stdlib.h>

static int by_day(const void *left, const void *right)
{
    const day_read *a = left;
    const day_read *b = right;
    return (a->day > b->day) - (a->day < b->day);
}

/* Appends the reads of columns `from` up to `to`. */
static team_step read_columns(const plan_terms *terms, plan *self, day_read *reads, int from,
                              int to)
{
    const day_filter *wanted = terms->wanted;
    day_read *first = &reads[self->read_count];
    for (int year = 0; year < terms->job->years; year++) {
        for (int column = from; column < to; column++) {
            const int day = column_day(terms->slots, column, wanted->first_year + year);
            reads[self->read_count++] = (day_read){
                .day = day >= wanted->first && day <= wanted->last ? day : INT_MIN,
                .row = (size_t)(column % self->shape.ring_columns) * (size_t)terms->job->years +
                       (size_t)year,
            };
        }
    }
    const size_t count = (size_t)(&reads[self->read_count] - first);
    qsort(first, count, sizeof *first, by_day);
    return (team_step){.reads = first, .read_count = count};
}

static void list_steps(const plan_terms *terms, plan *self, day_read *reads)
{
    const batch_list *list = &self->batches;
    const int overlap = terms->job->window - 1;
    int loaded = 0;
    for (const batch *next = list->batches; next < list->batches + list->count; next++) {
        const int end = next->first_column + next->pools + overlap;
        if (loaded < end) {
            self->steps[self->step_count++] = read_columns(terms, self, reads, loaded, end);
            loaded = end;
        }
        /* The next batch is read meanwhile, if the ring holds it beside this one. */
        const bool is_last = next == &list->batches[list->count - 1];
        const int ahead = is_last ? end : next[1].first_column + next[1].pools + overlap;
        const int until = ahead - next->first_column <= self->shape.ring_columns ? ahead : end;
        self->steps[self->step_count] = read_columns(terms, self, reads, loaded, until);
        self->steps[self->step_count++].band_work = next;
        loaded = until;
    }
}

seaheat_status make_plan(const plan_terms *terms, const plan_shape *shape, arena *memory,
                         plan *result, seaheat_error *error)
{
    *result = (plan){.shape = *shape};
    const storage_shape *storage = &archive_describe(terms->source)->storage;
    TRY(make_tiling(storage, shape->cuts, memory, &result->tiles, error));
    make_batches(terms->slots, shape->batch_pools, &result->batches);
    const size_t count = (size_t)terms->slots->column_count * (size_t)terms->job->years;
    day_read *reads = arena_array(memory, count, sizeof *reads);
    if (!reads) {
        return OUT_OF_MEMORY(error);
    }
    result->reads = reads;
    list_steps(terms, result, reads);
    return SEAHEAT_OK;
}
