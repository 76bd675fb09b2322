/* Land that a model has stored as 0 Celsius, which may since have been converted. A few steps name
 * the cells that may be such land. Others, in ever larger rounds, strike out those that are ever
 * anything else, so that all of the record is read only where there is such land. */
#include <float.h>
#include <malloc.h>
#include <string.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "source/archive/walk.h"

enum {

    ROUND_GROWTH = 4
};

/* A job may be prepared several times, for other days. */
struct known_land {
    rectangle window;
    unsigned char *cells; /* a bit for each; NULL where there is no such land */
    struct known_land *next;
};

typedef struct {
    archive *source;
    struct known_land *found;
    walk *record;
    seaheat_run_options run;
    unsigned char *suspects; /* a bit for each cell of the selection, which threads share */
    size_t bytes;
    atomic_bool has_values;

    bool is_naming; /* the current round; otherwise it strikes out */
    size_t first_stretch;
    size_t first_task;
} land_search;

bool can_have_zero_land(const source_facts *facts)
{
    const int year = facts->calendar == CALENDAR_360_DAY ? 360 : 365;
    return facts->is_water && facts->last_day - facts->first_day + 1 >= year;
}

land_value zero_in(const archive *self, const source_file *file)
{
    const value_coding *coding = &file->values.coding;
    const double zero = convert_temperature(0, SCALE_CELSIUS, scale_of_file(self, file));
    /* Packing with an offset stores it as nearly as it can, and so does a float. */
    const double step = is_integer(coding->type) ? fabs(coding->scale) : 0;
    return (land_value){zero, step / 2 + zero * FLT_EPSILON};
}

static size_t row_start(const land_search *self, const rectangle *strip, size_t row)
{
    const size_t columns = self->source->selection.grid.shape[COLUMNS];
    return (strip->first[ROWS] + row) * columns + strip->first[COLUMNS];
}

static unsigned suspects_at(const land_search *self, size_t byte)
{
    return __atomic_load_n(&self->suspects[byte], __ATOMIC_RELAXED);
}

static bool has_suspects_in(const land_search *self, size_t first_byte, size_t end_byte)
{
    while (first_byte < end_byte && suspects_at(self, first_byte) == 0) {
        first_byte++;
    }
    return first_byte < end_byte;
}

static bool wants_strip(void *context, const rectangle *strip, size_t step)
{
    const land_search *self = context;
    if (self->is_naming) {
        return step == 0;
    }
    bool has_any = false;
    for (size_t row = 0; row < strip->count[ROWS] && !has_any; row++) {
        const size_t first = row_start(self, strip, row);
        has_any = has_suspects_in(self, first / 8, divide_up(first + strip->count[COLUMNS], 8));
    }
    return has_any;
}

static void name_suspects(void *context, const source_file *file, const rectangle *strip,
                          const sample_encoding *encoding, const void *samples)
{
    land_search *self = context;
    const sample_encoding own = *encoding;
    const value_range possible = possible_in(self->source, file);
    const land_value zero = zero_in(self->source, file);
    bool has_values = false;
    for (size_t row = 0, index = 0; row < strip->count[ROWS]; row++) {
        const size_t first = row_start(self, strip, row);
        for (size_t cell = first; cell < first + strip->count[COLUMNS]; cell++) {
            const double value = sample_value(&own, samples, index++);
            has_values = has_values || (value >= possible.low && value <= possible.high);
            if (fabs(value - zero.value) <= zero.slack &&
                !is_dropped(&self->source->selection, cell)) {
                __atomic_fetch_or(&self->suspects[cell / 8], 1 << cell % 8, __ATOMIC_RELAXED);
            }
        }
    }
    if (has_values) {
        self->has_values = true;
    }
}

static void strike_out(void *context, const source_file *file, const rectangle *strip,
                       const sample_encoding *encoding, const void *samples)
{
    land_search *self = context;
    const sample_encoding own = *encoding;
    const value_range possible = possible_in(self->source, file);
    const land_value zero = zero_in(self->source, file);
    const size_t columns = strip->count[COLUMNS];
    for (size_t row = 0; row < strip->count[ROWS]; row++) {
        const size_t first = row_start(self, strip, row);
        for (size_t byte = first / 8; byte * 8 < first + columns; byte++) {
            for (unsigned left = suspects_at(self, byte); left; left &= left - 1) {
                const int bit = __builtin_ctz(left);
                const size_t column = byte * 8 + (size_t)bit - first; /* wraps before the row */
                const double value =
                    column < columns ? sample_value(&own, samples, row * columns + column) : NAN;
                if (fabs(value - zero.value) > zero.slack && value >= possible.low &&
                    value <= possible.high) {
                    __atomic_fetch_and(&self->suspects[byte], ~(1 << bit), __ATOMIC_RELAXED);
                }
            }
        }
    }
}

