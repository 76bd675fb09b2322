/* Compiled once for each instruction set and stored type, under the name KERNEL. */
#include "backend/cpu/isa.h"
#include "backend/cpu/lanes.h"

#include "backend/algorithm/sweep.h"
#include "base/numbers.h"

#define STRIP_GROUPS (STRIP_BYTES / VECTOR_BYTES)
#define STRIP_CELLS ((size_t)STRIP_GROUPS * LANE_COUNT)

cpu_kernel KERNEL;

/* Rows are too far apart for the processor to foresee. This is what the group loads in its next
 * turn, or what takes its place in the next strip. */
INLINE const sample *column_ahead(const sweep *job, const slab *samples, int number, size_t cell)
{
    if (number + job->window < column_count(job, samples)) {
        return column_start(job, samples, number + job->window, cell);
    }
    return column_start(job, samples, number % job->window, cell + STRIP_CELLS);
}

/* The groups of a strip take turns, a block at a time: each one's lists stay in the first-level
 * cache for its turn, and all of a cache line is used soon after it arrives. */
static void sweep_strip(const sweep *job, const slab *samples, const curves *result, size_t cell,
                        char *scratch)
{
    const list_shape shape = job->shape;
    const int columns = column_count(job, samples);
    const size_t count = size_min(STRIP_GROUPS, divide_up(samples->cells - cell, LANE_COUNT));
    const size_t piece_bytes = scratch_piece_bytes(shape, job->window);
    group groups[STRIP_GROUPS];
    for (size_t i = 0; i < count; i++) {
        groups[i] =
            group_at(cell + i * LANE_COUNT, shape, job->window, &scratch[i * piece_bytes], 0);
    }
    for (int block = 0; block < columns; block += job->window) {
        const int end = block + job->window < columns ? block + job->window : columns;
        for (size_t i = 0; i < count; i++) {
            for (int number = block; number < end; number++) {
                const sample *ahead = column_ahead(job, samples, number, groups[i].cell);
                for (int year = 0; year < job->years; year++) {
                    __builtin_prefetch(&ahead[year * samples->row_stride], 0, 2);
                }
                sweep_column(job, shape, samples, result, &groups[i], number);
            }
        }
    }
}

void KERNEL(const sweep *job, const slab *samples, const curves *result, void *scratch)
{
    for (size_t cell = 0; cell < samples->cells; cell += STRIP_CELLS) {
        sweep_strip(job, samples, result, cell, scratch);
    }
}
