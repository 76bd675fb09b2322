/* From spans of values, in any order, to whole deflated chunks in this process's log. */
#include <sched.h>
#include <string.h>

#include "base/numbers.h"
#include "output/netcdf/chunk_store.h"

static uint64_t spill_offset(const chunk_store *self, int which, size_t number, size_t cell)
{
    const size_t before = (number - self->first_chunks[which]) * self->chunk_cells + cell;
    return self->spill_offsets[which] + before * self->widths[which];
}

/* ---- Deflating ----------------------------------------------------------------------------- */

static void write_batch(chunk_store *self, deflater *own)
{
    if (own->count == 0) {
        return;
    }
    const size_t bytes = own->batch_bytes;
    uint64_t offset = atomic_fetch_add(
        self->log == 0 ? &self->set->files[own->file].end : &self->log_bytes, bytes);
    const int cause = self->log == 0
                          ? write_to_file(self->set, own->file, own->batch, bytes, offset)
                          : write_all(self->log_file.descriptor, own->batch, bytes, offset);
    for (size_t i = 0; i < own->count && cause == 0; offset += own->lengths[i++]) {
        chunk_state *state = &self->states[own->numbers[i]];
        pthread_mutex_lock(lock_of(self, own->numbers[i]));
        state->place = (chunk_place){offset, own->lengths[i], self->log};
        state->is_unsaved = state->is_untold = true;
        pthread_mutex_unlock(lock_of(self, own->numbers[i]));
    }
    if (cause != 0) {
        self->cause = cause;
    }
    own->count = own->batch_bytes = 0;
}

/* That of this core if it is free, since its tables are in the cache. */
static deflater *take_deflater(chunk_store *self)
{
    const size_t first = (size_t)sched_getcpu() % self->deflater_count;
    for (size_t i = 0; i < self->deflater_count; i++) {
        deflater *next = &self->deflaters[(first + i) % self->deflater_count];
        if (pthread_mutex_trylock(&next->lock) == 0) {
            return next;
        }
    }
    pthread_mutex_lock(&self->deflaters[first].lock);
    return &self->deflaters[first];
}

/* The spill may end with the chunk's last cell. */
static seaheat_status read_spilled(const chunk_store *self, const chunk_site *site, size_t number,
                                   char *values, seaheat_error *error)
{
    const size_t *count = site->area.count;
    const size_t width = self->widths[site->which];
    const size_t cells = (count[ROWS] - 1) * self->set->chunk[COLUMNS] + count[COLUMNS];
    memset(values + cells * width, 0, (self->chunk_cells - cells) * width);
    const int cause = read_all(self->spill.descriptor, values, cells * width,
                               spill_offset(self, site->which, number, 0));
    return judge_write(self->set->staged->given, cause, error);
}

seaheat_status deflate_chunk(chunk_store *self, size_t number, const void *values,
                             seaheat_error *error)
{
    const chunk_site site = locate_chunk(self, number);
    deflater *own = take_deflater(self);
    const seaheat_status status =
        values ? SEAHEAT_OK : read_spilled(self, &site, number, own->values, error);
    if (status == SEAHEAT_OK) {
        size_t bytes;
        const void *packed = pack_chunk(own->packer, values ? values : own->values,
                                        self->chunk_cells, self->widths[site.which], &bytes);
        if (own->count == BATCH_CHUNKS || own->batch_bytes + bytes > self->batch_room ||
            own->file != site.file) {
            write_batch(self, own);
        }
        memcpy(own->batch + own->batch_bytes, packed, bytes);
        own->batch_bytes += bytes;
        own->file = site.file;
        own->numbers[own->count] = number;
        own->lengths[own->count++] = (uint32_t)bytes;
    }
    pthread_mutex_unlock(&own->lock);
    TRY(status);
    return judge_write(self->set->staged->given, self->cause, error);
}

/* ---- Gathering ----------------------------------------------------------------------------- */

static char *slot_values(const chunk_store *self, int32_t slot)
{
    return self->slots + (size_t)(slot - 1) * (self->most_chunk_bytes + self->chunk_cells);
}

static char *slot_marks(const chunk_store *self, int32_t slot)
{
    return slot_values(self, slot) + self->most_chunk_bytes;
}

static int32_t take_slot(chunk_store *self)
{
    pthread_mutex_lock(&self->slot_lock);
    const int32_t slot = self->free_count > 0 ? self->free_slots[--self->free_count] : SPILLED;
    pthread_mutex_unlock(&self->slot_lock);
    return slot;
}

static void give_back_slot(chunk_store *self, size_t number, int32_t slot)
{
    pthread_mutex_lock(lock_of(self, number));
    self->states[number].slot = NO_SLOT;
    pthread_mutex_unlock(lock_of(self, number));
    memset(slot_marks(self, slot), 0, self->chunk_cells);
    pthread_mutex_lock(&self->slot_lock);
    self->free_slots[self->free_count++] = slot;
    pthread_mutex_unlock(&self->slot_lock);
}

/* Consecutive cells of one chunk. */
typedef struct {
    int which;
    size_t number;
    size_t first;
    size_t count;
    size_t whole_count; /* the chunk's cells that lie in the grid */
    const char *values;
} chunk_part;

