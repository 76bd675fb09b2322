/* A piece has, for each day and one more, the number of runs before it; and then the runs. */
#include "pass/space/run_store.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/ranks.h"

static size_t index_bytes(size_t days)
{
    return round_up((days + 2) * sizeof(uint32_t), sizeof(uint64_t));
}

size_t run_storing_bytes(size_t days)
{
    return 3 * (PIECE_RUNS + (size_t)SIGHTED_DAYS * STRIP_CELLS) * sizeof(cell_run) +
           index_bytes(days);
}

seaheat_status run_store_open(run_store *self, size_t days, staging *scratch,
                              const seaheat_run_options *run, seaheat_error *error)
{
    *self = (run_store){.days = days};
    TRY(ALLOCATE(&self->memory, self->day_runs, days, error));
    return shelf_open(&self->store, scratch, "runs", run, error);
}

void run_store_close(run_store *self)
{
    shelf_close(&self->store);
    arena_free(&self->memory);
    *self = (run_store){0};
}

static void sort_by_day(const run_list *runs, size_t days, uint32_t *before, cell_run *sorted)
{
    memset(before, 0, index_bytes(days));
    for (size_t i = 0; i < runs->count; i++) {
        before[runs->items[i].day + 2]++;
    }
    for (size_t day = 2; day < days + 2; day++) {
        before[day] += before[day - 1];
    }
    for (size_t i = 0; i < runs->count; i++) {
        sorted[before[runs->items[i].day + 1]++] = runs->items[i];
    }
}

seaheat_status store_runs(run_store *self, int thread, run_list *runs, seaheat_error *error)
{
    const size_t count = runs->count;
    if (count == 0) {
        return SEAHEAT_OK;
    }
    /* The piece is put together in the list's own room, after its runs. */
    TRY(reserve_runs(runs, count + divide_up(index_bytes(self->days), sizeof(cell_run)), error));
    uint32_t *before = (uint32_t *)(runs->items + count);
    sort_by_day(runs, self->days, before, (cell_run *)((char *)before + index_bytes(self->days)));
    runs->count = 0;
    for (size_t day = 0; day < self->days; day++) {
        if (before[day + 1] > before[day]) {
            self->day_runs[day] += before[day + 1] - before[day];
        }
    }
    return shelf_put(&self->store, thread, before,
                     index_bytes(self->days) + count * sizeof(cell_run), &(shelved){0}, error);
}

static seaheat_status load_runs(const void *context, day_span days, run_list *runs,
                                seaheat_error *error)
{
    const run_store *self = context;
    for (const shelved *piece = self->store.pieces;
         piece < self->store.pieces + self->store.piece_count; piece++) {
        uint32_t before[MOST_LOADED_DAYS + 1];
        const size_t last = (size_t)(days.end - days.first);
        TRY(shelf_get(&self->store, piece, (size_t)days.first * sizeof *before, before,
                      (last + 1) * sizeof *before, error));
        const size_t count = before[last] - before[0];
        TRY(reserve_runs(runs, count, error));
        TRY(shelf_get(&self->store, piece, index_bytes(self->days) + before[0] * sizeof(cell_run),
                      runs->items + runs->count, count * sizeof(cell_run), error));
        runs->count += count;
    }
    return SEAHEAT_OK;
}

static void carry_counts(serializer *load, void *context)
{
    const run_store *self = context;
    for (size_t day = 0; day < self->days; day++) {
        uint64_t count = self->day_runs[day];
        CARRY(load, count);
        self->day_runs[day] += is_unpacking(load) ? count : 0;
    }
}

seaheat_status gather_runs(run_store *self, const seaheat_run_options *run, seaheat_error *error)
{
    TRY(shelf_gather(&self->store, run, error));
    return ranks_share(run, carry_counts, self, &self->memory, error);
}

run_source stored_runs(const run_store *self)
{
    run_source source = {load_runs, .context = self};
    for (size_t day = 0; day < self->days; day++) {
        source.usual_runs = size_max(source.usual_runs, self->day_runs[day]);
    }
    return source;
}
