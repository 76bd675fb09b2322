#include "backend/trial.h"

#include <float.h>
#include <math.h>
#include <sched.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "base/threads.h"
#include "support/unit.h"

#define PICK(random, choices) (choices)[random_between(random, 0, COUNT_OF(choices) - 1)]

static int draw_int(uint64_t *random, int low, int high)
{
    return low + (int)random_between(random, 0, (size_t)(high - low));
}

static sample_encoding draw_encoding(uint64_t *random)
{
    static const sample_encoding encodings[] = {
        {SAMPLE_INT16, INT16_MIN, INT16_MAX, -999, 0.01, 0},
        {SAMPLE_INT16, INT16_MIN, INT16_MAX, INT16_MIN, 0.001, 298.15},
        {SAMPLE_INT16, -300, 4500, INT16_MAX, 0.01, 273.15},
        {SAMPLE_FLOAT32, -FLT_MAX, FLT_MAX, NAN, 1, 0},
        {SAMPLE_FLOAT32, -FLT_MAX, FLT_MAX, -999, 1, 0},
        {SAMPLE_FLOAT32, -2, 2000, 0, 0.5, 3},
        {SAMPLE_FLOAT64, -DBL_MAX, DBL_MAX, NAN, 1, 0},
        {SAMPLE_FLOAT64, -DBL_MAX, DBL_MAX, 1e20, 1, 0},
        {SAMPLE_FLOAT64, -1000, 1000, 7, 1.8, 32},
    };
    sample_encoding encoding = PICK(random, encodings);
    encoding.scale *= random_unit(random) < 0.25 ? -1 : 1;
    return encoding;
}

static reduction draw_job(uint64_t *random)
{
    static const int years[] = {1, 2, 3, 7, 15, 16, 17, 29, 30, 30, 31, 36, 37, 44, 48, 49, 70};
    static const int windows[] = {1, 3, 5, 7, 11, 11, 11, 11, 15, 31};
    static const double percentiles[] = {0, 1, 5, 10, 10, 49.9, 50, 75, 90, 90, 90, 90, 97.5, 100};
    reduction job = {.encoding = draw_encoding(random)};
    job.years = PICK(random, years);
    job.window = PICK(random, windows);
    job.method = (seaheat_method)draw_int(random, 0, 2);
    job.percentile_count = random_unit(random) < 0.6 ? 1 : draw_int(random, 2, 4);
    for (int i = 0; i < job.percentile_count; i++) {
        const bool is_usual = random_unit(random) < 0.9;
        job.percentiles[i] = is_usual ? PICK(random, percentiles) : 100 * random_unit(random);
    }
    return job;
}

trial trial_draw(uint64_t seed)
{
    uint64_t random = seed;
    trial drawn = {.seed = seed, .job = draw_job(&random)};
    drawn.cells = random_between(&random, 1, 170);
    drawn.pools = draw_int(&random, 1, 26);
    drawn.band_cells = CELL_ALIGNMENT * random_between(&random, 1, 6);
    drawn.batch_pools = draw_int(&random, 1, 2 * drawn.pools);
    drawn.first_column = draw_int(&random, 0, 400);
    drawn.spare_columns = draw_int(&random, 0, 3);
    drawn.is_in_strips = random_unit(&random) < 0.5;
    return drawn;
}

trial trial_usual(size_t cells, int pools)
{
    const sample_encoding encoding = {SAMPLE_FLOAT64, -DBL_MAX, DBL_MAX, NAN, 1, 0};
    return (trial){.job = {encoding, 30, 11, SEAHEAT_METHOD_LINEAR, 1, {90}},
                   .cells = cells,
                   .pools = pools,
                   .band_cells = round_up(cells, CELL_ALIGNMENT),
                   .batch_pools = pools};
}

void trial_set(const trial *self, int column, int year, size_t cell, double stored)
{
    const size_t index = ((size_t)column * self->job.years + year) * self->stride + cell;
    if (self->job.encoding.type == SAMPLE_INT16) {
        ((int16_t *)self->samples)[index] = (int16_t)fmax(INT16_MIN, fmin(stored, INT16_MAX));
    } else if (self->job.encoding.type == SAMPLE_FLOAT32) {
        ((float *)self->samples)[index] = (float)stored;
    } else {
        ((double *)self->samples)[index] = stored;
    }
}

typedef enum {
    OPEN_SEA,
    LAND,
    TIES,
    CLOUDS,
    SPARSE,
    SEASONAL_ICE,
    ODD_VALUES,
    HAZARD_COUNT
} hazard;

