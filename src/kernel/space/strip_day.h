/* What a strip of cells shows on one day, as --daily has it: the stuff of coverage and tracks. */
#ifndef SEAHEAT_KERNEL_SPACE_STRIP_DAY_H
#define SEAHEAT_KERNEL_SPACE_STRIP_DAY_H

#include "kernel/arithmetic.h"
#include "kernel/events/results.h"

typedef struct {
    double anomalies[STRIP_CELLS];      /* 0 where there is no category */
    cell_set at_least[1 + CLASS_COUNT]; /* the cells of each category or a higher, from 0 */
} strip_day;

/* For the cells side by side from that one on, whose lanes it adds to the sets from bit `first` on.
 */
INLINE void describe_lanes(const band *view, const band_day *day, size_t cell, size_t first,
                           double *anomalies, cell_set at_least[1 + CLASS_COUNT])
{
    const cell_set valid = lanes_from(day->present, cell) & lanes_from(day->defined, cell);
    const cell_set inside = lanes_from(day->inside, cell) & valid;
    const day_curves own = curves_from(view, day, cell);
    const reals value =
        unpack(&view->encoding, samples_as_reals(view->encoding.type, day->samples, cell));
    put_reals(anomalies, cell % STRIP_CELLS,
              where(lanes_in(valid), view->sign * value - view->sign * own.mean, reals_of(0)));
    at_least[0] |= valid << first;
    if (inside) {
        const cell_set classed = inside & ~classless_from(view, day, cell);
        const reals level = CLASS_LEVEL(value, own.mean, own.threshold);
        at_least[1] |= inside << first;
        for (int i = 2; i <= CLASS_COUNT; i++) {
            at_least[i] |= (classed & lane_bits(level >= reals_of(i))) << first;
        }
    }
}

#endif
