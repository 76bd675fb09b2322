/* One thread's share of an array's climatology. It takes a band of cells through the whole year:
 * gathers and reduces each batch, then finishes the curves into the caller's arrays. */
#ifndef SEAHEAT_PASS_CURVES_REDUCER_H
#define SEAHEAT_PASS_CURVES_REDUCER_H

#include "backend/engine.h"
#include "base/threads.h"
#include "pass/curves/batches.h"
#include "source/array/checker.h"

/* What all threads share. */
typedef struct {
    const array_source *source;
    const seaheat_curves *result;
    agenda slots;
    batch_list batches;
    reduction job;
    const int32_t *picks; /* the array's row for each year of each column */
    checking checks;
    size_t band_cells;
    const instruction_set *isa;

    engine *backend;    /* for an array on the host */
    const device *card; /* these two, for one on a device */
    sweep_plan sweeps;

    stage progress; /* in bands */
    atomic_size_t next_band;
} course;

slab_limits course_limits(const course *work);

/* What one thread needs where the array lies. */
size_t reducer_bytes(const course *work);

/* A thread_function, with the course as its context. */
seaheat_status reduce_bands(void *context, int thread, seaheat_error *error);

#endif
