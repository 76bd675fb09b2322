/* The back end that the others are held to: gather a pool, sort it, and read off the result. */
#include <stdlib.h>

#include "backend/backend.h"
#include "base/machine.h"
#include "kernel/arithmetic.h"

typedef struct {
    const assignment *task;
    double *values;
} reference_worker;

typedef struct {
    double *values; /* unpacked */
    int32_t count;
    double stored_sum;
} pool;

static double stored_sample(const void *samples, sample_type type, size_t index)
{
    if (type == SAMPLE_INT16) {
        return ((const int16_t *)samples)[index];
    }
    return type == SAMPLE_FLOAT32 ? ((const float *)samples)[index]
                                  : ((const double *)samples)[index];
}

static void add_column(const reduction *job, const slab *samples, int column, size_t cell,
                       pool *gathered)
{
    const sample_encoding *encoding = &job->encoding;
    const size_t first_row = (size_t)(column % samples->ring_columns) * job->years;
    double sum = 0;
    for (int year = 0; year < job->years; year++) {
        const size_t index = (first_row + year) * samples->row_stride + cell;
        const double stored = stored_sample(samples->samples, encoding->type, index);
        if (stored >= encoding->low && stored <= encoding->high && stored != encoding->marker) {
            gathered->values[gathered->count++] = unpack(encoding, stored);
            sum += stored;
        }
    }
    gathered->stored_sum += sum;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double threshold_of(const pool *sorted, rank_rule rule)
{
    if (sorted->count == 0) {
        return NAN;
    }
    const double rank = rank_among(rule, sorted->count);
    const int32_t lower = (int32_t)rank;
    const int32_t upper = lower + 1 < sorted->count ? lower + 1 : lower;
    return interpolate(rank, sorted->values[lower], sorted->values[upper]);
}

static void write_pool(const reduction *job, const pool *sorted, const curves *result, size_t row,
                       size_t cell)
{
    double *values = &result->values[row * (1 + job->percentile_count) * result->stride + cell];
    result->samples[row * result->stride + cell] = sorted->count;
    values[0] = settle(mean_of(&job->encoding, sorted->stored_sum, sorted->count), sorted->count);
    for (int i = 0; i < job->percentile_count; i++) {
        const rank_rule rule = rank_rule_of(job->method, job->percentiles[i]);
        values[(1 + i) * result->stride] = settle(threshold_of(sorted, rule), sorted->count);
    }
}

static seaheat_status reduce(void *worker, const slab *samples, const curves *result,
                             seaheat_error *error)
{
    (void)error;
    const reference_worker *self = worker;
    const reduction *job = self->task->job;
    const double start = seconds_now();
    for (size_t cell = 0; cell < samples->cells; cell++) {
        for (int i = 0; i < samples->pools; i++) {
            pool gathered = {.values = self->values};
            for (int day = 0; day < job->window; day++) {
                add_column(job, samples, samples->first_column + i + day, cell, &gathered);
            }
            qsort(gathered.values, (size_t)gathered.count, sizeof(double), ascending);
            write_pool(job, &gathered, result, (size_t)result->rows[i], cell);
        }
    }
    self->task->totals->compute_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

static size_t worker_bytes(const assignment *task)
{
    return (size_t)task->job->years * task->job->window * sizeof(double);
}

static seaheat_status open_worker(const assignment *task, arena *memory, void **worker,
                                  seaheat_error *error)
{
    reference_worker *self = arena_array(memory, 1, sizeof *self);
    double *values = arena_array(memory, worker_bytes(task), 1);
    if (!self || !values) {
        return OUT_OF_MEMORY(error);
    }
    *self = (reference_worker){task, values};
    *worker = self;
    return SEAHEAT_OK;
}

const backend reference_backend = {
    .band_cells = 256, .worker_bytes = worker_bytes, .open = open_worker, .reduce = reduce};
