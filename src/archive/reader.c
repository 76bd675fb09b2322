/* Reading a day: its steps, less ice and masked cells. */
#include <stdlib.h>
#include <string.h>

#include "archive/checks.h"
#include "archive/gap_filler.h"
#include "archive/state.h"
#include "base/numbers.h"
#include "base/units.h"

enum {
    /* Every sample is checked for plausibility up to this many, and then one in a stride. */
    FULLY_CHECKED_SAMPLES = 4000000,
    CHECK_STRIDE = 61
};

/* Rectangles of doubles. Only those that the job uses are touched, and so resident. */
enum {
    SPARE_FOR_VERSIONS,
    SPARE_FOR_ICE,
    SPARE_FOR_STEPS,
    SPARE_COUNT
};

struct archive_reader {
    archive *source;
    array_reader *arrays;
    gap_filler *filler; /* NULL without --fill-gaps */
    double *spare[SPARE_COUNT];
    double plausible_low;
    double plausible_high;
    size_t checked_samples;
    bool has_met_oddity;
    bool removes_ice;
};

/* Blocks that span days stay in the cache until their last day has been read. */
static size_t field_cache_bytes(const archive *self, const field *source, const size_t shape[2])
{
    const stored_array *array = &source->array;
    if (!array->is_blocked || array->block_steps == 1) {
        return 0;
    }
    const size_t blocks[2] = {array->block_rows, array->block_columns};
    size_t bytes = array->block_bytes * source->versions;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const axis_extent *extent = &self->facts.storage.axes[axis];
        const bool follows_blocks = blocks[axis] == extent->block && shape[axis] < extent->count;
        const size_t straddled = follows_blocks ? 0 : extent->first == 0 ? 1 : 2;
        bytes *= size_min(divide_up(shape[axis], blocks[axis]) + straddled,
                          divide_up(extent->stored_length, blocks[axis]));
    }
    return bytes;
}

static size_t cache_bytes(const archive *self, const size_t shape[2])
{
    size_t most = 0;
    for (size_t i = 0; i < self->block_kind_count && !self->held; i++) {
        const source_file *file = self->block_kinds[i];
        const size_t spanning = field_cache_bytes(self, &file->values, shape) +
                                field_cache_bytes(self, &file->ice, shape);
        most = size_max(most, spanning);
    }
    return most;
}

static void find_spares(const archive *self, bool needed[SPARE_COUNT])
{
    needed[SPARE_FOR_ICE] = self->input.ice_variable;
    needed[SPARE_FOR_STEPS] = self->input.daily_mean;
    needed[SPARE_FOR_VERSIONS] = false;
    for (size_t i = 0; i < self->block_kind_count; i++) {
        needed[SPARE_FOR_VERSIONS] |= self->block_kinds[i]->values.versions > 1;
    }
}

size_t archive_reader_bytes(const archive *self, const size_t shape[2])
{
    const size_t cache = cache_bytes(self, shape);
    const bool is_in_memory = self->held || self->catalog.lead->table;
    size_t bytes = 0;
    for (size_t i = 0; i < self->block_kind_count && !is_in_memory; i++) {
        const source_file *file = self->block_kinds[i];
        bytes = size_max(bytes, array_reader_bytes(&file->values.array, cache));
        if (self->input.ice_variable) {
            bytes = size_max(bytes, array_reader_bytes(&file->ice.array, cache));
        }
    }
    bool needed[SPARE_COUNT];
    find_spares(self, needed);
    for (int i = 0; i < SPARE_COUNT; i++) {
        bytes += needed[i] ? shape[ROWS] * shape[COLUMNS] * sizeof(double) : 0;
    }
    if (self->filled_days > 0) {
        bytes += gap_filler_bytes(self->filled_days, shape[ROWS] * shape[COLUMNS]);
    }
    return bytes;
}

static seaheat_status read_day(void *context, int day, const rectangle *area, void *samples,
                               seaheat_error *error);

archive_reader *archive_reader_create(archive *self, const size_t shape[2])
{
    archive_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        return NULL;
    }
    reader->source = self;
    reader->removes_ice = self->input.ice_variable;
    reader->arrays = array_reader_create(cache_bytes(self, shape));
    plausible_range(self->facts.units, &reader->plausible_low, &reader->plausible_high);
    bool is_complete = reader->arrays;
    bool needed[SPARE_COUNT];
    find_spares(self, needed);
    for (int i = 0; i < SPARE_COUNT; i++) {
        reader->spare[i] = needed[i] ? malloc(shape[ROWS] * shape[COLUMNS] * sizeof(double)) : NULL;
        is_complete = is_complete && (reader->spare[i] || !needed[i]);
    }
    if (is_complete && self->filled_days > 0) {
        reader->filler =
            gap_filler_create(self->filled_days, shape[ROWS] * shape[COLUMNS], read_day, reader);
        is_complete = reader->filler;
    }
    if (!is_complete) {
        archive_reader_destroy(reader);
        return NULL;
    }
    return reader;
}

