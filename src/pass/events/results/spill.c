#include "pass/events/results/spill.h"

#include <stdlib.h>
#include <string.h>

enum {
    RUN_EVENTS = 8192
};

size_t tile_events_bytes(size_t cells, size_t bands)
{
    return cells * sizeof(uint32_t) + bands * sizeof(run_chain);
}

size_t event_buffer_bytes(void)
{
    return RUN_EVENTS * (sizeof(event) + 2 * sizeof(void *)); /* qsort takes the pointers */
}

short_text spill_name(uint32_t author)
{
    return short_print("events.%u", author);
}

seaheat_status spill_open(spill *self, staging *scratch, uint32_t author, seaheat_error *error)
{
    return scratch_open(&self->file, scratch, spill_name(author).text, false, error);
}

void spill_close(spill *self)
{
    scratch_close(&self->file);
    self->bytes = 0;
}

seaheat_status tile_events_create(tile_events *tile, spill *store, size_t cells, size_t bands,
                                  arena *memory, seaheat_error *error)
{
    *tile = (tile_events){store, bands, arena_pages(memory, bands * sizeof(run_chain)),
                          arena_pages(memory, cells * sizeof(uint32_t))};
    return tile->chains && tile->counts ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

seaheat_status event_buffer_create(event_buffer *buffer, tile_events *tile, arena *memory,
                                   seaheat_error *error)
{
    *buffer =
        (event_buffer){.tile = tile, .events = arena_pages(memory, RUN_EVENTS * sizeof(event))};
    return buffer->events ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

int by_cell_and_start(const void *left, const void *right)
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
    spill *store = buffer->tile->store;
    run_chain *chain = &buffer->tile->chains[buffer->band];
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

seaheat_status spill_event(event_buffer *buffer, const event *ended, size_t cell,
                           seaheat_error *error)
{
    buffer->tile->counts[cell]++;
    buffer->events[buffer->count++] = *ended;
    return buffer->count == RUN_EVENTS ? spill_flush(buffer, error) : SEAHEAT_OK;
}

seaheat_status spill_tile(tile_events *tile, size_t cells, uint64_t *directory,
                          seaheat_error *error)
{
    const scratch_file *file = &tile->store->file;
    const size_t head = sizeof tile->band_count;
    const size_t chain_bytes = tile->band_count * sizeof(run_chain);
    const size_t count_bytes = cells * sizeof(uint32_t);
    *directory = atomic_fetch_add(&tile->store->bytes, head + chain_bytes + count_bytes);
    TRY(scratch_write(file, *directory, &tile->band_count, head, error));
    TRY(scratch_write(file, *directory + head, tile->chains, chain_bytes, error));
    TRY(scratch_write(file, *directory + head + chain_bytes, tile->counts, count_bytes, error));
    memset(tile->chains, 0, chain_bytes);
    memset(tile->counts, 0, count_bytes);
    return SEAHEAT_OK;
}
