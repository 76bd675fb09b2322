#include "pass/events/results/spill_index.h"

#include <stdlib.h>

#include "base/numbers.h"

struct indexed_chain {
    run_chain chain;
    const scratch_file *file;
};

size_t spill_index_bytes(size_t cells, size_t chains)
{
    return cells * sizeof(uint32_t) + 4 * chains * sizeof(struct indexed_chain); /* as it grows */
}

static seaheat_status add_chains(spill_index *self, const scratch_file *file, uint64_t *offset,
                                 seaheat_error *error)
{
    uint64_t count;
    TRY(scratch_read(file, *offset, &count, sizeof count, error));
    *offset += sizeof count;
    for (uint64_t i = 0; i < count; i++, *offset += sizeof(run_chain)) {
        struct indexed_chain next = {.file = file};
        TRY(scratch_read(file, *offset, &next.chain, sizeof next.chain, error));
        if (next.chain.latest.count == 0) {
            continue;
        }
        self->chains = arena_grow(&self->memory, self->chains, self->chain_count, sizeof next);
        if (!self->chains) {
            return OUT_OF_MEMORY(error);
        }
        self->chains[self->chain_count++] = next;
    }
    return SEAHEAT_OK;
}

static seaheat_status add_counts(spill_index *self, const scratch_file *file, uint64_t offset,
                                 const grid *cells, const rectangle *area, seaheat_error *error)
{
    uint32_t counts[4096];
    const cell_span span = {*area, 0, rectangle_cells(area)};
    for (size_t done = 0; done < span.count; done += COUNT_OF(counts)) {
        const size_t length = size_min(span.count - done, COUNT_OF(counts));
        TRY(scratch_read(file, offset + done * sizeof *counts, counts, length * sizeof *counts,
                         error));
        for (size_t i = 0; i < length; i++) {
            self->counts[span_cell(cells, &span, done + i)] += counts[i];
        }
    }
    return SEAHEAT_OK;
}

seaheat_status spill_index_open(spill_index *self, staging *scratch, const grid *cells,
                                entry_list tiles, seaheat_error *error)
{
    size_t authors = 0;
    for (size_t i = 0; i < tiles.count; i++) {
        authors = size_max(authors, (size_t)tiles.items[i].author + 1);
    }
    self->counts = arena_array(&self->memory, grid_cells(cells), sizeof *self->counts);
    self->files = arena_array(&self->memory, authors, sizeof *self->files);
    if (!self->counts || !self->files) {
        return OUT_OF_MEMORY(error);
    }
    self->file_count = authors;
    for (size_t i = 0; i < tiles.count; i++) {
        const journal_entry *tile = &tiles.items[i];
        scratch_file *file = &self->files[tile->author];
        if (!file->path) {
            TRY(scratch_open(file, scratch, spill_name(tile->author).text, true, error));
        }
        uint64_t offset = tile->directory;
        TRY(add_chains(self, file, &offset, error));
        TRY(add_counts(self, file, offset, cells, &tile->piece.area, error));
    }
    return SEAHEAT_OK;
}

void spill_index_close(spill_index *self)
{
    for (size_t i = 0; i < self->file_count; i++) {
        scratch_close(&self->files[i]);
    }
    arena_free(&self->memory);
}

/* The offset of the run's first event from that cell on. */
static seaheat_status seek_cell(const scratch_file *file, run_link run, size_t wanted,
                                uint64_t *offset, seaheat_error *error)
{
    while (run.count > 0) {
        const uint64_t half = run.count / 2;
        uint64_t cell;
        TRY(scratch_read(file, run.offset + half * sizeof(event) + offsetof(event, cell), &cell,
                         sizeof cell, error));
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
    const spill_index *self = context;
    size_t count = 0;
    for (size_t i = 0; i < self->chain_count; i++) {
        const run_chain *chain = &self->chains[i].chain;
        const scratch_file *file = self->chains[i].file;
        run_link run = chain->latest;
        while (run.count > 0 && chain->first_cell < end && chain->last_cell >= first) {
            uint64_t from;
            uint64_t to;
            TRY(seek_cell(file, run, first, &from, error));
            TRY(seek_cell(file, run, end, &to, error));
            TRY(scratch_read(file, from, events + count, to - from, error));
            count += (to - from) / sizeof(event);
            TRY(scratch_read(file, run.offset + run.count * sizeof(event), &run, sizeof run,
                             error));
        }
    }
    qsort(events, count, sizeof(event), by_cell_and_start);
    return SEAHEAT_OK;
}

event_source spilled_events(const spill_index *self)
{
    return (event_source){self->counts, fetch, self};
}
