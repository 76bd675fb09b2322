#include "backend/backend.h"
#include "backend/cpu/isa.h"
#include "backend/cpu/tile.h"

static size_t tile_bytes(const ladder_plan *plan)
{
    size_t most = 0;
    for (const ladder *side = plan->ladders; side < plan->ladders + plan->count; side++) {
        most = size_max(most, tile_lines(side) * group_scratch(side) * LINE_BYTES);
    }
    return most;
}

/* After the tile's scratch come the starts of a ring's rows. */
static size_t worker_bytes(const assignment *task)
{
    const size_t columns = (size_t)task->limits.pools + task->order->window - 1;
    return tile_bytes(task->ladders) + columns * task->order->years * sizeof(size_t);
}

static const size_t *list_rows(const reduction *order, const slab *samples, size_t *starts)
{
    if (samples->row_starts) {
        return samples->row_starts + (size_t)samples->first_column * order->years;
    }
    size_t *next = starts;
    for (int column = 0; column < samples->pools + order->window - 1; column++) {
        const size_t oldest = slab_row(samples, order->years, column, 0);
        for (int year = 0; year < order->years; year++) {
            *next++ = oldest + year * samples->row_stride;
        }
    }
    return starts;
}

static void reduce(const assignment *task, const slab *samples, const curves *result, void *scratch)
{
    cpu_kernel *kernel = task->isa->kernels[task->order->encoding.type];
    size_t *starts = (size_t *)((char *)scratch + tile_bytes(task->ladders));
    const size_t width = sample_bytes(task->order->encoding.type);
    const size_t stretch = slab_stretch(samples);
    slab listed = {.pools = samples->pools, .row_starts = list_rows(task->order, samples, starts)};
    for (size_t cell = 0; cell < samples->cells; cell += stretch) {
        listed.samples = (const char *)samples->samples + slab_cell(samples, cell) * width;
        listed.cells = size_min(stretch, samples->cells - cell);
        const curves part = {result->values + cell, result->samples + cell, result->stride,
                             result->rows};
        for (int i = 0; i < task->ladders->count; i++) {
            kernel(&task->ladders->ladders[i], &listed, &part, scratch);
        }
    }
}

const backend cpu_backend = {.band_cells = 4096, .worker_bytes = worker_bytes, .reduce = reduce};