/* Under the chunk's lock. Returns 0 or an errno value. */
static int keep_part(chunk_store *self, const chunk_part *part, chunk_state *state)
{
    const size_t width = self->widths[part->which];
    if (state->slot == NO_SLOT) {
        state->slot = take_slot(self);
        if (state->slot != SPILLED && part->whole_count < self->chunk_cells) {
            memset(slot_values(self, state->slot), 0, self->chunk_cells * width);
        }
    }
    if (state->slot == SPILLED) {
        return write_all(self->spill.descriptor, part->values, part->count * width,
                         spill_offset(self, part->which, part->number, part->first));
    }
    memcpy(slot_values(self, state->slot) + part->first * width, part->values, part->count * width);
    memset(slot_marks(self, state->slot) + part->first, 1, part->count);
    return 0;
}

static seaheat_status gather_part(chunk_store *self, const chunk_part *part, seaheat_error *error)
{
    const char *shown_path = self->set->staged->given;
    chunk_state *state = &self->states[part->number];
    pthread_mutex_lock(lock_of(self, part->number));
    const size_t cells = state->cells + part->count;
    const bool is_kept = cells <= part->whole_count && part->count < self->chunk_cells;
    const int cause = is_kept ? keep_part(self, part, state) : 0;
    const int32_t slot = state->slot;
    state->cells = cause == 0 ? (uint32_t)cells : state->cells;
    pthread_mutex_unlock(lock_of(self, part->number));

    TRY(judge_write(shown_path, cause, error));
    if (cells > part->whole_count) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                    "%s: a value of \"%s\" was written twice, which is a bug; leave out --compress",
                    shown_path, self->set->contents->variables[part->which].name);
    }
    if (cells < part->whole_count) {
        return SEAHEAT_OK;
    }
    if (slot == NO_SLOT || slot == SPILLED) {
        return deflate_chunk(self, part->number, slot == SPILLED ? NULL : part->values, error);
    }
    /* The slot stays the chunk's until a batch has it, so that a checkpoint finds it in either. */
    const seaheat_status status = deflate_chunk(self, part->number, slot_values(self, slot), error);
    give_back_slot(self, part->number, slot);
    return status;
}

seaheat_status gather_span(chunk_store *self, int which, size_t step, const cell_span *cells,
                           const void *values, seaheat_error *error)
{
    const grid *all = &self->set->contents->cells;
    const size_t *shape = self->set->chunk;
    const size_t rows = layer_rows(all);
    chunk_part part = {.which = which};
    for (size_t done = 0; done < cells->count; done += part.count) {
        const size_t cell = span_cell(all, cells, done);
        const size_t row = cell / all->shape[COLUMNS];
        const size_t column = cell % all->shape[COLUMNS];
        const size_t above = row / rows * self->down + row % rows / shape[ROWS];
        part.number = self->first_chunks[which] + step * self->per_layer + above * self->across +
                      column / shape[COLUMNS];
        const rectangle area = locate_chunk(self, part.number).area;
        part.whole_count = rectangle_cells(&area);
        part.first = (row - area.first[ROWS]) * shape[COLUMNS] + column - area.first[COLUMNS];
        const size_t room = self->across == 1 ? part.whole_count - part.first
                                              : area.first[COLUMNS] + area.count[COLUMNS] - column;
        part.count = size_min(span_stretch(all, cells, done), room);
        part.values = (const char *)values + done * self->widths[which];
        TRY(gather_part(self, &part, error));
    }
    return SEAHEAT_OK;
}

/* ---- Flushing ------------------------------------------------------------------------------ */

/* Only the cells that are there, since other ranks and runs may have spilled the rest. */
static int spill_slot(const chunk_store *self, size_t number, int32_t slot)
{
    const int which = locate_chunk(self, number).which;
    const size_t width = self->widths[which];
    const char *marks = slot_marks(self, slot);
    int cause = 0;
    for (size_t first = 0, end; first < self->chunk_cells && cause == 0; first = end) {
        const char *change = memchr(marks + first, !marks[first], self->chunk_cells - first);
        end = change ? (size_t)(change - marks) : self->chunk_cells;
        if (marks[first]) {
            cause = write_all(self->spill.descriptor, slot_values(self, slot) + first * width,
                              (end - first) * width, spill_offset(self, which, number, first));
        }
    }
    return cause;
}

/* Slots first, since chunks move from them to the batches meanwhile. */
seaheat_status flush_chunks(chunk_store *self, seaheat_error *error)
{
    int cause = 0;
    for (size_t number = 0; number < self->count && cause == 0; number++) {
        pthread_mutex_lock(lock_of(self, number));
        const int32_t slot = self->states[number].slot;
        cause = slot > 0 ? spill_slot(self, number, slot) : 0;
        pthread_mutex_unlock(lock_of(self, number));
    }
    for (deflater *own = self->deflaters; own < self->deflaters + self->deflater_count; own++) {
        pthread_mutex_lock(&own->lock);
        write_batch(self, own);
        pthread_mutex_unlock(&own->lock);
    }
    return judge_write(self->set->staged->given, cause != 0 ? cause : self->cause, error);
}
