/* Times one thing about the back ends on the 92-day job, and prints one number. kernel.py sets the
 * numbers beside their baselines. TYPE is int16, float32 or float64.
 *
 *     bench_kernel cpu ISA TYPE VARIANT                 ns per cell and day, on one core
 *     bench_kernel smooth ISA CELLS WIDTH               the same for the moving average of a curve
 *     bench_kernel resident PLUGINS BACKEND TYPE        ms for the globe: the sweep, then a copy
 *     bench_kernel transfer PLUGINS BACKEND THREADS     GB/s: slabs through workers, then pinned
 *
 * A VARIANT is CELLS,POOLS,YEARS,WINDOW,MISSING_SHARE,PERCENTILE... */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/finishing.h"
#include "backend/device/devices.h"
#include "backend/engine.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/threads.h"

#define YEARS 30
#define WINDOW 11
#define POOLS 92
#define COLUMNS (POOLS + WINDOW - 1)
#define ROWS ((size_t)COLUMNS * YEARS)
#define SLAB_CELLS ((size_t)2080)
#define GLOBE_CELLS ((size_t)721 * 1440)
#define LAND_SHARE 0.34
#define REPEATS 7
#define UNCACHED_BYTES ((size_t)400e6)

static reduction job_of(const char *type)
{
    sample_encoding encoding = {SAMPLE_FLOAT64, -DBL_MAX, DBL_MAX, NAN, 1, 0};
    if (strcmp(type, "int16") == 0) {
        encoding = (sample_encoding){SAMPLE_INT16, INT16_MIN, INT16_MAX, -999, 0.01, 0};
    } else if (strcmp(type, "float32") == 0) {
        encoding = (sample_encoding){SAMPLE_FLOAT32, -FLT_MAX, FLT_MAX, NAN, 1, 0};
    }
    return (reduction){encoding, YEARS, WINDOW, SEAHEAT_METHOD_HAZEN, 1, {90}};
}

/* Land is a stretch of each latitude, which moves from one to the next. */
static void *make_rows(arena *memory, const reduction *job, size_t rows, size_t cells,
                       double land_share, double missing_share)
{
    const sample_encoding *encoding = &job->encoding;
    void *samples = arena_pages(memory, rows * cells * sample_bytes(encoding->type));
    uint64_t random = 1;
    for (size_t i = 0; samples && i < rows * cells; i++) {
        const size_t cell = i % cells;
        const bool is_land = (double)((cell + cell / 1440 * 7) % 1440) < 1440 * land_share;
        const bool is_missing = is_land || random_unit(&random) < missing_share;
        const double value = is_missing ? encoding->marker : 3000 * random_unit(&random);
        if (encoding->type == SAMPLE_INT16) {
            ((int16_t *)samples)[i] = (int16_t)value;
        } else if (encoding->type == SAMPLE_FLOAT32) {
            ((float *)samples)[i] = (float)value;
        } else {
            ((double *)samples)[i] = value;
        }
    }
    return samples;
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double median(double seconds[REPEATS])
{
    qsort(seconds, REPEATS, sizeof *seconds, ascending);
    return seconds[REPEATS / 2];
}

/* Workers reduce slabs in step, and the first keeps the time. */
typedef struct {
    engine *backend;
    reduction job;
    size_t cells;
    int pools;
    double missing_share;
    size_t slabs;  /* that a worker has, to be larger than the caches */
    size_t rounds; /* over them in one repeat */
    pthread_barrier_t in_step;
    double seconds[REPEATS];
} race;

static size_t slab_rows(const race *self)
{
    return (size_t)(self->pools + self->job.window - 1) * self->job.years;
}

static seaheat_status time_slabs(race *self, engine_worker *worker, int thread, arena *memory,
                                 seaheat_error *error)
{
    int rows[MOST_POOLS];
    for (int i = 0; i < self->pools; i++) {
        rows[i] = i;
    }
    const size_t results = self->cells * self->pools;
    const size_t slab_bytes = slab_rows(self) * self->cells * sample_bytes(self->job.encoding.type);
    const char *samples = make_rows(memory, &self->job, self->slabs * slab_rows(self), self->cells,
                                    0, self->missing_share);
    const curves result = {
        arena_pages(memory, results * (1 + self->job.percentile_count) * sizeof(double)),
        arena_pages(memory, results * sizeof(int32_t)), self->cells, rows};
    if (!samples || !result.values || !result.samples) {
        return OUT_OF_MEMORY(error);
    }
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        pthread_barrier_wait(&self->in_step);
        const double start = seconds_now();
        for (size_t i = 0; i < self->rounds * self->slabs; i++) {
            const slab band = {.samples = &samples[i % self->slabs * slab_bytes],
                               .cells = self->cells,
                               .row_stride = self->cells,
                               .ring_columns = self->pools + self->job.window - 1,
                               .pools = self->pools};
            TRY(engine_reduce(worker, &band, &result, error));
        }
        pthread_barrier_wait(&self->in_step);
        if (thread == 0) {
            self->seconds[repeat] = (seconds_now() - start) / (double)(self->rounds * self->slabs);
        }
    }
    return SEAHEAT_OK;
}

