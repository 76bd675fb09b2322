/* The shape of compressed chunks, and the memory that they are made in. */
#include "output/netcdf/chunk_store.h"

#include <stdlib.h>

#include "base/numbers.h"

/* Chunks are small, so that few are shared by threads or ranks, and open ones take little memory.
 * Only a very large product has larger ones, to keep their list short. */
enum {
    LEAST_CELLS = 4096,
    MOST_CELLS = 65536,
    USUAL_CHUNKS = 1 << 20,
    NARROWEST_TILE = 256,
    BATCH_BYTES = 256 * KIB,
    TABLE_BYTES = 700 * KIB /* of libdeflate, up to level 9 */
};

static size_t count_layers(const product_table *contents)
{
    return layers_before(contents, contents->variable_count);
}

bool choose_chunks(const product_table *contents, size_t shape[2])
{
    const grid *cells = &contents->cells;
    /* Neither the scalars of a single cell nor an empty table can be chunked. */
    if (contents->compress == 0 || !cells->dimensions[COLUMNS] || grid_cells(cells) == 0) {
        return false;
    }
    const size_t share = count_layers(contents) * grid_cells(cells) / USUAL_CHUNKS;
    const size_t wanted = size_min(size_max(share, LEAST_CELLS), MOST_CELLS);
    const size_t tile =
        contents->tile_columns >= NARROWEST_TILE ? contents->tile_columns : SIZE_MAX;
    const size_t row = size_min(tile, cells->shape[COLUMNS]);
    /* In equal parts, since a last one is stored whole too. */
    shape[COLUMNS] = divide_up(row, size_max(row / wanted, 1));
    shape[ROWS] = size_min(divide_up(wanted, shape[COLUMNS]), layer_rows(cells));
    return true;
}

size_t netcdf_sink_bytes(const product_table *contents)
{
    const grid *cells = &contents->cells;
    size_t shape[2];
    return choose_chunks(contents, shape)
               ? count_layers(contents) * grid_layers(cells) *
                     divide_up(layer_rows(cells), shape[ROWS]) *
                     divide_up(cells->shape[COLUMNS], shape[COLUMNS]) *
                     (sizeof(chunk_state) + 2 * sizeof(uint64_t)) /* the latter to join them */
               : 0;
}

chunk_site locate_chunk(const chunk_store *self, size_t number)
{
    const file_set *set = self->set;
    chunk_site site = {0};
    while (number >= self->first_chunks[site.which + 1]) {
        site.which++;
    }
    const size_t own = number - self->first_chunks[site.which];
    const size_t row = own % self->per_layer / self->across;
    const size_t place[2] = {row % self->down, own % self->across};
    site.step = own / self->per_layer;
    site.file = set->contents->frame->step_file ? site.step : 0;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        site.area.first[axis] = place[axis] * set->chunk[axis];
        site.area.count[axis] =
            size_min(set->chunk[axis],
                     dimension_length(&set->contents->cells, axis) - site.area.first[axis]);
    }
    site.area.first[ROWS] += row / self->down * layer_rows(&set->contents->cells);
    return site;
}

static void number_chunks(chunk_store *self)
{
    const product_table *contents = self->set->contents;
    const size_t *shape = self->set->chunk;
    self->chunk_cells = shape[ROWS] * shape[COLUMNS];
    self->across = divide_up(contents->cells.shape[COLUMNS], shape[COLUMNS]);
    self->down = divide_up(layer_rows(&contents->cells), shape[ROWS]);
    self->per_layer = self->across * self->down * grid_layers(&contents->cells);
    uint64_t spilled = 0;
    for (int i = 0; i < contents->variable_count; i++) {
        const bool is_stored = stored_steps(contents, i) > 0;
        const size_t count = is_stored ? variable_steps(contents, i) * self->per_layer : 0;
        self->widths[i] = is_stored ? (size_t)nctypelen(contents->variables[i].type) : 0;
        self->spill_offsets[i] = spilled;
        spilled += count * self->chunk_cells * self->widths[i];
        self->first_chunks[i + 1] = self->count += count;
        self->most_chunk_bytes =
            size_max(self->most_chunk_bytes, self->chunk_cells * self->widths[i]);
    }
    self->batch_room = size_max(BATCH_BYTES, 2 * self->most_chunk_bytes);
}

static bool add_deflater(chunk_store *self)
{
    const size_t bytes = self->most_chunk_bytes;
    char *room = arena_array(&self->memory, bytes + self->batch_room, 1);
    chunk_packer *packer = room ? chunk_packer_create(bytes, self->set->contents->compress) : NULL;
    if (packer) {
        self->deflaters[self->deflater_count++] =
            (deflater){PTHREAD_MUTEX_INITIALIZER, packer, room, .batch = room + bytes};
    }
    return packer;
}

seaheat_status open_chunks(file_set *set, bool exists, seaheat_error *error)
{
    chunk_store *self = set->chunks = calloc(1, sizeof *self);
    TRY(ALLOCATED(self, error));
    self->set = set;
    TRY(check_indexes(self, error));
    number_chunks(self);
    pthread_mutex_init(&self->slot_lock, NULL);
    for (size_t i = 0; i < CHUNK_LOCKS; i++) {
        pthread_mutex_init(&self->locks[i], NULL);
    }
    TRY(ALLOCATE(&self->memory, self->states, self->count, error));
    for (size_t i = 0; i < self->count; i++) {
        self->states[i].slot = NO_SLOT; /* makes them resident, for a plan that is made later */
    }
    /* The first takes the room that every plan leaves for netCDF-C. */
    TRY(ALLOCATE(&self->memory, self->deflaters, (size_t)set->staged->run->threads, error));
    TRY(ALLOCATED(add_deflater(self), error));
    return open_log(self, exists, error);
}

size_t lend_to_chunks(chunk_store *self, uint64_t spare_bytes)
{
    const size_t threads = (size_t)self->set->staged->run->threads;
    const size_t each = TABLE_BYTES + 3 * self->most_chunk_bytes + self->batch_room;
    size_t taken = 0;
    while (self->deflater_count < threads && taken + each <= spare_bytes && add_deflater(self)) {
        taken += each;
    }
    /* Each thread's band may end within a chunk, in every layer. */
    const size_t slot_bytes = self->most_chunk_bytes + self->chunk_cells;
    const size_t wanted =
        self->count / self->per_layer * size_min(2 * threads + 2, self->per_layer);
    const size_t count = size_min(wanted, (spare_bytes - taken) / slot_bytes);
    self->slots = count > 0 ? arena_pages(&self->slot_memory, count * slot_bytes) : NULL;
    self->free_slots = arena_array(&self->slot_memory, count, sizeof *self->free_slots);
    for (; self->slots && self->free_slots && self->free_count < count; self->free_count++) {
        self->free_slots[self->free_count] = (int32_t)(count - self->free_count);
    }
    return taken + self->free_count * slot_bytes;
}

void close_chunks(chunk_store *self)
{
    if (!self) {
        return;
    }
    self->set->staged->save_work = NULL;
    for (size_t i = 0; i < self->deflater_count; i++) {
        chunk_packer_destroy(self->deflaters[i].packer);
    }
    scratch_close(&self->log_file);
    scratch_close(&self->spill);
    arena_free(&self->slot_memory);
    arena_free(&self->memory);
    free(self);
}