static seaheat_status search_task(void *context, size_t task, int thread, seaheat_error *error)
{
    land_search *self = context;
    const size_t tiles = tile_count(&self->record->tiles);
    const strip_visitor how = {wants_strip, self->is_naming ? name_suspects : strike_out, self};
    task += self->first_task;
    return walk_stretch(self->record, self->first_stretch + task / tiles, task % tiles, &how,
                        thread, error);
}

static void carry_suspects(serializer *load, void *context)
{
    land_search *self = context;
    bool has_values = self->has_values;
    CARRY(load, has_values);
    self->has_values |= has_values;
    for (size_t first = 0; first < self->bytes; first += KIB) {
        unsigned char piece[KIB];
        const size_t length = size_min(KIB, self->bytes - first);
        unsigned char *own = self->suspects + first;
        carry_bytes(load, memcpy(piece, own, length), length);
        for (size_t i = 0; i < length; i++) {
            own[i] = self->is_naming ? own[i] | piece[i] : own[i] & piece[i];
        }
    }
}

static seaheat_status run_round(land_search *self, size_t first, size_t count, seaheat_error *error)
{
    const rank_share own =
        share_of(&self->run, own_rank(&self->run), count * tile_count(&self->record->tiles));
    self->first_stretch = first;
    self->first_task = own.first;
    TRY(parallel_for(&self->run, "looking for land", own.count, search_task, self, error));
    return ranks_share(&self->run, carry_suspects, self, &self->record->memory, error);
}

static seaheat_status find_land(land_search *self, seaheat_error *error)
{
    const size_t stretches = self->record->stretch_count;
    self->is_naming = true;
    /* Several where that costs little, since some files may have their land as missing. */
    const size_t together = size_min(1 + stretches / 100, ROUND_GROWTH);
    for (size_t i = 0; i < size_min(stretches, MOST_BLANK_STEPS) && !self->has_values;
         i += together) {
        TRY(run_round(self, i, together, error));
    }
    /* The first stretch comes last: where blocks span time, it has steps yet unseen. */
    self->is_naming = false;
    size_t count = ROUND_GROWTH;
    for (size_t done = 0; done < stretches && has_suspects_in(self, 0, self->bytes);) {
        count = size_min(count, stretches - done);
        TRY(run_round(self, 1 + done, count, error));
        done += count;
        count *= ROUND_GROWTH;
    }
    return SEAHEAT_OK;
}

static seaheat_status search(walk *record, void *context, seaheat_error *error)
{
    land_search *self = context;
    self->record = record;
    self->bytes = divide_up(grid_cells(&self->source->selection.grid), 8);
    TRY(ALLOCATE(&record->memory, self->suspects, self->bytes, error));
    fit_threads_or_one(&self->run, walker_bytes(record));
    TRY(find_land(self, error));
    if (has_suspects_in(self, 0, self->bytes)) {
        TRY(ALLOCATE(&self->source->memory, self->found->cells, self->bytes, error));
        memcpy(self->found->cells, self->suspects, self->bytes);
    }
    return SEAHEAT_OK;
}

static seaheat_status know_land(archive *self, const struct known_land **known,
                                seaheat_error *error)
{
    const rectangle *window = &self->selection.window;
    for (*known = self->known_land; *known; *known = (*known)->next) {
        if (memcmp(&(*known)->window, window, sizeof *window) == 0) {
            return SEAHEAT_OK;
        }
    }
    struct known_land *found;
    TRY(ALLOCATE(&self->memory, found, 1, error));
    *found = (struct known_land){*window, .next = self->known_land};
    *known = self->known_land = found;
    TRY(with_walk(self, search, &(land_search){self, found, .run = *self->base.run}, error));
    if (!self->catalog.array) {
        malloc_trim(0); /* or the job's plan would count it as in use */
    }
    return SEAHEAT_OK;
}

seaheat_status drop_zero_land(archive *self, seaheat_error *error)
{
    const source_facts *facts = &self->facts;
    const bool only_plans = self->catalog.run->dry_run && !self->input.has_point &&
                            !self->input.area_mean && !self->input.sites;
    self->facts.dropped.zero_land_cells = 0;
    /* On a device the checkers find it, band by band. */
    if (!can_have_zero_land(facts) || only_plans || self->base.card) {
        return SEAHEAT_OK;
    }
    const struct known_land *known;
    TRY(know_land(self, &known, error));
    for (size_t cell = 0; known->cells && cell < grid_cells(facts->grid); cell++) {
        if (known->cells[cell / 8] >> cell % 8 & 1) {
            TRY(drop_cell(&self->selection, cell, &self->memory, error));
            self->facts.dropped.zero_land_cells++;
        }
    }
    return SEAHEAT_OK;
}
