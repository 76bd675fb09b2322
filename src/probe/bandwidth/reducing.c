/* A back end at 30 years and a window of 11 days, on samples of the archive's type and with its
 * share of land. */
#include <math.h>
#include <string.h>

#include "backend/engine.h"
#include "pass/curves/pass.h"
#include "probe/bandwidth/bandwidth.h"
#include "probe/bandwidth/rate.h"

enum {
    YEARS = 30,
    WINDOW = 11,
    POOLS = 44,
    SLAB_COLUMNS = POOLS + WINDOW - 1,
    SLAB_ROWS = SLAB_COLUMNS * YEARS
};

typedef struct {
    double percentile;
    engine *backend;
    sample_type type;
    size_t width; /* of a sample */
    size_t cells;
    char *row; /* which every row of every slab copies, since only the gaps in it affect speed */
} trial;

reduction timed_reduction(sample_encoding encoding, double percentile)
{
    return (reduction){.encoding = encoding,
                       .years = YEARS,
                       .window = WINDOW,
                       .percentile_count = 1,
                       .percentiles = {percentile}};
}

/* Short runs of the first day's cells, spread evenly over the grid. */
static seaheat_status fill_row(const trial *self, day_source *source, seaheat_error *error)
{
    const double golden_ratio = 1.618033988749895;
    const source_facts *facts = source->facts;
    const size_t *shape = facts->grid->shape;
    const size_t run_shape[2] = {1, size_min(shape[COLUMNS], CELL_ALIGNMENT)};
    source_reader *reader = source_open_reader(source, run_shape);
    seaheat_status status = reader ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    for (size_t done = 0, run = 0; done < self->cells && status == SEAHEAT_OK; run++) {
        const double across = fmod((double)run * golden_ratio, 1);
        const rectangle area = {
            .first = {done * shape[ROWS] / self->cells,
                      (size_t)(across * (double)(shape[COLUMNS] - run_shape[COLUMNS]))},
            .count = {1, size_min(run_shape[COLUMNS], self->cells - done)}};
        status =
            source_read(reader, facts->first_day, &area, self->row + done * self->width, error);
        done += area.count[COLUMNS];
    }
    source_close_reader(reader);
    return status;
}

static seaheat_status reduce_slabs(void *context, racer *self, seaheat_error *error)
{
    const trial *test = context;
    const size_t stride = slab_row_stride(test->cells, test->type);
    int rows[POOLS];
    char *ring = arena_pages(&self->memory, SLAB_ROWS * stride * test->width);
    const slab samples = {ring, test->cells, stride, SLAB_COLUMNS, .pools = POOLS};
    const curves result = {arena_pages(&self->memory, test->cells * POOLS * 2 * sizeof(double)),
                           arena_pages(&self->memory, test->cells * POOLS * sizeof(int32_t)),
                           test->cells, rows};
    TRY(ALLOCATED(ring && result.values && result.samples, error));
    for (size_t row = 0; row < SLAB_ROWS; row++) {
        memcpy(ring + row * stride * test->width, test->row, test->cells * test->width);
    }
    for (int pool = 0; pool < POOLS; pool++) {
        rows[pool] = pool;
    }
    engine_worker *worker;
    TRY(engine_worker_open(test->backend, self->thread, &(slab_limits){test->cells, POOLS, 0},
                           &worker, error));
    seaheat_status status = engine_reduce(worker, &samples, &result, error); /* to warm up */
    for (; is_racing(self, status); self->amount += test->cells) {
        status = engine_reduce(worker, &samples, &result, error);
    }
    engine_worker_close(worker);
    return status;
}

static seaheat_status time_engine(probe *self, day_source *source, trial *test, finding *row,
                                  seaheat_error *error)
{
    const source_facts *facts = source->facts;
    const reduction job = timed_reduction(facts->encoding, test->percentile);
    const size_t result_bytes = POOLS * (2 * sizeof(double) + sizeof(int32_t));
    size_t each;
    engine_choice choice;
    TRY(engine_choose(test->backend, &job, grid_cells(facts->grid), POOLS, &choice, error));
    TRY(share_memory(self, self->run.threads, WORKING_SET_BYTES, &each, error));
    test->type = job.encoding.type;
    test->width = sample_bytes(job.encoding.type);
    test->cells = each / (SLAB_ROWS * test->width + result_bytes) / CELL_ALIGNMENT * CELL_ALIGNMENT;
    TRY(ALLOCATE(&self->memory, test->row, test->cells * test->width, error));
    TRY(fill_row(test, source, error));

    rate cells;
    TRY(measure_rate(self, "reducing", self->run.threads, reduce_slabs, test, &cells, error));
    const engine_totals spent = engine_total(test->backend);
    add_text(row, "isa", choice.isa);
    add_number(row, "threads", self->run.threads);
    add_number(row, "sample_bytes_per_second", cells.per_second * SLAB_ROWS * (double)test->width);
    add_number(row, "columns_per_second", cells.per_second * weighted_columns(POOLS, 1, WINDOW));
    add_number(row, "transfer_share",
               spent.transfer_seconds / (spent.transfer_seconds + spent.compute_seconds));
    return SEAHEAT_OK;
}

static seaheat_status time_job(probe *self, day_source *source, const char *backend,
                               double percentile, finding *rows, seaheat_error *error)
{
    seaheat_run_options run = self->run;
    run.backend = backend;
    finding *row = add_group(rows, NULL);
    add_text(row, "backend", backend);
    add_number(row, "percentile", percentile);
    trial test = {.percentile = percentile};
    seaheat_status status = engine_open_in(self->plugin_folder, &run, &test.backend, error);
    if (status == SEAHEAT_OK) {
        status = time_engine(self, source, &test, row, error);
    }
    engine_close(test.backend);
    return status == SEAHEAT_OK || status == SEAHEAT_ERROR_BACKEND
               ? mark_outcome(row, status, error)
               : status;
}

seaheat_status time_reducing(probe *self, day_source *source, const char *backend, finding *rows,
                             seaheat_error *error)
{
    TRY(time_job(self, source, backend, COMPILED_PERCENTILE, rows, error));
    return time_job(self, source, backend, TABLE_PERCENTILE, rows, error);
}