static double draw_sample(const sample_encoding *encoding, hazard kind, bool is_frozen,
                          uint64_t *random)
{
    const double odd_values[] = {
        0.0,           -0.0,          INFINITY,          -INFINITY,
        NAN,           -NAN,          encoding->low,     encoding->high,
        FLT_MIN / 4.0, DBL_MIN / 4.0, encoding->low - 1, encoding->high + 1};
    const double ordinary = 3000 * random_unit(random) - 400;
    const double chance = random_unit(random);
    if (kind == LAND || (kind == CLOUDS && chance < 0.1) || (kind == SPARSE && chance < 0.98) ||
        (kind == SEASONAL_ICE && is_frozen)) {
        return encoding->marker;
    }
    if (kind == TIES) {
        return round(3 * chance - 1.5);
    }
    return kind == ODD_VALUES && chance < 0.5 ? PICK(random, odd_values) : ordinary;
}

static int columns_of(const trial *self, int pools)
{
    return pools + self->job.window - 1;
}

static size_t column_bytes(const trial *self)
{
    return self->job.years * self->stride * sample_bytes(self->job.encoding.type);
}

/* Hazards come in stretches, so that whole vectors meet them as well as single lanes. */
void trial_fill(trial *self, arena *memory)
{
    const int columns = columns_of(self, self->pools);
    uint64_t random = ~self->seed;
    self->stride = round_up(self->cells, CELL_ALIGNMENT) + CELL_ALIGNMENT * (self->seed % 2);
    self->samples = arena_pages(memory, columns * column_bytes(self));
    assert_non_null(self->samples);
    for (size_t cell = 0; cell < self->stride;) {
        const hazard kind = (hazard)draw_int(&random, 0, HAZARD_COUNT - 1);
        const size_t length = random_between(&random, 1, random_unit(&random) < 0.8 ? 3 : 70);
        const int thaw = draw_int(&random, 0, columns);
        const int freeze = draw_int(&random, thaw, 2 * columns);
        for (const size_t end = size_min(cell + length, self->stride); cell < end; cell++) {
            for (int row = 0; row < columns * self->job.years; row++) {
                const int column = row / self->job.years;
                const bool is_frozen = column < thaw || column > freeze;
                trial_set(self, column, row % self->job.years, cell,
                          draw_sample(&self->job.encoding, kind, is_frozen, &random));
            }
        }
    }
}

typedef struct {
    const trial *subject;
    engine *backend;
    slab_limits limits;
    int threads;
    char *ring;
    int ring_columns;
    curves result;
    stage work;
} course;

static void fill_ring(const course *self, int first_pool, int pools)
{
    const trial *subject = self->subject;
    for (int column = first_pool; column < first_pool + columns_of(subject, pools); column++) {
        const int place = (subject->first_column + column) % self->ring_columns;
        memcpy(&self->ring[place * column_bytes(subject)],
               (const char *)subject->samples + column * column_bytes(subject),
               column_bytes(subject));
    }
}

/* The same slab, with its rows in reverse order. */
static slab cut_into_strips(const trial *self, slab whole, arena *memory)
{
    const size_t width = sample_bytes(self->job.encoding.type);
    const int years = self->job.years;
    const size_t rows = (size_t)columns_of(self, whole.pools) * years;
    const size_t skipped = (size_t)whole.first_column * years;
    size_t *starts = arena_array(memory, skipped + rows, sizeof *starts);
    char *copy = arena_pages(memory, rows * round_up(whole.cells, SLAB_STRIP) * width);
    slab strips = whole;
    strips.samples = copy;
    strips.row_starts = starts;
    strips.strip_stride = rows * SLAB_STRIP;
    for (size_t row = 0; row < rows; row++) {
        const size_t from = slab_row(&whole, years, (int)(row / years), (int)(row % years));
        starts[skipped + row] = (rows - 1 - row) * SLAB_STRIP;
        for (size_t cell = 0; cell < whole.cells; cell += SLAB_STRIP) {
            memcpy(copy + (starts[skipped + row] + cell * rows) * width,
                   (const char *)whole.samples + (from + cell) * width,
                   size_min(SLAB_STRIP, whole.cells - cell) * width);
        }
    }
    return strips;
}

/* Slabs take turns in one order, counted by work.done, so that the ring needs no other lock. */
static seaheat_status reduce_bands(course *self, engine_worker *worker, int thread,
                                   seaheat_error *error)
{
    const trial *subject = self->subject;
    const size_t bands = divide_up(subject->cells, subject->band_cells);
    for (size_t turn = (size_t)thread; turn < self->work.total; turn += self->threads) {
        while (self->work.done < turn && !self->work.stopping) {
            sched_yield();
        }
        if (self->work.stopping) {
            break;
        }
        const int first_pool = (int)(turn / bands) * subject->batch_pools;
        const size_t cell = turn % bands * subject->band_cells;
        const slab band = {.samples = &self->ring[cell * sample_bytes(subject->job.encoding.type)],
                           .cells = size_min(subject->band_cells, subject->cells - cell),
                           .row_stride = subject->stride,
                           .ring_columns = self->ring_columns,
                           .first_column = subject->first_column + first_pool,
                           .pools =
                               (int)size_min(subject->batch_pools, subject->pools - first_pool),
                           .band = turn % bands};
        const curves part = {self->result.values + cell, self->result.samples + cell,
                             self->result.stride, self->result.rows + first_pool};
        if (cell == 0) {
            fill_ring(self, first_pool, band.pools);
        }
        arena memory = {0};
        const slab given = subject->is_in_strips ? cut_into_strips(subject, band, &memory) : band;
        const seaheat_status status = engine_reduce(worker, &given, &part, error);
        arena_free(&memory);
        TRY(status);
        self->work.done++;
    }
    while (self->work.done < self->work.total && !self->work.stopping) {
        sched_yield();
    }
    return SEAHEAT_OK;
}

