#include "source/array/limits.h"

#include "backend/odd_samples.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "source/screen.h"

enum {
    PIECE_CELLS = 1 << 15
};

/* The first values that tell a scale vote on it. */
typedef struct {
    array_source *source;
    workspace place;
    stage progress;
    const int32_t *first_row; /* these two are in the workspace */
    void *piece;
    void *fetched;
    scale_poll poll;
} scale_search;

static seaheat_status search_piece(scale_search *self, int32_t row, size_t first_cell,
                                   seaheat_error *error)
{
    const size_t cells = size_min(PIECE_CELLS, self->source->array.cells - first_cell);
    gathering piece = array_gathering(self->source, first_cell, cells);
    piece.from = place_of(&piece, piece.width, row, 0);
    piece.picks = self->first_row;
    piece.rows = 1;
    piece.to = self->piece;
    TRY(workspace_gather(&self->place, &piece, error));
    TRY(workspace_fetch(&self->place, self->fetched, self->piece, cells * piece.width, error));
    for (size_t cell = 0; cell < cells && !has_enough_votes(&self->poll); cell++) {
        const double value = sample_value(&self->source->stored, self->fetched, cell);
        if (!isnan(value)) {
            cast_vote(&self->poll, value);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status search_days(scale_search *self, seaheat_error *error)
{
    static const int32_t first_row = 0;
    const array_source *source = self->source;
    const size_t bytes = PIECE_CELLS * sizeof(double);
    const void *shared;
    TRY(workspace_open(&self->place, error));
    TRY(workspace_share(&self->place, &first_row, sizeof first_row, &shared, error));
    TRY(workspace_allocate(&self->place, MEMORY_DEVICE, bytes, &self->piece, error));
    self->first_row = shared;
    self->fetched = arena_pages(&self->place.memory, bytes);
    if (!self->fetched) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t day = 0; day < source->array.days; day++) {
        for (size_t cell = 0; cell < source->array.cells; cell += PIECE_CELLS) {
            TRY(search_piece(self, source->rows[day].row, cell, error));
            if (has_enough_votes(&self->poll) || self->progress.stopping) {
                return SEAHEAT_OK;
            }
        }
        self->progress.done++;
    }
    return SEAHEAT_OK;
}

static seaheat_status search_scale(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    scale_search *self = context;
    return workspace_close(&self->place, search_days(self, error), error);
}

static seaheat_status narrow_encoding(array_source *source, seaheat_error *error)
{
    const source_facts *facts = &source->facts;
    const value_range possible = facts->is_water
                                     ? water_range(facts->scale)
                                     : other_range(source->array.quantity, facts->units);
    source->limits = limits_of(&source->stored, possible);
    if (source->limits.low > source->limits.high) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "the array's valid range and packing allow no value from %.5g to %.5g; check "
                    "those, its units and its quantity",
                    possible.low, possible.high);
    }
    source->stored.low = source->limits.low;
    source->stored.high = source->limits.high;
    return SEAHEAT_OK;
}

seaheat_status settle_limits(array_source *source, seaheat_error *error)
{
    if (source->has_limits) {
        return SEAHEAT_OK;
    }
    source->has_limits = true;
    if (source->facts.is_water && source->facts.scale == SCALE_NONE) {
        scale_search search = {
            .source = source,
            .place = {.card = source->base.card},
            .progress = {.name = "finding the units", .total = source->array.days}};
        TRY(run_threads(source->base.run, &search.progress, 1, search_scale, &search, error));
        source->facts.scale = polled_scale(&search.poll);
    }
    return narrow_encoding(source, error);
}
