/* Lanes as one thread's register: one cell, or two of int16. Threads never cooperate, so the width
 * of a wave does not matter. */
#ifndef SEAHEAT_BACKEND_GPU_LANES_H
#define SEAHEAT_BACKEND_GPU_LANES_H

#include "backend/gpu/vendor.h"

#include "backend/algorithm/sample.h"

#if SAMPLE_BITS == 16 && defined(__HIP__)
typedef int16_t lanes __attribute__((vector_size(4)));
#define lanes_max(a, b) ((a) > (b) ? (a) : (b))
#define lanes_min(a, b) ((a) > (b) ? (b) : (a))
#elif SAMPLE_BITS == 16
typedef uint32_t lanes;
#define lanes_max __vmaxs2
#define lanes_min __vmins2
#elif SAMPLE_BITS == 32
typedef float lanes;
#define lanes_max fmaxf
#define lanes_min fminf
#elif defined(__HIP__)
typedef double lanes;
#define lanes_max fmax
#define lanes_min fmin
#else
/* NVIDIA's cards have no instruction for fmax of doubles, and its care for NaN is wasted here. */
typedef double lanes;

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

#define THE_OTHER(a, b, larger) lanes_min(a, b)

#define BLOCK_THREADS 64

#define LANE_COUNT (SAMPLE_BITS == 16 ? 2 : 1)
#define LIST_STEP BLOCK_THREADS
#define NETWORK INLINE
#define HAS_MANY_REGISTERS true

#ifdef __HIP__
/* Given a plain `unroll`, Clang 15 unrolls in part before inlining has made the count known. */
#define UNROLLED _Pragma("clang loop unroll(full)")

/* Clang would keep a flag for each year in scalar registers, and spill them. */
INLINE int unhoisted(int number)
{
    asm volatile("" : "+v"(number));
    return __builtin_amdgcn_readfirstlane(number);
}

#define UNHOISTED unhoisted
#else
#define UNROLLED _Pragma("unroll")
#define UNHOISTED(number) (number)
#endif

#include "backend/algorithm/scalar.h"

#endif
