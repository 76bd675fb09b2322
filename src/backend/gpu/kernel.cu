/* Compiled once for each stored type, under the name KERNEL. */
#include "backend/gpu/lanes.h"

#include "base/numbers.h"
#include "kernel/baselines/yearly.h"
#include "kernel/curves/sweep.h"

#define BLOCK_CELLS ((size_t)BLOCK_THREADS * LANE_COUNT)
static_assert(SCRATCH_ALIGNMENT % BLOCK_CELLS == 0, "every block needs a whole piece of scratch");

/* Scratch traffic bounds the sweep, so few blocks with much shared memory each beat many blocks. */
#define BLOCKS_PER_MULTIPROCESSOR 2

/* The registers that may hold the next column while this one is worked on. */
#define SPARE_REGISTER_BYTES 192

/* What of a block's scratch lies in shared memory instead: the tallies, then some slots. */
typedef struct {
    bool has_tallies;
    int slots;
    size_t bytes;
} near_share;

static near_share share_near_memory(const sweep *side, size_t room)
{
    const size_t tally_bytes = side->window * sizeof(tally) * BLOCK_THREADS;
    const size_t slot_bytes = side->shape.depth * sizeof(lanes) * BLOCK_THREADS;
    if (!side->shape.is_compiled || tally_bytes > room) {
        return {false, 0, 0};
    }
    const size_t slots = size_min((room - tally_bytes) / slot_bytes, side->window - 1);
    return {true, (int)slots, tally_bytes + slots * slot_bytes};
}

INLINE void move_near(group *self, int window, near_share near)
{
#if USES_SHARED_MEMORY
    extern __shared__ double near_memory[];
    if (near.has_tallies) {
        tally *tallies = (tally *)near_memory;
        self->tallies = tallies + threadIdx.x;
        self->near_slots.entries = (lanes *)tally_at(tallies, window) + threadIdx.x;
        self->near_count = near.slots;
    }
#endif
}

/* Each sample is read once, so it should not push scratch out of the cache. */
template <int YEARS>
INLINE void fetch_years(const sample *row, size_t row_stride, int years, lanes absent, lanes *to)
{
    UNROLLED
    for (int year = 0; year < YEARS; year++) {
        to[year] = year < years ? read_once((const lanes *)(row + year * row_stride)) : absent;
    }
}

template <int YEARS>
INLINE void fetch_column(const sweep *side, const slab *samples, cursor at, size_t cell, lanes *to)
{
    side = afresh(side);
    samples = afresh(samples);
    const sample *row = column_start(side, samples, at, cell);
    const lanes absent = lanes_of((sample)side->encoding.marker);
    if (side->years == YEARS) {
        /* As a constant, a full column spares a test for each year. */
        fetch_years<YEARS>(row, samples->row_stride, YEARS, absent, to);
    } else {
        fetch_years<YEARS>(row, samples->row_stride, side->years, absent, to);
    }
}

INLINE size_t own_cell(void)
{
    return blockIdx.x * BLOCK_CELLS + threadIdx.x * LANE_COUNT;
}

INLINE group own_group(list_shape shape, int window, char *scratch)
{
    char *piece = &scratch[blockIdx.x * scratch_piece_bytes(shape, window)];
    return group_at(own_cell(), shape, window, piece, threadIdx.x);
}

/* STORED is a parameter only so that a profiler shows it. */
template <typename STORED, int YEARS, int DEPTH>
static __global__ void __launch_bounds__(BLOCK_THREADS, 1)
    sweep_class(const sweep side, const slab samples, const curves result, char *scratch,
                const near_share near)
{
    if (own_cell() >= samples.cells) {
        return;
    }
    const list_shape shape = {YEARS, DEPTH, true};
    const bool fetches_ahead = YEARS * sizeof(lanes) <= SPARE_REGISTER_BYTES;
    /* Every index into these is a constant, so they become registers. */
    lanes column[YEARS];
    lanes next[YEARS];
    lanes prefix[DEPTH];
    group self = own_group(shape, side.window, scratch);
    self.column = list{column, 1};
    self.prefix = list{prefix, 1};
    move_near(&self, side.window, near);
    cursor at = first_column(&samples);
    if (fetches_ahead) {
        fetch_column<YEARS>(&side, &samples, at, self.cell, next);
    }
    while (is_in_slab(&side, &samples, at)) {
        keep_in_step();
        const cursor following = next_column(&side, &samples, at);
        if (fetches_ahead) {
            copy_list({next, 1}, YEARS, self.column);
            fetch_column<YEARS>(&side, &samples, following, self.cell, next);
        } else {
            fetch_column<YEARS>(&side, &samples, at, self.cell, column);
        }
        sweep_column(afresh(&side), shape, &samples, afresh(&result), &self, at);
        at = following;
    }
}

template <typename STORED>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    sweep_general(const sweep side, const slab samples, const curves result, char *scratch,
                  near_share)
{
    if (own_cell() < samples.cells) {
        const list_shape shape = {side.shape.years, side.shape.depth, false};
        group self = own_group(shape, side.window, scratch);
        sweep_all_columns(&side, shape, &samples, &result, &self);
    }
}

gpu_status KERNEL(gpu_stream stream, const sweep *side, const slab *samples, const curves *result,
                  void *scratch)
{
    auto kernel = sweep_general<sample>;
#define CHOOSE_CLASS(class_years, class_depth)                                                     \
    if (side->shape.is_compiled && side->shape.years == (class_years)) {                           \
        kernel = sweep_class<sample, class_years, class_depth>;                                    \
    }
    SIZE_CLASSES(CHOOSE_CLASS)
    size_t room;
    const gpu_status status =
        allow_shared_memory((const void *)kernel, BLOCKS_PER_MULTIPROCESSOR, &room);
    if (status != GPU(Success)) {
        return status;
    }
    const near_share near = share_near_memory(side, room);
    const unsigned blocks = (unsigned)divide_up(samples->cells, BLOCK_CELLS);
    LAUNCH(kernel, blocks, BLOCK_THREADS, near.bytes, stream, *side, *samples, *result,
           (char *)scratch, near);
    return GPU(GetLastError)();
}

template <typename STORED>
static __global__ void __launch_bounds__(BLOCK_THREADS) pool_years(const yearly_pools order)
{
    if (own_cell() >= order.record.cells) {
        return;
    }
    const size_t piece = (size_t)blockIdx.y * gridDim.x + blockIdx.x;
    const year_lists lists = begin_year_lists(&order, own_cell(), piece, threadIdx.x);
    for (int slot_index = blockIdx.y; slot_index < order.slot_count; slot_index += gridDim.y) {
        pool_slot_years(afresh(&order), slot_index, &lists);
    }
}

gpu_status YEARLY_NAME(KERNEL)(gpu_stream stream, const yearly_pools *order)
{
    const dim3 blocks((unsigned)divide_up(order->record.cells, BLOCK_CELLS), YEARLY_SLOTS_AT_ONCE);
    LAUNCH(pool_years<sample>, blocks, BLOCK_THREADS, 0, stream, *order);
    return GPU(GetLastError)();
}