/* Exits on a failure, since the other threads would wait for this one. */
static seaheat_status run_racer(void *context, int thread, seaheat_error *error)
{
    race *self = context;
    arena memory = {0};
    engine_worker *worker;
    const slab_limits limits = {self->cells, self->pools, 0};
    if (engine_worker_open(self->backend, thread, &limits, &worker, error) != SEAHEAT_OK ||
        time_slabs(self, worker, thread, &memory, error) != SEAHEAT_OK) {
        fprintf(stderr, "%s\n", error->message);
        _Exit(EXIT_FAILURE);
    }
    engine_worker_close(worker);
    arena_free(&memory);
    return SEAHEAT_OK;
}

static seaheat_status run_race(race *self, const char *plugins, const seaheat_run_options *run,
                               seaheat_error *error)
{
    engine_choice choice;
    stage work = {0};
    TRY(engine_open_in(plugins, run, &self->backend, error));
    TRY(engine_choose(self->backend, &self->job, self->cells, self->pools, &choice, error));
    pthread_barrier_init(&self->in_step, NULL, (unsigned)run->threads);
    TRY(run_threads(run, &work, run->threads, run_racer, self, error));
    engine_close(self->backend);
    return SEAHEAT_OK;
}

static double next_number(char **text)
{
    *text += **text == ',';
    return strtod(*text, text);
}

static seaheat_status time_cpu(char **arguments, seaheat_error *error)
{
    const seaheat_run_options run = {.backend = "cpu", .isa = arguments[0], .threads = 1};
    race alone = {.job = job_of(arguments[1]), .rounds = 1};
    char *variant = arguments[2];
    alone.cells = round_up((size_t)next_number(&variant), CELL_ALIGNMENT);
    alone.pools = (int)fmin(next_number(&variant), MOST_POOLS);
    alone.job.years = (int)next_number(&variant);
    alone.job.window = (int)next_number(&variant);
    alone.missing_share = next_number(&variant);
    for (int i = 0; i < SEAHEAT_MAX_PERCENTILES && *variant == ','; i++) {
        alone.job.percentiles[i] = next_number(&variant);
        alone.job.percentile_count = i + 1;
    }
    alone.slabs = divide_up(UNCACHED_BYTES, slab_rows(&alone) * alone.cells *
                                                sample_bytes(alone.job.encoding.type));
    TRY(run_race(&alone, "", &run, error));
    printf("%.2f\n", median(alone.seconds) / (double)(alone.cells * alone.pools) * 1e9);
    return SEAHEAT_OK;
}

/* Of a year's rows, which are in the cache as after a sweep. */
static seaheat_status time_smoothing(char **arguments, seaheat_error *error)
{
    const size_t cells = round_up(strtoul(arguments[1], NULL, 10), CELL_ALIGNMENT);
    const int width = (int)size_min(strtoul(arguments[2], NULL, 10), MOST_POOLS);
    const reduction job = job_of("float64");
    const instruction_set *isa;
    arena memory = {0};
    TRY(isa_find(arguments[0], &isa, error));
    double *values = make_rows(&memory, &job, MOST_POOLS + 1, cells, 0, 0);
    TRY(ALLOCATED(values, error));
    const double *rows[2 * MOST_POOLS];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = &values[i % MOST_POOLS * cells];
    }
    double seconds[REPEATS];
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double start = seconds_now();
        for (int slot = 0; slot < MOST_POOLS; slot++) {
            smooth_rows(isa, rows + slot, width, cells, &values[MOST_POOLS * cells]);
        }
        seconds[repeat] = seconds_now() - start;
    }
    printf("%.2f\n", median(seconds) / (double)(cells * MOST_POOLS) * 1e9);
    arena_free(&memory);
    return SEAHEAT_OK;
}

/* The first device, without the engine. What it allocates lasts until the program ends. */
typedef struct {
    const plugin *calls;
    queue *work;
} bare_device;

static seaheat_status open_bare(char **arguments, bare_device *self, seaheat_error *error)
{
    device_facts facts;
    TRY(plugin_load(arguments[0], arguments[1], &self->calls, error));
    TRY(self->calls->start_device(0, &facts, error));
    fprintf(stderr, "%s\n", facts.name);
    return self->calls->open_queue(0, &self->work, error);
}

static seaheat_status lap(const bare_device *self, double *clock, double *seconds,
                          seaheat_error *error)
{
    TRY(self->calls->set_mark(self->work, 0, error));
    TRY(self->calls->await_mark(self->work, 0, error));
    *seconds = seconds_now() - *clock;
    *clock += *seconds;
    return SEAHEAT_OK;
}

static seaheat_status time_copy(const bare_device *self, copy_kind kind, void *to, const void *from,
                                size_t bytes, double *typical, seaheat_error *error)
{
    double seconds[REPEATS];
    double clock = seconds_now();
    for (int i = 0; i < REPEATS; i++) {
        TRY(self->calls->copy(self->work, kind, to, from, bytes, error));
        TRY(lap(self, &clock, &seconds[i], error));
    }
    *typical = median(seconds);
    return SEAHEAT_OK;
}

