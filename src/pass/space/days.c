/* Finding the patches of all days, on threads that each take some days in a row. */
#include <stdlib.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "pass/space/tracker.h"

enum {
    TASK_RUNS = 200000 /* enough that loading them costs little beside the day before */
};

typedef struct {
    const tracker *owner;
    bool needs_day_before;
    seaheat_status (*take)(void *context, const patched_day *today, seaheat_error *error);
    void *context;
    int task_days;
    run_list *lists; /* of each thread */
} day_work;

/* Into the list's own room, after its runs. */
static seaheat_status group_by_day(run_list *runs, day_span days, size_t *before,
                                   seaheat_error *error)
{
    TRY(reserve_runs(runs, runs->count + 1, error));
    for (size_t i = 0; i < runs->count; i++) {
        before[runs->items[i].day - days.first + 2]++;
    }
    for (int i = 2; i < days.end - days.first + 2; i++) {
        before[i] += before[i - 1];
    }
    for (size_t i = 0; i < runs->count; i++) {
        runs->items[runs->count + before[runs->items[i].day - days.first + 1]++] = runs->items[i];
    }
    return SEAHEAT_OK;
}

static seaheat_status take_days(const day_work *work, day_span own, int thread, arena memories[2],
                                seaheat_error *error)
{
    const tracker *self = work->owner;
    const day_span days = {own.first - (work->needs_day_before && own.first > 0), own.end};
    run_list *runs = &work->lists[thread];
    size_t before[MOST_LOADED_DAYS + 2] = {0};
    runs->count = 0;
    TRY(self->source.load(self->source.context, days, runs, error));
    TRY(group_by_day(runs, days, before, error));
    day_patches yesterday;
    for (int day = days.first; day < days.end; day++) {
        const size_t *first = &before[day - days.first];
        cell_run *of_day = runs->items + runs->count + first[0];
        patched_day today = {day, of_day, first[1] - first[0], .memory = &memories[day % 2],
                             thread};
        arena_free(today.memory);
        TRY(find_patches(&self->rules, of_day, today.run_count, today.memory, &today.patches,
                         error));
        today.before = work->needs_day_before && day > days.first ? &yesterday : NULL;
        TRY(day >= own.first ? work->take(work->context, &today, error) : SEAHEAT_OK);
        yesterday = today.patches;
    }
    return SEAHEAT_OK;
}

static seaheat_status do_task(void *context, size_t task, int thread, seaheat_error *error)
{
    const day_work *work = context;
    const int first = (int)task * work->task_days;
    const int left = (int)detection_days(work->owner->search) - first;
    arena memories[2] = {{0}};
    const seaheat_status status = take_days(
        work, (day_span){first, first + (left < work->task_days ? left : work->task_days)}, thread,
        memories, error);
    arena_free(&memories[0]);
    arena_free(&memories[1]);
    return status;
}

seaheat_status for_each_day(const tracker *self, const char *stage_name, bool needs_day_before,
                            seaheat_status (*take)(void *context, const patched_day *today,
                                                   seaheat_error *error),
                            void *context, seaheat_error *error)
{
    const size_t runs = self->source.usual_runs + 1;
    const size_t task_days = size_min(size_max(TASK_RUNS / runs, 2), MOST_LOADED_DAYS - 1);
    seaheat_run_options run = *self->run;
    fit_threads_or_one(&run, 2 * (task_days + 1) * runs * sizeof(cell_run) +
                                 2 * patching_bytes(&self->rules, runs) +
                                 self->source.loading_bytes);
    day_work work = {self,    needs_day_before, take,
                     context, (int)task_days,   calloc((size_t)run.threads, sizeof(run_list))};
    TRY(ALLOCATED(work.lists, error));
    const seaheat_status status =
        parallel_for(&run, stage_name, divide_up(detection_days(self->search), task_days), do_task,
                     &work, error);
    for (int i = 0; i < run.threads; i++) {
        free(work.lists[i].items);
    }
    free(work.lists);
    return status;
}
