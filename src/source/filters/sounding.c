#include "source/filters/sounding.h"

#include "base/memory_limit.h"
#include "base/threads.h"
#include "source/archive/walk.h"

typedef struct {
    const archive *source;
    size_t probes;
    bool *is_sea; /* which threads share */
    const walk *record;
} sounding;

/* Of the row's first cell, in the selection. */
static size_t row_start(const sounding *self, const rectangle *strip, size_t row)
{
    return (strip->first[ROWS] + row) * self->source->layout.shape[COLUMNS] + strip->first[COLUMNS];
}

static bool *row_marks(const sounding *self, const rectangle *strip, size_t row)
{
    return self->is_sea + row_start(self, strip, row) % grid_cells(&self->source->layout);
}

static bool has_unknown(void *context, const rectangle *strip, size_t step)
{
    (void)step;
    const sounding *self = context;
    for (size_t row = 0; row < strip->count[ROWS]; row++) {
        const bool *marks = row_marks(self, strip, row);
        for (size_t column = 0; column < strip->count[COLUMNS]; column++) {
            if (!__atomic_load_n(&marks[column], __ATOMIC_RELAXED)) {
                return true;
            }
        }
    }
    return false;
}

static void note_sea(void *context, const source_file *file, const rectangle *strip,
                     const sample_encoding *encoding, const void *samples)
{
    const sounding *self = context;
    const sample_encoding own = *encoding;
    const value_range possible = possible_in(self->source, file);
    const size_t columns = strip->count[COLUMNS];
    for (size_t row = 0; row < strip->count[ROWS]; row++) {
        const size_t first = row_start(self, strip, row);
        bool *marks = row_marks(self, strip, row);
        for (size_t column = 0; column < columns; column++) {
            if (__atomic_load_n(&marks[column], __ATOMIC_RELAXED)) {
                continue;
            }
            const double value = sample_value(&own, samples, row * columns + column);
            /* An impossible value that is no marker is for the job to refuse. */
            if (!isnan(value) && !is_dropped(&self->source->selection, first + column) &&
                ((value >= possible.low && value <= possible.high) ||
                 !is_marker(&file->values.coding, value))) {
                __atomic_store_n(&marks[column], true, __ATOMIC_RELAXED);
            }
        }
    }
}

static seaheat_status probe_tile(void *context, size_t task, int thread, seaheat_error *error)
{
    const sounding *self = context;
    const size_t tiles = tile_count(&self->record->tiles);
    const strip_visitor how = {has_unknown, note_sea, context};
    return walk_stretch(self->record, task / tiles, task % tiles, &how, thread, error);
}

static seaheat_status probe_tiles(walk *record, void *context, seaheat_error *error)
{
    sounding *self = context;
    self->record = record;
    seaheat_run_options run = *self->source->base.run;
    fit_threads_or_one(&run, walker_bytes(record));
    const size_t probes = size_min(record->stretch_count, self->probes);
    return parallel_for(&run, "seeking the sea", probes * tile_count(&record->tiles), probe_tile,
                        self, error);
}

seaheat_status sound_selection(const archive *source, size_t probes, bool *is_sea,
                               seaheat_error *error)
{
    return with_walk(source, probe_tiles, &(sounding){source, probes, .is_sea = is_sea}, error);
}
