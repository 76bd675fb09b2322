/* moving_average, on vectors. Compiled once for each instruction set, under the name KERNEL. */
#include "backend/cpu/isa.h"
#include "backend/cpu/lanes.h"

/* Enough sums at once to hide the latency of an addition. */
#define SUMS 4
_Static_assert(CELL_ALIGNMENT % (SUMS * REAL_COUNT) == 0, "rows are padded to whole groups");

cpu_smoother KERNEL;

/* Adding 0 changes no sum. */
INLINE reals smooth_pairs(const double *const *rows, int width, size_t cell)
{
    const reals centre = reals_at(rows[width / 2], cell);
    reals sum = reals_of(0);
    reals count = reals_of(0);
    for (int row = 0; row < width; row++) {
        const reals value = reals_at(rows[row], cell);
        const reals opposite = reals_at(rows[width - 1 - row], cell);
        const lane_flags counts = lanes_are_numbers(value, opposite);
        sum = lanes_add_where(counts, sum, value - centre);
        count = lanes_add_where(counts, count, reals_of(1));
    }
    return lanes_where(lanes_are_numbers(centre, centre), centre + sum / count, centre);
}

INLINE void smooth_group(const double *const *rows, int width, size_t first, double *result)
{
    reals centres[SUMS];
    reals sums[SUMS];
    lane_flags is_sea = {0};
    UNROLLED
    for (size_t i = 0; i < SUMS; i++) {
        centres[i] = reals_at(rows[width / 2], first + i * REAL_COUNT);
        sums[i] = reals_of(0);
        is_sea |= lanes_are_numbers(centres[i], centres[i]);
    }
    for (int row = 0, end = any_flag(is_sea) ? width : 0; row < end; row++) {
        UNROLLED
        for (size_t i = 0; i < SUMS; i++) {
            sums[i] += reals_at(rows[row], first + i * REAL_COUNT) - centres[i];
        }
    }
    UNROLLED
    for (size_t i = 0; i < SUMS; i++) {
        const size_t cell = first + i * REAL_COUNT;
        const lane_flags meets_gap =
            lanes_are_numbers(centres[i], centres[i]) & ~lanes_are_numbers(sums[i], sums[i]);
        put_reals(result, cell,
                  any_flag(meets_gap) ? smooth_pairs(rows, width, cell)
                                      : centres[i] + sums[i] / (double)width);
    }
}

void KERNEL(const double *const *rows, int width, size_t cells, double *result)
{
    for (size_t first = 0; first < cells; first += (size_t)SUMS * REAL_COUNT) {
        smooth_group(rows, width, first, result);
    }
}
