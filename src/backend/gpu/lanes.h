/* Lanes as one thread's register. Threads share no data, so the width of a wave is no matter. */
#ifndef SEAHEAT_BACKEND_GPU_LANES_H
#define SEAHEAT_BACKEND_GPU_LANES_H

#include "backend/gpu/vendor.h"

#define LIST_STEP BLOCK_THREADS
#define NETWORK INLINE
#define HAS_MANY_REGISTERS true
#define THE_OTHER(a, b, larger) lanes_min(a, b)

#ifdef __HIP__
#define BLOCK_THREADS 64
#define keep_in_step() (void)0

/* Given a plain `unroll`, Clang 15 unrolls in part before inlining has made the count known. */
#define UNROLLED _Pragma("clang loop unroll(full)")

/* Makes a kernel read its argument again. Clang would compute all that it can from it before the
 * sweep's loop, and spill scalar registers to keep that. */
template <typename ARGUMENT> INLINE const ARGUMENT *afresh(const ARGUMENT *argument)
{
    int zero = 0;
#ifdef __HIP_DEVICE_COMPILE__
    asm volatile("" : "+s"(zero));
#endif
    return argument + zero;
}
#else
#define UNROLLED _Pragma("unroll")

/* The sweep's loop overflows the instruction cache. Warps that keep in step fetch it only once. */
#define BLOCK_THREADS 128
#define keep_in_step __syncthreads
#define KEPT_SHORT _Pragma("unroll 2")
#define afresh(argument) (argument)
#endif

#if SAMPLE_BITS == 16
#include "backend/gpu/pairs.h"
#else
#include "kernel/curves/scalar.h"
#endif

#if SAMPLE_BITS == 32 || (SAMPLE_BITS == 64 && defined(__HIP__))
#define lanes_max fmax
#define lanes_min fmin
#elif SAMPLE_BITS == 64
/* NVIDIA's cards have no instruction for fmax of doubles, and its care for NaN is wasted here. */
INLINE lanes lanes_where_larger(lanes a, lanes b, lanes if_larger, lanes otherwise)
{
    lanes chosen;
    asm("{ .reg .pred p; setp.gt.f64 p, %1, %2; selp.f64 %0, %3, %4, p; }"
        : "=d"(chosen)
        : "d"(a), "d"(b), "d"(if_larger), "d"(otherwise));
    return chosen;
}

#define lanes_max(a, b) lanes_where_larger(a, b, a, b)
#define lanes_min(a, b) lanes_where_larger(a, b, b, a)
#endif

#endif
