#include "backend/cost.h"

#include "backend/cpu/tile.h"

/* Rounded from measurements on a Xeon host with an H200. */
#define CPU_EXCHANGE_SECONDS 1.3e-9
#define UNCACHED_SLOWNESS 4           /* of lists that overflow the second-level cache */
#define TABLE_SLOWNESS 2.5            /* of a network that is read from a table */
#define PACKED_BYTES_PER_SECOND 3.4e9 /* by one thread */
#define GPU_TABLE_EXCHANGE_SECONDS 2e-11

/* A column is sorted, then merged into a prefix and into a suffix. */
static double exchanges_per_column(const sweep *side)
{
    return side->sort.exchanges + 2.0 * side->merge.exchanges;
}

double ladder_effort(const ladder_plan *ladders)
{
    double exchanges = 0;
    for (int i = 0; i < ladders->count; i++) {
        const ladder *side = &ladders->ladders[i];
        const bool is_cached = group_scratch(side) * LINE_BYTES <= MIB;
        exchanges += side->exchanges * (is_cached ? 1 : UNCACHED_SLOWNESS);
    }
    return exchanges * CPU_EXCHANGE_SECONDS;
}

double sweep_effort(const sweep_plan *plan)
{
    double effort = 0;
    for (const sweep *side = plan->sweeps; side < plan->sweeps + plan->count; side++) {
        effort += exchanges_per_column(side) * (side->shape.is_compiled ? 1 : TABLE_SLOWNESS);
    }
    return effort;
}

job_cost estimate_cost(const ladder_plan *ladders, const sweep_plan *plan,
                       const instruction_set *isa, int threads, size_t cells, int pools)
{
    const sweep *any = &plan->sweeps[0];
    const double width = (double)sample_bytes(any->encoding.type);
    const double columns = (double)cells * (pools + any->window - 1);
    const double vectors = columns * width / isa->vector_bytes;
    const double bytes = columns * any->years * width;
    const double on_cores = vectors * ladder_effort(ladders) / threads;
    const double packing = bytes / (threads * PACKED_BYTES_PER_SECOND);
    double on_card = bytes / LINK_BYTES_PER_SECOND;
    for (int i = 0; i < plan->count; i++) {
        const sweep *side = &plan->sweeps[i];
        if (!side->shape.is_compiled) {
            on_card += columns * exchanges_per_column(side) * GPU_TABLE_EXCHANGE_SECONDS;
        }
    }
    const double kept = share_for_host(on_card, packing, on_cores);
    return (job_cost){on_cores, GPU_START_SECONDS + kept * on_cores + (1 - kept) * packing};
}
