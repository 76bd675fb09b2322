/* Compiled once for each stored type, under the name KERNEL. */
#include "backend/gpu/kernel.h"
#include "backend/gpu/lanes.h"

#include "backend/algorithm/sweep.h"
#include "base/numbers.h"

#define BLOCK_CELLS ((size_t)BLOCK_THREADS * LANE_COUNT)
static_assert(SCRATCH_ALIGNMENT % BLOCK_CELLS == 0, "every block needs a whole piece of scratch");

/* CLASS_YEARS is 0 for a shape that is not compiled. The stored type is a parameter only so that a
 * profiler shows it. */
template <typename STORED, int CLASS_YEARS, int CLASS_DEPTH>
static __global__ void __launch_bounds__(BLOCK_THREADS, 1)
    sweep_cells(const sweep job, const slab samples, const curves result, char *scratch)
{
    const size_t cell = blockIdx.x * BLOCK_CELLS + threadIdx.x * LANE_COUNT;
    if (cell >= samples.cells) {
        return;
    }
    const list_shape shape = {CLASS_YEARS ? CLASS_YEARS : job.shape.years,
                              CLASS_YEARS ? CLASS_DEPTH : job.shape.depth, CLASS_YEARS > 0};
    char *piece = &scratch[blockIdx.x * scratch_piece_bytes(shape, job.window)];
    group self = group_at(cell, shape, job.window, piece, threadIdx.x);
    /* Every index into these is a constant, so they become registers. */
    lanes column[CLASS_YEARS ? CLASS_YEARS : 1];
    lanes prefix[CLASS_YEARS ? CLASS_DEPTH : 1];
    if (stays_in_registers(shape)) {
        self.column = list{column, 1};
        self.prefix = list{prefix, 1};
    }
    const int columns = column_count(&job, &samples);
    for (int number = 0; number < columns; number++) {

        sweep_column(&job, shape, &samples, &result, &self, number);
    }
}

gpu_status KERNEL(gpu_stream stream, const sweep *job, const slab *samples, const curves *result,
                  void *scratch)
{
    auto kernel = sweep_cells<sample, 0, 0>;
#define CHOOSE_CLASS(class_years, class_depth)                                                     \
    if (job->shape.is_compiled && job->shape.years == (class_years)) {                             \
        kernel = sweep_cells<sample, class_years, class_depth>;                                    \
    }
    SIZE_CLASSES(CHOOSE_CLASS)
    const unsigned blocks = (unsigned)divide_up(samples->cells, BLOCK_CELLS);
    kernel<<<blocks, BLOCK_THREADS, 0, stream>>>(*job, *samples, *result, (char *)scratch);
    return GPU(GetLastError)();
}
