/* Rounding to decimals, as R does it. */
#ifndef SEAHEAT_KERNEL_BASELINES_ROUNDING_H
#define SEAHEAT_KERNEL_BASELINES_ROUNDING_H

#include "kernel/reals.h"

/* Of a value between -2^51 and 2^51. */
INLINE reals floor_of(reals value)
{
    const reals nearest = (value + 0x1.8p52) - 0x1.8p52;
    return nearest - where(nearest > value, reals_of(1), reals_of(0));
}

/* To the nearer multiple of 1 / `parts` in double precision, and to the even one on a tie. */
INLINE reals rounded(reals value, double parts)
{
    const reals scaled = product(value, reals_of(parts));
    const reals whole = floor_of(scaled);
    const reals lower = whole / parts;
    const reals upper = -floor_of(-scaled) / parts;
    const reals down = value - lower;
    const reals up = upper - value;
    const reals nearer =
        where((down < up) | ((down == up) & (floor_of(whole / 2) == whole / 2)), lower, upper);
    return where((scaled > -0x1p51) & (scaled < 0x1p51), nearer, value);
}

#endif
