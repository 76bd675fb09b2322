/* Reading the sites' cells in one scan, which inflates each block that holds any of them once. */
#include <stdlib.h>
#include <string.h>

#include "source/archive/scan.h"
#include "source/sites/sites.h"

typedef struct {
    size_t block; /* the same for all cells that are read together */
    size_t cell;  /* in the selection */
    size_t place; /* among a day's samples */
} picked_cell;

typedef struct {
    const archive *source;
    picked_cell *cells; /* by block, and then in their order */
    size_t count;
    size_t *starts; /* of each block's cells, and their end */
    size_t block_count;
    char *samples;
    arena memory;
} gathering;

static int by_block(const void *left, const void *right)
{
    const picked_cell *a = left;
    const picked_cell *b = right;
    return a->block != b->block ? (a->block > b->block) - (a->block < b->block)
                                : (a->cell > b->cell) - (a->cell < b->cell);
}

/* Its first cell. Where blocks span layers, all layers are read together. */
static size_t block_of(const archive *source, size_t layer, size_t cell)
{
    const storage_shape *storage = &source->facts.storage;
    const size_t columns = source->layout.shape[COLUMNS];
    const size_t row = cell / columns - cell / columns % storage->axes[ROWS].block;
    const size_t column = cell % columns - cell % columns % storage->axes[COLUMNS].block;
    layer = storage->axes[ROWS].block_layers > 1 ? 0 : layer;
    return storage->is_blocked ? layer * grid_cells(&source->layout) + row * columns + column : 0;
}

static seaheat_status list_cells(gathering *self, seaheat_error *error)
{
    const archive *source = self->source;
    const size_t sites = source->sites->list.names.count;
    TRY(ALLOCATE(&self->memory, self->cells, self->count, error));
    TRY(ALLOCATE(&self->memory, self->starts, self->count + 1, error));
    for (size_t i = 0; i < self->count; i++) {
        const size_t cell = source->sites->cells[i % sites];
        self->cells[i] = (picked_cell){block_of(source, i / sites, cell),
                                       i / sites * grid_cells(&source->layout) + cell, i};
    }
    qsort(self->cells, self->count, sizeof *self->cells, by_block);
    for (size_t i = 1; i <= self->count; i++) {
        if (i == self->count || self->cells[i].block != self->cells[i - 1].block) {
            self->starts[++self->block_count] = i;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status read_block(void *context, source_reader *reader, size_t block, size_t day,
                                 seaheat_error *error)
{
    const gathering *self = context;
    const archive *source = self->source;
    const sample_encoding *encoding = &source->facts.encoding;
    const size_t columns = source->layout.shape[COLUMNS];
    const size_t width = sample_bytes(encoding->type);
    for (size_t i = self->starts[block]; i < self->starts[block + 1]; i++) {
        const picked_cell *next = &self->cells[i];
        if (!source->sites->is_dropped[next->place]) {
            const rectangle area = {{next->cell / columns, next->cell % columns}, {1, 1}};
            double sample; /* which has room for a stored value of any type */
            TRY(archive_read(reader, source->base.days[day], &area, &sample, error));
            memcpy(self->samples + (day * self->count + next->place) * width, &sample, width);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status scan_blocks(archive *source, gathering *self, seaheat_error *error)
{
    TRY(list_cells(self, error));
    const scanner how = {"reading the sites",
                         .context = self,
                         .results = self->samples,
                         .day_bytes = self->count * sample_bytes(source->facts.encoding.type),
                         .read_part = read_block,
                         .parts = self->block_count};
    return scan_archive(source, &how, error);
}

seaheat_status gather_sites(archive *self, void *samples, seaheat_error *error)
{
    gathering work = {self, .count = self->cells_in_day, .samples = samples};
    self->reads_single_cells = true;
    const seaheat_status status = scan_blocks(self, &work, error);
    self->reads_single_cells = false;
    arena_free(&work.memory);
    return status;
}