/* A few rows are repeated: the sweep's time depends only on which samples are missing. */
static seaheat_status fill_globe(const bare_device *self, const reduction *job, char *samples,
                                 seaheat_error *error)
{
    const size_t row_bytes = GLOBE_CELLS * sample_bytes(job->encoding.type);
    arena memory = {0};
    size_t rows = YEARS + 1;
    const void *first = make_rows(&memory, job, rows, GLOBE_CELLS, LAND_SHARE, 0);
    if (!first) {
        return OUT_OF_MEMORY(error);
    }
    TRY(self->calls->copy(self->work, COPY_TO_DEVICE, samples, first, rows * row_bytes, error));
    for (; rows < ROWS; rows *= 2) {
        TRY(self->calls->copy(self->work, COPY_ON_DEVICE, &samples[rows * row_bytes], samples,
                              size_min(rows, ROWS - rows) * row_bytes, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status time_resident(char **arguments, seaheat_error *error)
{
    const reduction job = job_of(arguments[2]);
    const size_t bytes = ROWS * GLOBE_CELLS * sample_bytes(job.encoding.type);
    const size_t results = POOLS * GLOBE_CELLS;
    arena memory = {0};
    sweep_plan plan;
    bare_device card;
    TRY(plan_sweeps(&job, &memory, &plan, error));
    TRY(open_bare(arguments, &card, error));
    const size_t sizes[] = {bytes, 2 * results * sizeof(double), results * sizeof(int32_t),
                            round_up(GLOBE_CELLS, SCRATCH_ALIGNMENT) * plan_scratch_bytes(&plan)};
    void *parts[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        TRY(card.calls->allocate(card.work, MEMORY_DEVICE, sizes[i], &parts[i], error));
    }
    TRY(fill_globe(&card, &job, parts[0], error));
    const slab globe = {parts[0], GLOBE_CELLS, GLOBE_CELLS, COLUMNS, .pools = POOLS};
    const curves result = {parts[1], parts[2], GLOBE_CELLS, NULL};
    double seconds[REPEATS];
    double clock = seconds_now();
    for (int i = 0; i < REPEATS; i++) {
        TRY(card.calls->sweep(card.work, &plan.sweeps[0], &globe, &result, parts[3], error));
        TRY(lap(&card, &clock, &seconds[i], error));
    }
    /* One half onto the other, counted twice: a card need not hold the samples twice. */
    double half_seconds;
    TRY(time_copy(&card, COPY_ON_DEVICE, parts[0], (char *)parts[0] + bytes / 2, bytes / 2,
                  &half_seconds, error));
    printf("%.2f %.2f\n", median(seconds) * 1e3, 2 * half_seconds * 1e3);
    return SEAHEAT_OK;
}

/* The workers' rate is over their whole time, with the sweep and the way back, and without land. */
static seaheat_status time_transfer(char **arguments, seaheat_error *error)
{
    static const int first_device = 0;
    const seaheat_run_options run = {.backend = arguments[1],
                                     .threads = (int)strtol(arguments[2], NULL, 10),
                                     .devices = &first_device,
                                     .device_count = 1};
    race crowd = {
        .job = job_of("float64"), .cells = SLAB_CELLS, .pools = POOLS, .slabs = 1, .rounds = 8};
    TRY(run_race(&crowd, arguments[0], &run, error));
    const double slab_bytes = (double)(ROWS * SLAB_CELLS * sizeof(double));

    const size_t bytes = 256 * MIB;
    bare_device card;
    void *pinned;
    void *resident;
    double seconds;
    TRY(open_bare(arguments, &card, error));
    TRY(card.calls->allocate(card.work, MEMORY_PINNED, bytes, &pinned, error));
    TRY(card.calls->allocate(card.work, MEMORY_DEVICE, bytes, &resident, error));
    memset(pinned, 1, bytes);
    TRY(time_copy(&card, COPY_TO_DEVICE, resident, pinned, bytes, &seconds, error));
    printf("%.1f %.1f\n", run.threads * slab_bytes / median(crowd.seconds) / 1e9,
           (double)bytes / seconds / 1e9);
    return SEAHEAT_OK;
}

int main(int argument_count, char **arguments)
{
    static const struct {
        const char *name;
        seaheat_status (*run)(char **arguments, seaheat_error *error);
    } measures[] = {{"cpu", time_cpu},
                    {"smooth", time_smoothing},
                    {"resident", time_resident},
                    {"transfer", time_transfer}};
    seaheat_error error = {"usage: see the top of bench/kernel.c"};
    for (size_t i = 0; argument_count == 5 && i < COUNT_OF(measures); i++) {
        if (strcmp(arguments[1], measures[i].name) == 0 &&
            measures[i].run(&arguments[2], &error) == SEAHEAT_OK) {
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