static seaheat_status run_worker(void *context, int thread, seaheat_error *error)
{
    course *self = context;
    engine_worker *worker;
    TRY(engine_worker_open(self->backend, thread, &self->limits, &worker, error));
    const seaheat_status status = reduce_bands(self, worker, thread, error);
    engine_worker_close(worker);
    return status;
}

/* Filled with a pattern that no back end writes. */
static curves make_curves(const trial *self, arena *memory)
{
    const size_t stride = round_up(self->cells, CELL_ALIGNMENT);
    const size_t value_bytes =
        self->pools * stride * (1 + self->job.percentile_count) * sizeof(double);
    const size_t count_bytes = self->pools * stride * sizeof(int32_t);
    int *rows = arena_array(memory, (size_t)self->pools, sizeof *rows);
    const curves made = {arena_pages(memory, value_bytes), arena_pages(memory, count_bytes), stride,
                         rows};
    memset(made.values, 0xa5, value_bytes);
    memset(made.samples, 0xa5, count_bytes);
    for (int i = 0; i < self->pools; i++) {
        rows[i] = self->pools - 1 - i;
    }
    return made;
}

seaheat_status trial_run(const trial *self, const char *plugin_folder,
                         const seaheat_run_options *run, arena *memory, trial_outcome *outcome,
                         seaheat_error *error)
{
    const size_t bands = divide_up(self->cells, self->band_cells);
    const size_t batches = divide_up((size_t)self->pools, (size_t)self->batch_pools);
    course plan = {.subject = self,
                   .limits = {self->band_cells, self->batch_pools, batches > 1 ? bands : 0},
                   .threads = run->threads,
                   .ring_columns = columns_of(self, self->batch_pools) + self->spare_columns,
                   .result = make_curves(self, memory),
                   .work = {.total = bands * batches}};
    plan.ring = arena_pages(memory, plan.ring_columns * column_bytes(self));
    *outcome = (trial_outcome){.result = plan.result};
    TRY(engine_open_in(plugin_folder, run, &plan.backend, error));
    engine_choice choice;
    seaheat_status status =
        engine_choose(plan.backend, &self->job, size_max(self->cells, self->claimed_cells),
                      self->pools, &choice, error);
    if (status == SEAHEAT_OK) {
        status = run_threads(run, &plan.work, run->threads, run_worker, &plan, error);
    }
    outcome->totals = engine_total(plan.backend);
    engine_close(plan.backend);
    return status;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void assert_same_curves(const trial *self, const curves *expected, const curves *found)
{
    const size_t values = 1 + (size_t)self->job.percentile_count;
    for (size_t row = 0; row < self->pools * values; row++) {
        for (size_t cell = 0; cell < self->cells; cell++) {
            const size_t value = row * expected->stride + cell;
            const size_t count = row / values * expected->stride + cell;
            if (bits_of(found->values[value]) != bits_of(expected->values[value]) ||
                found->samples[count] != expected->samples[count]) {
                fail_msg("seed %llu, row %zu, value %zu, cell %zu: %a of %d samples, not %a of %d",
                         (unsigned long long)self->seed, row / values, row % values, cell,
                         found->values[value], found->samples[count], expected->values[value],
                         expected->samples[count]);
            }
        }
    }
}

engine_totals assert_matches_reference(const trial *self, const char *plugin_folder,
                                       const seaheat_run_options *run)
{
    const seaheat_run_options reference = {.backend = "reference", .threads = 1};
    trial whole = *self;
    whole.batch_pools = whole.pools;
    whole.first_column = 0;
    whole.is_in_strips = !self->is_in_strips && self->seed % 4 == 1;
    arena memory = {0};
    seaheat_error error;
    trial_outcome expected;
    trial_outcome found;
    assert_ok(trial_run(&whole, plugin_folder, &reference, &memory, &expected, &error), error);
    assert_ok(trial_run(self, plugin_folder, run, &memory, &found, &error), error);
    assert_same_curves(self, &expected.result, &found.result);
    arena_free(&memory);
    return found.totals;
}
