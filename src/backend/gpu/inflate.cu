/* Inflating, with a block of one wave for each chunk. */
#include "backend/gpu/wave.h"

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
