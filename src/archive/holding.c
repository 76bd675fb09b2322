/* Keeping the decoded days in memory, for a job that goes through them twice. */
#include <string.h>

#include "archive/scan.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"

enum {
    SPARE_BYTES = 64 * MIB /* that each thread must still have for the job itself */
};

typedef struct {
    const archive *source;
    char *samples;
} holding;

static size_t day_bytes(const archive *self)
{
    return grid_cells(self->facts.grid) * sample_bytes(self->facts.encoding.type);
}

static void hold_tile(void *context, const rectangle *tile, size_t day, const void *samples)
{
    const holding *state = context;
    const archive *self = state->source;
    const size_t width = sample_bytes(self->facts.encoding.type);
    char *whole = state->samples + (size_t)(self->days[day] - self->days[0]) * day_bytes(self);
    const cell_span span = {*tile, 0, rectangle_cells(tile)};
    for (size_t done = 0, length; done < span.count; done += length) {
        length = span_stretch(self->facts.grid, &span, done);
        memcpy(whole + span_cell(self->facts.grid, &span, done) * width,
               (const char *)samples + done * width, length * width);
    }
}

void read_held(const archive *self, const record_day *day, const rectangle *area, void *samples)
{
    const size_t width = sample_bytes(self->facts.encoding.type);
    const char *whole = self->held + (size_t)(day - self->first_held) * day_bytes(self);
    const cell_span span = {*area, 0, rectangle_cells(area)};
    for (size_t done = 0, length; done < span.count; done += length) {
        length = span_stretch(self->facts.grid, &span, done);
        memcpy((char *)samples + done * width,
               whole + span_cell(self->facts.grid, &span, done) * width, length * width);
    }
}

void use_held(archive *self, const void *samples, const record_day *first)
{
    self->held = samples;
    self->first_held = first;
    self->facts.storage = (storage_shape){.block_days = 1, .is_in_memory = true};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const size_t length = self->facts.grid->shape[axis];
        self->facts.storage.axes[axis] =
            (axis_extent){.count = length, .stored_length = length, .block = 1};
    }
}

static uint64_t stored_bytes_of_days(const archive *self)
{
    const rectangle all = whole_grid(self->facts.grid);
    uint64_t bytes = 0;
    for (size_t i = 0; i < self->facts.days; i++) {
        if (i == 0 ||
            !archive_days_share_blocks(self, self->days[i - 1]->day, self->days[i]->day)) {
            bytes += archive_bytes_to_read(self, self->days[i]->day, &all);
        }
    }
    return bytes;
}

seaheat_status archive_hold(archive *self, uint64_t *held_bytes, seaheat_error *error)
{
    const seaheat_run_options *run = self->catalog.run;
    tiling tiles;
    TRY(make_scan_tiling(&self->facts.storage, &self->memory, &tiles, error));
    const size_t scanning =
        tile_capacity(&tiles) * sizeof(double) + archive_reader_bytes(self, tiles.longest);
    const size_t days = (size_t)(self->days[self->facts.days - 1] - self->days[0]) + 1;
    const double needed = (double)days * (double)day_bytes(self) + (double)memory_in_use(run) +
                          run->threads * (double)size_max(scanning, SPARE_BYTES) + SPARE_BYTES;
    *held_bytes = 0;
    if (!self->facts.storage.is_blocked || rank_count(run) > 1 ||
        needed > (double)run->memory_bytes) {
        return SEAHEAT_OK;
    }
    holding state = {self, arena_pages(&self->held_memory, days * day_bytes(self))};
    if (!state.samples) {
        return OUT_OF_MEMORY(error);
    }
    if (run->dry_run) {
        self->bytes_read += stored_bytes_of_days(self);
    } else {
        const int filled_days = self->filled_days;
        self->filled_days = 0; /* gaps are filled as the held days are read */
        TRY(scan_archive(self, &(scanner){"reading", NULL, hold_tile, &state}, error));
        self->filled_days = filled_days;
    }
    use_held(self, state.samples, self->days[0]);
    *held_bytes = days * day_bytes(self);
    return SEAHEAT_OK;
}
