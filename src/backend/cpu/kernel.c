/* Compiled once for each instruction set and stored type, under the name KERNEL. */
#include "backend/cpu/group.h"
#include "backend/cpu/isa.h"

cpu_kernel KERNEL;

/* For a group's turn from column `first` on. Groups that share cache lines share out the rows. */
static prefetcher prefetcher_for(const sweeping *call, size_t cell, int first)
{
    const slab *samples = call->samples;
    const ptrdiff_t years = call->side->years;
    if (cell >= samples->cells) {
        return (prefetcher){{samples->samples, samples->row_starts}, 0};
    }
    const ptrdiff_t share = lesser(call->columns - first, TURN_COLUMNS) * years / LINE_GROUPS;
    const ptrdiff_t row = first * years + (ptrdiff_t)(cell / LANE_COUNT % LINE_GROUPS) * share;
    return (prefetcher){{(const sample *)samples->samples + cell, samples->row_starts + row},
                        share};
}

static void sweep_tile(const sweeping *call, size_t first_cell, size_t cells, lanes *scratch)
{
    const ladder *side = call->side;
    const size_t count = divide_up(size_min(cells, call->samples->cells - first_cell), LANE_COUNT);
    group groups[MOST_TILE_LINES * LINE_GROUPS];
    for (size_t i = 0; i < count; i++) {
        start_group(side, first_cell + i * LANE_COUNT, scratch + i * group_scratch(side),
                    &groups[i]);
    }
    for (int first = 0; first < call->columns; first += TURN_COLUMNS) {
        const int end = lesser(first + TURN_COLUMNS, call->columns);
        for (group *self = groups; self < groups + count; self++) {
            prefetcher ahead = end < call->columns ? prefetcher_for(call, self->cell, end)
                                                   : prefetcher_for(call, self->cell + cells, 0);
            advance_group(call, self, end, &ahead);
        }
    }
}

void KERNEL(const ladder *side, const slab *samples, const curves *result, void *scratch)
{
    const sweeping call = {sieve_for(side), side, samples, result,
                           samples->pools + side->window - 1};
    const size_t tile_cells = tile_lines(side) * LINE_BYTES / sizeof(sample);
    for (size_t cell = 0; cell < samples->cells; cell += tile_cells) {
        sweep_tile(&call, cell, tile_cells, scratch);
    }
}
