#include "pass/sea_survey.h"

#include <string.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/scatter.h"
#include "base/threads.h"
#include "kernel/sample_value.h"

enum {
    PROBES = 16,
    DAYS_PER_PROBE = 100, /* at least, so that the survey costs a hundredth of the reading */
    LEAST_CELLS = 1024,
    LEAST_LAND = 16 /* cells in a row that are worth leaving out */
};

typedef struct {
    day_source *source;
    tiling tiles;
    atomic_bool *seen[2]; /* whether an even, and an odd, probe has a value in each cell */
    char *samples;        /* a tile for each thread */
    size_t tile_bytes;
    rank_share own;    /* of the probes of all tiles */
    sea_map listed[2]; /* what this rank has seen */
} survey;

static void note_values(const survey *self, const rectangle *tile, const char *samples,
                        size_t probe)
{
    const sample_encoding encoding = self->source->facts->encoding;
    const size_t columns = self->source->facts->grid->shape[COLUMNS];
    for (size_t row = 0, i = 0; row < tile->count[ROWS]; row++) {
        atomic_bool *seen =
            self->seen[probe % 2] + (tile->first[ROWS] + row) * columns + tile->first[COLUMNS];
        for (size_t column = 0; column < tile->count[COLUMNS]; column++, i++) {
            if (!seen[column] && !isnan(sample_value(&encoding, samples, i))) {
                atomic_store_explicit(&seen[column], true, memory_order_relaxed);
            }
        }
    }
}

static seaheat_status probe_tile(void *context, size_t task, int thread, seaheat_error *error)
{
    const survey *self = context;
    const size_t probe = (self->own.first + task) % PROBES;
    const int day = self->source->days[scattered_index(self->source->facts->days, probe, PROBES)];
    const rectangle tile = tile_at(&self->tiles, (self->own.first + task) / PROBES);
    char *samples = self->samples + (size_t)thread * self->tile_bytes;
    source_reader *reader = source_open_reader(self->source, self->tiles.longest);
    const seaheat_status status =
        reader ? source_read(reader, day, &tile, samples, error) : OUT_OF_MEMORY(error);
    source_close_reader(reader);
    if (status == SEAHEAT_OK) {
        note_values(self, &tile, samples, probe);
    }
    return status;
}

/* Where clouds or ice show a cell to half of the probes only, others may hide from them all. */
static bool is_steady(const survey *self)
{
    return memcmp(self->seen[0], self->seen[1], grid_cells(self->source->facts->grid)) == 0;
}

static seaheat_status list_sea(const survey *self, int half, arena *memory, sea_map *map,
                               seaheat_error *error)
{
    const grid *cells = self->source->facts->grid;
    map->columns = cells->shape[COLUMNS];
    for (size_t cell = 0; cell < grid_cells(cells); cell++) {
        if (!self->seen[half][cell]) {
            continue;
        }
        stretch *last = map->count > 0 ? &map->stretches[map->count - 1] : NULL;
        if (last && cell - (last->first + last->count) < LEAST_LAND) {
            last->count = cell - last->first + 1;
        } else {
            TRY(APPEND(memory, map->stretches, map->count, ((stretch){cell, 1}), error));
        }
    }
    return SEAHEAT_OK;
}

static void mark_seen(const survey *self, int half, const stretch *stretches, size_t count)
{
    for (size_t i = 0; stretches && i < count; i++) {
        memset(self->seen[half] + stretches[i].first, true, stretches[i].count);
    }
}

/* A rank marks its own stretches too, since they bridge narrow land. */
static void carry_seen(serializer *load, void *context)
{
    const survey *self = context;
    for (int half = 0; half < 2; half++) {
        size_t count = self->listed[half].count;
        CARRY(load, count);
        mark_seen(self, half,
                  carry_array(load, self->listed[half].stretches, count, sizeof(stretch)), count);
    }
}

static seaheat_status share_seen(survey *self, arena *work, seaheat_error *error)
{
    const seaheat_run_options *run = self->source->run;
    for (int half = 0; half < 2 && rank_count(run) > 1; half++) {
        TRY(list_sea(self, half, work, &self->listed[half], error));
    }
    return ranks_share(run, carry_seen, self, work, error);
}

static seaheat_status survey_in(arena *work, day_source *source, arena *memory, sea_map *found,
                                seaheat_error *error)
{
    const source_facts *facts = source->facts;
    const size_t cells = grid_cells(facts->grid);
    survey self = {.source = source};
    TRY(make_scan_tiling(&facts->storage, work, &self.tiles, error));
    self.tile_bytes = tile_capacity(&self.tiles) * sample_bytes(facts->encoding.type);
    plan_room room;
    TRY(find_room(source->run, 2 * cells, &room, error));
    const size_t each = self.tile_bytes + source_reader_bytes(source, self.tiles.longest);
    seaheat_run_options run = *source->run;
    run.threads = (int)size_min((size_t)room.threads, room.spare / each);
    if (run.threads == 0) {
        return SEAHEAT_OK;
    }
    TRY(ALLOCATED(self.seen[0] = arena_pages(work, 2 * cells), error));
    self.seen[1] = self.seen[0] + cells;
    TRY(ALLOCATED(self.samples = arena_pages(work, (size_t)run.threads * self.tile_bytes), error));
    self.own = share_of(&run, own_rank(&run), PROBES * tile_count(&self.tiles));
    TRY(parallel_for(&run, "finding the land", self.own.count, probe_tile, &self, error));
    TRY(share_seen(&self, work, error));
    TRY(source_share_damage(source, error));
    return is_steady(&self) ? list_sea(&self, 0, memory, found, error) : SEAHEAT_OK;
}

seaheat_status survey_sea(day_source *source, arena *memory, sea_map *found, seaheat_error *error)
{
    const source_facts *facts = source->facts;
    const size_t probe_days = facts->storage.block_days + 2 * (size_t)source->filled_days;
    *found = (sea_map){0};
    if (facts->storage.is_in_memory || grid_cells(facts->grid) < LEAST_CELLS ||
        facts->days < probe_days * PROBES * DAYS_PER_PROBE) {
        return SEAHEAT_OK;
    }
    arena work = {0};
    const seaheat_status status = survey_in(&work, source, memory, found, error);
    arena_free(&work);
    return status;
}
