/* Inflating, with a block of one wave for each chunk, and placing what that gives. */
#include "backend/gpu/wave.h"

#include "base/numbers.h"
#include "kernel/inflate/inflate.h"

static __global__ void WAVE_BOUNDS inflate_chunks(const inflation order)
{
    __shared__ inflater_memory shared;
    const deflated_chunk chunk = order.chunks[blockIdx.x];
    const chunk_status status = inflate_chunk(&chunk, &shared);
    if (own_lane() == 0) {
        order.statuses[blockIdx.x] = status;
    }
}

seaheat_status gpu_inflate(queue *self, const inflation *order, seaheat_error *error)
{
    int number = 0;
    int lanes = 0;
    GPU_TRY("asking for its number", GPU(GetDevice)(&number));
    GPU_TRY("asking for its waves", GPU(DeviceGetAttribute)(&lanes, WAVE_SIZE_ATTRIBUTE, number));
    LAUNCH(inflate_chunks, (unsigned)order->count, lanes, 0, self->stream, *order);
    return checked("launching the inflating", GPU(GetLastError)(), error);
}

#define PLACING_THREADS 256
#define SLICE_CELLS (PLACING_THREADS * PLACED_AT_ONCE)
#define MOST_BLOCKS (1U << 23) /* HIP counts a launch's threads in 32 bits */

/* A block takes a slice of a piece. */
template <size_t WIDTH>
static __global__ void __launch_bounds__(PLACING_THREADS)
    place_slices(const placing order, size_t first_piece, unsigned slices)
{
    place_values(&order, WIDTH, first_piece + blockIdx.x / slices,
                 blockIdx.x % slices * SLICE_CELLS + threadIdx.x, PLACING_THREADS);
}

seaheat_status gpu_place(queue *self, const placing *order, seaheat_error *error)
{
    const auto kernel = order->width == 2   ? place_slices<2>
                        : order->width == 4 ? place_slices<4>
                                            : place_slices<8>;
    const unsigned slices = (unsigned)divide_up(order->most_cells, SLICE_CELLS);
    const size_t at_once = MOST_BLOCKS / slices;
    for (size_t first = 0; first < order->count; first += at_once) {
        const unsigned blocks = (unsigned)size_min(at_once, order->count - first) * slices;
        LAUNCH(kernel, blocks, PLACING_THREADS, 0, self->stream, *order, first, slices);
    }
    return checked("launching the placing", GPU(GetLastError)(), error);
}
