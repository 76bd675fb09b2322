#include "pass/events/results/tile_lists.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/threads.h"

struct tile_list {
    event *events;
    size_t count;
    size_t first; /* among those of all tiles, once they are known */
};

seaheat_status lists_create(tile_lists *self, size_t tiles, seaheat_error *error)
{
    self->items = calloc(tiles, sizeof *self->items);
    self->count = self->items ? tiles : 0;
    return self->items ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

void lists_free(tile_lists *self)
{
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i].events);
    }
    free(self->items);
}

seaheat_status list_open(const tile_lists *self, size_t tile_index, size_t count, event **events,
                         seaheat_error *error)
{
    *events = malloc(size_max(count, 1) * sizeof(event));
    self->items[tile_index] = (struct tile_list){.events = *events, .count = count};
    return *events ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

/* A counting sort, which keeps each cell's events in their order. */
seaheat_status list_sorted(const tile_lists *self, size_t tile_index, const rectangle *tile,
                           const event *events, size_t count, seaheat_error *error)
{
    event *sorted;
    TRY(list_open(self, tile_index, count, &sorted, error));
    const size_t first_cell = tile->first[COLUMNS];
    size_t *starts = calloc(tile->count[COLUMNS] + 1, sizeof *starts);
    if (!starts) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        starts[events[i].cell - first_cell + 1]++;
    }
    for (size_t cell = 0; cell < tile->count[COLUMNS]; cell++) {
        starts[cell + 1] += starts[cell];
    }
    for (size_t i = 0; i < count; i++) {
        sorted[starts[events[i].cell - first_cell]++] = events[i];
    }
    free(starts);
    return SEAHEAT_OK;
}

typedef struct {
    struct tile_list *lists;
    const grid *cells;
    const sink *place;
} listing;

static seaheat_status write_list(void *context, size_t tile_index, int thread, seaheat_error *error)
{
    (void)thread;
    const listing *job = context;
    struct tile_list *list = &job->lists[tile_index];
    double values[256];
    for (size_t done = 0; done < list->count; done += COUNT_OF(values)) {
        TRY(put_events(job->place, job->cells, list->first + done, list->events + done,
                       size_min(COUNT_OF(values), list->count - done), values, error));
    }
    free(list->events);
    list->events = NULL;
    return SEAHEAT_OK;
}

seaheat_status lists_write(const tile_lists *self, const grid *cells, const sink *place,
                           const seaheat_run_options *run, seaheat_error *error)
{
    for (size_t i = 1; i < self->count; i++) {
        self->items[i].first = self->items[i - 1].first + self->items[i - 1].count;
    }
    return parallel_for(run, "listing events", self->count, write_list,
                        &(listing){self->items, cells, place}, error);
}