void archive_reader_destroy(archive_reader *reader)
{
    if (!reader) {
        return;
    }
    if (reader->arrays) {
        reader->source->bytes_read += array_reader_bytes_read(reader->arrays);
        array_reader_destroy(reader->arrays);
    }
    for (int i = 0; i < SPARE_COUNT; i++) {
        free(reader->spare[i]);
    }
    free(reader->filler);
    free(reader);
}

void ignore_ice(archive_reader *reader)
{
    reader->removes_ice = false;
}

static seaheat_status remove_ice(archive_reader *reader, const time_step *step,
                                 const rectangle *stored, void *samples, seaheat_error *error)
{
    const archive *self = reader->source;
    double *ice = reader->spare[SPARE_FOR_ICE];
    TRY(field_read(reader->arrays, &step->file->ice, step->index, stored, &decoding_to_doubles, ice,
                   reader->spare[SPARE_FOR_VERSIONS], error));
    /* 15 times a float32 scale of 0.01 is just short of 0.15. */
    const double limit = self->input.ice_limit * (1 - 1e-6);
    const size_t cells = rectangle_cells(stored);
    for (size_t cell = 0; cell < cells; cell++) {
        if (!(ice[cell] >= limit)) {
            continue;
        }
        /* Units cannot tell: OISST labels its fractions "%". */
        if (limit < 1 && ice[cell] > 1.5) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: \"%s\" holds %g, so it is no fraction; give the limit in its own "
                        "units, such as --ice %s:15 for percent",
                        step->file->found.path, self->input.ice_variable, ice[cell],
                        self->input.ice_variable);
        }
        fill_missing(&self->decoding.encoding, samples, cell, 1);
    }
    return SEAHEAT_OK;
}

static seaheat_status note_damage(archive *self, source_file *file, seaheat_error *error)
{
    if (!self->input.skip_bad_files) {
        const seaheat_error fault = *error;
        return refuse_damaged(fault.message, error);
    }
    pthread_mutex_lock(&self->lock);
    const seaheat_status status =
        file->failed_to_read ? SEAHEAT_OK : blame_file(file, error->message, error);
    self->has_met_damage = true;
    file->failed_to_read = true;
    pthread_mutex_unlock(&self->lock);
    return status;
}

static seaheat_status read_step(archive_reader *reader, const time_step *step,
                                const rectangle *stored, void *samples, seaheat_error *error)
{
    archive *self = reader->source;
    seaheat_status status = SEAHEAT_OK;
    if (step->file->table) {
        *(double *)samples = step->file->table->values[step->index];
        decode(&self->decoding, &step->file->values.rules, samples, 1);
    } else if (!step->file->failed_to_read) {
        status = field_read(reader->arrays, &step->file->values, step->index, stored,
                            &self->decoding, samples, reader->spare[SPARE_FOR_VERSIONS], error);
        if (status == SEAHEAT_OK && reader->removes_ice) {
            status = remove_ice(reader, step, stored, samples, error);
        }
    }
    if (status == SEAHEAT_ERROR_DAMAGED) {
        status = note_damage(self, step->file, error);
    }
    if (step->file->failed_to_read) {
        fill_missing(&self->decoding.encoding, samples, 0, rectangle_cells(stored));
    }
    return status;
}

/* With several steps the samples are doubles, and a NaN in one step makes the day missing. */
static seaheat_status read_steps(archive_reader *reader, const record_day *day,
                                 const rectangle *stored, void *samples, seaheat_error *error)
{
    TRY(read_step(reader, &day->steps[0], stored, samples, error));
    const int count = reader->source->input.daily_mean ? day->step_count : 1;
    const size_t cells = rectangle_cells(stored);
    double *sums = samples;
    double *next = reader->spare[SPARE_FOR_STEPS];
    for (int step = 1; step < count; step++) {
        TRY(read_step(reader, &day->steps[step], stored, next, error));
        for (size_t cell = 0; cell < cells; cell++) {
            sums[cell] += next[cell];
        }
    }
    for (size_t cell = 0; count > 1 && cell < cells; cell++) {
        sums[cell] /= count;
    }
    return SEAHEAT_OK;
}

static void remove_dropped(const archive *self, const rectangle *area, void *samples)
{
    const selection *cells = &self->selection;
    const size_t columns = area->count[COLUMNS];
    for (size_t row = 0; row < area->count[ROWS]; row++) {
        const size_t first =
            (area->first[ROWS] + row) * cells->grid.shape[COLUMNS] + area->first[COLUMNS];
        for (size_t start = 0, end = 0; start < columns; start = ++end) {
            while (end < columns && is_dropped(cells, first + end)) {
                end++;
            }
            if (end > start) {
                fill_missing(&self->decoding.encoding, samples, row * columns + start, end - start);
            }
        }
    }
}

