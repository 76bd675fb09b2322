/* What reading fetches from the files and keeps in memory, for plans and reports. */
#include "base/numbers.h"
#include "base/scatter.h"
#include "source/archive/state.h"

static size_t field_count(const source_file *file)
{
    return 1 + file->companions.count;
}

static const field *field_at(const source_file *file, size_t which)
{
    return which == 0 ? &file->values : &file->companions.items[which - 1].values;
}

/* Blocks that span days or layers stay in the cache until the last of those has been read. */
static size_t field_cache_bytes(const archive *self, const field *source, const size_t shape[2])
{
    const stored_array *array = &source->array;
    if (!array->is_blocked) {
        return 0;
    }
    const grid *cells = &self->selection.grid;
    const size_t layers = divide_up(shape[ROWS], layer_rows(cells));
    const size_t stacked = field_layer_blocks(source, cells);
    if (self->reads_single_cells) {
        const size_t steps = (size_t)self->record.steps_per_day;
        const size_t in_day = divide_up(steps - 1, array->block_steps) + 1;
        return array->block_bytes * source->versions * in_day *
               (self->facts.storage.axes[ROWS].block_layers > 1 ? stacked : 1);
    }
    if (array->block_steps == 1 && (layers == 1 || stacked == grid_layers(cells))) {
        return 0;
    }
    const size_t blocks[2] = {array->block_rows, array->block_columns};
    size_t bytes = array->block_bytes * source->versions * size_min(layers, stacked);
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const axis_extent *extent = &self->facts.storage.axes[axis];
        const size_t length = size_min(shape[axis], length_in_layer(extent));
        const bool follows_blocks =
            blocks[axis] == extent->block && length < length_in_layer(extent);
        const size_t straddled = follows_blocks ? 0 : extent->first == 0 ? 1 : 2;
        bytes *= size_min(divide_up(length, blocks[axis]) + straddled,
                          divide_up(source->shape[axis], blocks[axis]));
    }
    return bytes;
}

size_t block_cache_bytes(const archive *self, const size_t shape[2])
{
    size_t most = 0;
    for (size_t i = 0; i < self->block_kind_count; i++) {
        const source_file *file = self->block_kinds[i];
        size_t spanning = 0;
        for (size_t which = 0; which < field_count(file); which++) {
            spanning += field_cache_bytes(self, field_at(file, which), shape);
        }
        most = size_max(most, spanning);
    }
    return most;
}

size_t block_reader_bytes(const archive *self, const size_t shape[2])
{
    const size_t cache = block_cache_bytes(self, shape);

    size_t bytes = 0;
    for (size_t i = 0; i < self->block_kind_count && is_netcdf(&self->catalog); i++) {
        const source_file *file = self->block_kinds[i];
        for (size_t which = 0; which < field_count(file); which++) {
            bytes = size_max(bytes, array_reader_bytes(&field_at(file, which)->array, cache));
        }
    }
    return bytes;
}

static bool steps_share_blocks(const time_step *a, const time_step *b)
{
    const stored_array *array = &a->file->values.array;
    return a->file == b->file && array->is_blocked &&
           a->index / array->block_steps == b->index / array->block_steps;
}

bool source_days_share_blocks(const day_source *source, int day, int later_day)
{
    const archive *self = (const archive *)source;
    if (self->facts.storage.block_days == 1) {
        return day == later_day && self->facts.storage.is_blocked;
    }
    /* An absent day goes with the next, so that it does not split a block. */
    const record_day *first = day_from(&self->record, day);
    const record_day *later = day_from(&self->record, later_day);
    return first && later && steps_share_blocks(&first->steps[first->step_count - 1], later->steps);
}

typedef uint64_t (*box_visitor)(const stored_array *array, const array_box *box);

static uint64_t visit_field(const field *source, size_t step, const layer_part *part,
                            box_visitor visit)
{
    uint64_t sum = 0;
    for (size_t version = 0; version < source->versions; version++) {
        field_piece pieces[4];
        const int count = field_pieces(source, step, part->layer, version, &part->stored, pieces);
        for (int piece = 0; piece < count; piece++) {
            sum += visit(&source->array, &pieces[piece].box);
        }
    }
    return sum;
}

/* Sums `visit` over the boxes that reading the day takes. */
static uint64_t visit_boxes(const archive *self, int day, const rectangle *area, box_visitor visit)
{
    const record_day *found = usable_day(&self->record, day);
    uint64_t sum = 0;
    for (int i = 0; found && i < found->step_count; i++) {
        const time_step *step = &found->steps[i];
        const bool is_cached = i > 0 && steps_share_blocks(step - 1, step);
        for (layer_part part = {0}; !is_cached && next_layer_part(&self->selection, area, &part);) {
            for (size_t which = 0; which < field_count(step->file); which++) {
                sum += visit_field(field_at(step->file, which), step->index, &part, visit);
            }
        }
    }
    return sum;
}

bool source_keeps_area(const day_source *source, int day, const rectangle *area)
{
    return source->facts->storage.is_blocked && source->filled_days == 0 &&
           visit_boxes((const archive *)source, day, area, array_box_blocks) == 1;
}

bool source_is_cold(const day_source *source)
{
    const catalog *files = &((const archive *)source)->catalog;
    const size_t probes = is_netcdf(files) ? size_min(files->file_count, 8) : 0;
    size_t cold = 0;
    for (size_t i = 0; i < probes; i++) {
        cold += file_is_cold(files->files[scattered_index(files->file_count, i, probes)].handle);
    }
    return 2 * cold > probes;
}

static uint64_t prefetch_box(const stored_array *array, const array_box *box)
{
    array_prefetch(array, box);
    return 0;
}

void source_prefetch(const day_source *source, int day, const rectangle *area)
{
    visit_boxes((const archive *)source, day, area, prefetch_box);
}

uint64_t source_bytes_to_read(const day_source *source, int day, const rectangle *area)
{
    return source->facts->storage.is_in_memory
               ? 0
               : visit_boxes((const archive *)source, day, area, array_box_bytes);
}
