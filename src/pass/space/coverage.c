#include "pass/space/coverage.h"

#include "backend/cpu/searcher.h"
#include "base/numbers.h"
#include "base/ranks.h"

static size_t count_regions(const detection *search)
{
    return grid_layers(search->source->grid) * covered_regions(search->source);
}

size_t coverage_bytes(const detection *search)
{
    return count_regions(search) * detection_days(search) * sizeof(cover_sums);
}

seaheat_status coverage_open(coverage *self, const detection *search, seaheat_error *error)
{
    const size_t blocks = divide_up(detection_days(search), SIGHTED_DAYS);
    *self = (coverage){search, .regions = count_regions(search)};
    TRY(ALLOCATED(self->sums = arena_pages(&self->memory, coverage_bytes(search)), error));
    TRY(ALLOCATE(&self->memory, self->locks, blocks, error));
    for (size_t i = 0; i < blocks; i++) {
        self->locks[i] = (pthread_mutex_t)
            PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP; /* held for less time than sleeping takes */
    }
    return SEAHEAT_OK;
}

void coverage_close(coverage *self)
{
    arena_free(&self->memory);
    *self = (coverage){0};
}

/* ---- Adding up ----------------------------------------------------------------------------- */

void lay_out_strip(const detection *search, const size_t *numbers, size_t count, strip_layout *self)
{
    const region_set *regions = search->source->regions;
    const size_t cells = layer_cells(search->source->grid);
    size_t layer = numbers[0] / cells;
    size_t piece_count = 0;
    strip_zone *own = NULL;
    even_cells *piece = NULL;
    self->zone_count = 0;
    for (int i = 0; i < (int)count; i++) {
        while (numbers[i] >= (layer + 1) * cells) {
            layer++;
        }
        const size_t cell = numbers[i] - layer * cells;
        const uint32_t zone = regions ? regions->cell_zones[cell] : 0;
        const int64_t area = (int64_t)search->areas[cell];
        if (!own || own->layer != layer || own->zone != zone) {
            own = &self->zones[self->zone_count++];
            *own = (strip_zone){layer, zone, &self->pieces[piece_count], 0};
            piece = NULL;
        }
        if (!piece || piece->area != area) {
            piece = &self->pieces[piece_count++];
            *piece = (even_cells){0, area, i, i};
            own->piece_count++;
        }
        piece->cells |= (cell_set)1 << i;
        piece->end++;
    }
}

static void add_sums(cover_sums *to, const cover_sums *more, size_t count)
{
    for (size_t day = 0; day < count; day++) {
        for (int i = 0; i <= CLASS_COUNT; i++) {
            to[day].areas[i] += more[day].areas[i];
        }
        to[day].valid_parts += more[day].valid_parts;
        to[day].event_parts += more[day].event_parts;
    }
}

static cover_sums *sums_from(const coverage *self, size_t layer, size_t region, int day)
{
    const size_t row = layer * covered_regions(self->search->source) + region;
    return self->sums + row * detection_days(self->search) + day;
}

/* False where an anomaly is past the limit. */
static bool cover_zone(const coverage *self, const strip_searcher *kernels, const sighting *seen,
                       const strip_zone *own)
{
    static const uint32_t whole_grid = 0;
    const region_set *regions = self->search->source->regions;
    const size_t *bounds = regions ? &regions->zone_starts[own->zone] : (const size_t[]){0, 1};
    const uint32_t *members = regions ? regions->members + bounds[0] : &whole_grid;
    const size_t count = bounds[1] - bounds[0];
    const size_t days = (size_t)(seen->days.end - seen->days.first);
    if (count <= 1) {
        return count == 0 ||
               kernels->cover(seen->shown, days, own->pieces, own->piece_count,
                              sums_from(self, own->layer, members[0], seen->days.first));
    }
    cover_sums shared[SIGHTED_DAYS] = {0};
    const bool fits = kernels->cover(seen->shown, days, own->pieces, own->piece_count, shared);
    for (size_t i = 0; i < count; i++) {
        add_sums(sums_from(self, own->layer, members[i], seen->days.first), shared, days);
    }
    return fits;
}

seaheat_status add_cover(const coverage *self, const instruction_set *isa, const sighting *seen,
                         const strip_layout *layout, seaheat_error *error)
{
    pthread_mutex_t *lock = &self->locks[seen->days.first / SIGHTED_DAYS];
    bool fits = true;
    pthread_mutex_lock(lock);
    for (size_t i = 0; i < layout->zone_count; i++) {
        fits &= cover_zone(self, isa->search, seen, &layout->zones[i]);
    }
    pthread_mutex_unlock(lock);
    return fits ? SEAHEAT_OK : refuse_large_anomaly(self->search, error);
}

typedef struct {
    cover_sums *sums;
    size_t count;
} sum_message;

enum {
    MESSAGE_SUMS = 1024 /* since every rank holds those of all others */
};

static void carry_sums(serializer *load, void *context)
{
    const sum_message *own = context;
    cover_sums theirs[MESSAGE_SUMS] = {0};
    carry_bytes(load, is_unpacking(load) ? theirs : own->sums, own->count * sizeof *theirs);
    if (is_unpacking(load)) {
        add_sums(own->sums, theirs, own->count);
    }
}

seaheat_status gather_coverage(const coverage *self, const seaheat_run_options *run,
                               seaheat_error *error)
{
    const size_t count = rank_count(run) > 1 ? self->regions * detection_days(self->search) : 0;
    for (size_t first = 0; first < count; first += MESSAGE_SUMS) {
        sum_message own = {self->sums + first, size_min(MESSAGE_SUMS, count - first)};
        TRY(ranks_share(run, carry_sums, &own, &(arena){0}, error));
    }
    return SEAHEAT_OK;
}

/* ---- Rows ---------------------------------------------------------------------------------- */

static void describe_row(const cover_sums *sums, double *values)
{
    const double valid = (double)sums->areas[0];
    values[COVERAGE_AREA] = valid / 1e6;
    values[COVERAGE_FRACTION] = valid > 0 ? (double)sums->areas[1] / valid : NAN;
    for (int i = 1; i <= CLASS_COUNT; i++) {
        const uint64_t own = sums->areas[i] - (i < CLASS_COUNT ? sums->areas[i + 1] : 0);
        values[COVERAGE_FRACTION + i] = valid > 0 ? (double)own / valid : NAN;
    }
    values[COVERAGE_ANOMALY] = mean_anomaly(sums->valid_parts, valid);
    values[COVERAGE_INTENSITY] = mean_anomaly(sums->event_parts, (double)sums->areas[1]);
}

static seaheat_status fill_rows(const void *context, size_t index, table_part *part,
                                seaheat_error *error)
{
    (void)error;
    const coverage *self = context;
    const size_t days = detection_days(self->search);
    part->first = index * PART_ROWS;
    part->count = size_min(PART_ROWS, days * self->regions - part->first);
    for (size_t i = 0; i < part->count; i++) {
        const size_t row = part->first + i;
        describe_row(&self->sums[row % self->regions * days + row / self->regions],
                     part->values + i * COVERAGE_VARIABLES);
    }
    return SEAHEAT_OK;
}

row_source coverage_rows(const coverage *self)
{
    return (row_source){"writing coverage",
                        divide_up(self->regions * detection_days(self->search), PART_ROWS),
                        fill_rows, self};
}