static void check_plausible(archive_reader *reader, const record_day *day, const void *samples,
                            size_t count)
{
    archive *self = reader->source;
    const sample_encoding encoding = self->decoding.encoding;
    const size_t stride = reader->checked_samples < FULLY_CHECKED_SAMPLES ? 1 : CHECK_STRIDE;
    reader->checked_samples += count;
    for (size_t i = (size_t)abs(day->day) % stride; i < count; i += stride) {
        const double value = sample_value(&encoding, samples, i);
        if (value < reader->plausible_low || value > reader->plausible_high) {
            reader->has_met_oddity = true;
            note_oddity(self, (oddity){day->steps[0].file, day->day, value});
            return;
        }
    }
}

/* NULL for a day that is absent, or lacks some of its steps. */
static const record_day *whole_day(const archive *self, int day)
{
    const record_day *found = day_from(&self->record, day);
    const bool is_whole =
        found && found->day == day &&
        (!self->input.daily_mean || found->step_count == self->record.usual_steps);
    return is_whole ? found : NULL;
}

static seaheat_status read_day(void *context, int day, const rectangle *area, void *samples,
                               seaheat_error *error)
{
    archive_reader *reader = context;
    const archive *self = reader->source;
    const record_day *found = whole_day(self, day);
    if (!found) {
        fill_missing(&self->facts.encoding, samples, 0, rectangle_cells(area));
        return SEAHEAT_OK;
    }
    if (self->held) {
        read_held(self, found, area, samples);
        return SEAHEAT_OK;
    }
    const rectangle stored = on_stored_grid(&self->selection, area);
    TRY(read_steps(reader, found, &stored, samples, error));
    if (self->selection.dropped) {
        remove_dropped(self, area, samples);
    }
    if (!reader->has_met_oddity) {
        check_plausible(reader, found, samples, rectangle_cells(area));
    }
    return SEAHEAT_OK;
}

seaheat_status archive_read(archive_reader *reader, int day, const rectangle *area, void *samples,
                            seaheat_error *error)
{
    const archive_facts *facts = &reader->source->facts;
    if (reader->filler && day >= facts->first_day && day <= facts->last_day) {
        return read_filled(reader->filler, day, area, samples, error);
    }
    return read_day(reader, day, area, samples, error);
}

static bool steps_share_blocks(const time_step *a, const time_step *b)
{
    const stored_array *array = &a->file->values.array;
    return a->file == b->file && array->is_blocked &&
           a->index / array->block_steps == b->index / array->block_steps;
}

bool archive_days_share_blocks(const archive *self, int day, int later_day)
{
    if (self->held || self->facts.storage.block_days == 1) {
        return day == later_day && self->facts.storage.is_blocked;
    }
    /* An absent day goes with the next, so that it does not split a block. */
    const record_day *first = day_from(&self->record, day);
    const record_day *later = day_from(&self->record, later_day);
    return first && later && steps_share_blocks(&first->steps[first->step_count - 1], later->steps);
}

/* Sums `visit` over the boxes that reading the day takes. */
static uint64_t visit_boxes(const archive *self, int day, const rectangle *area,
                            uint64_t (*visit)(const stored_array *, const array_box *))
{
    const record_day *found = self->held ? NULL : whole_day(self, day);
    const rectangle stored = on_stored_grid(&self->selection, area);
    uint64_t sum = 0;
    for (int i = 0; found && i < found->step_count; i++) {
        const time_step *step = &found->steps[i];
        const field *fields[] = {&step->file->values, &step->file->ice};
        const bool is_cached = i > 0 && steps_share_blocks(step - 1, step);
        for (size_t which = 0; which < COUNT_OF(fields) && !is_cached; which++) {
            for (size_t version = 0; version < fields[which]->versions; version++) {
                field_piece pieces[4];
                const int count =
                    field_pieces(fields[which], step->index, version, &stored, pieces);
                for (int piece = 0; piece < count; piece++) {
                    sum += visit(&fields[which]->array, &pieces[piece].box);
                }
            }
        }
    }
    return sum;
}

static uint64_t prefetch_box(const stored_array *array, const array_box *box)
{
    array_prefetch(array, box);
    return 0;
}

void archive_prefetch(const archive *self, int day, const rectangle *area)
{
    visit_boxes(self, day, area, prefetch_box);
}

uint64_t archive_bytes_to_read(const archive *self, int day, const rectangle *area)
{
    return visit_boxes(self, day, area, array_box_bytes);
}

uint64_t archive_bytes_read(const archive *self)
{
    return self->bytes_read;
}
