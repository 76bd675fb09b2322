#include "events/spill.h"

#include <stdlib.h>

enum {
    RUN_EVENTS = 8192
};

/* Where a run's events lie. In the file they are followed by the link to the run before. */
typedef struct {
    uint64_t offset;
    uint64_t count; /* 0: there is no such run */
} run_link;

struct run_chain {
    run_link latest;
    uint64_t first_cell; /* of any of its events */
    uint64_t last_cell;
};

size_t spill_bytes(size_t cells, size_t chains)
{
    return cells * sizeof(uint32_t) + chains * sizeof(struct run_chain);
}

size_t event_buffer_bytes(void)
{
    return RUN_EVENTS * (sizeof(event) + 2 * sizeof(void *)); /* qsort takes the pointers */
}

seaheat_status spill_open(spill *self, staging *scratch, size_t cells, size_t chains,
                          seaheat_error *error)
{
    self->counts = arena_array(&self->memory, cells, sizeof *self->counts);
    self->chains = arena_array(&self->memory, chains, sizeof *self->chains);
    self->chain_count = chains;
    return self->counts && self->chains ? scratch_open(&self->file, scratch, "events", error)
                                        : OUT_OF_MEMORY(error);
}

void spill_close(spill *self)
{
    scratch_close(&self->file);
    arena_free(&self->memory);
    self->bytes = 0;
}

seaheat_status event_buffer_create(event_buffer *buffer, spill *store, arena *memory,
                                   seaheat_error *error)
{
    *buffer =
        (event_buffer){.store = store, .events = arena_pages(memory, RUN_EVENTS * sizeof(event))};
    return buffer->events ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static int by_cell_and_start(const void *left, const void *right)
{
    const event *a = left;
    const event *b = right;
    return a->cell != b->cell ? (a->cell > b->cell) - (a->cell < b->cell) : a->start - b->start;
}

seaheat_status spill_flush(event_buffer *buffer, seaheat_error *error)
{
    const size_t count = buffer->count;
    if (count == 0) {
        return SEAHEAT_OK;
    }
    spill *store = buffer->store;
    struct run_chain *chain = &store->chains[buffer->chain];
    qsort(buffer->events, count, sizeof(event), by_cell_and_start);
    const size_t bytes = count * sizeof(event);
    const uint64_t offset = atomic_fetch_add(&store->bytes, bytes + sizeof(run_link));
    TRY(scratch_write(&store->file, offset, buffer->events, bytes, error));
    TRY(scratch_write(&store->file, offset + bytes, &chain->latest, sizeof(run_link), error));
    if (chain->latest.count == 0 || buffer->events[0].cell < chain->first_cell) {
        chain->first_cell = buffer->events[0].cell;
    }
    if (buffer->events[count - 1].cell > chain->last_cell) {
        chain->last_cell = buffer->events[count - 1].cell;
    }
    chain->latest = (run_link){offset, count};
    buffer->count = 0;
    return SEAHEAT_OK;
}

seaheat_status spill_event(event_buffer *buffer, const event *ended, seaheat_error *error)
{
    buffer->store->counts[ended->cell]++;
    buffer->events[buffer->count++] = *ended;
    return buffer->count == RUN_EVENTS ? spill_flush(buffer, error) : SEAHEAT_OK;
}

/* The offset of the run's first event from that cell on. */
static seaheat_status seek_cell(const spill *self, run_link run, size_t wanted, uint64_t *offset,
                                seaheat_error *error)
{
    while (run.count > 0) {
        const uint64_t half = run.count / 2;
        uint64_t cell;
        TRY(scratch_read(&self->file, run.offset + half * sizeof(event) + offsetof(event, cell),
                         &cell, sizeof cell, error));
        run = cell < wanted
                  ? (run_link){run.offset + (half + 1) * sizeof(event), run.count - half - 1}
                  : (run_link){run.offset, half};
    }
    *offset = run.offset;
    return SEAHEAT_OK;
}

static seaheat_status fetch(const void *context, size_t first, size_t end, event *events,
                            seaheat_error *error)
{
    const spill *self = context;
    size_t count = 0;
    for (const struct run_chain *chain = self->chains; chain < self->chains + self->chain_count;
         chain++) {
        run_link run = chain->latest;
        while (run.count > 0 && chain->first_cell < end && chain->last_cell >= first) {
            uint64_t from;
            uint64_t to;
            TRY(seek_cell(self, run, first, &from, error));
            TRY(seek_cell(self, run, end, &to, error));
            TRY(scratch_read(&self->file, from, events + count, to - from, error));
            count += (to - from) / sizeof(event);
            TRY(scratch_read(&self->file, run.offset + run.count * sizeof(event), &run, sizeof run,
                             error));
        }
    }
    qsort(events, count, sizeof(event), by_cell_and_start);
    return SEAHEAT_OK;
}

event_source spilled_events(const spill *self)
{
    return (event_source){self->counts, fetch, self};
}
