/* For plain loops outside the back ends, which the compiler vectorises. Such a loop is written
 * once, as INLINE, and called both directly and from a function WITH_WIDE_VECTORS. */
#ifndef SEAHEAT_BACKEND_CPU_WIDE_H
#define SEAHEAT_BACKEND_CPU_WIDE_H

#include "backend/cpu/isa.h"
#include "kernel/reals.h"

#ifdef __x86_64__
#define WITH_WIDE_VECTORS static __attribute__((target("avx2")))
#define WITH_WIDEST_VECTORS static __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl")))
#else
#define WITH_WIDE_VECTORS static
#define WITH_WIDEST_VECTORS static
#endif

static inline bool has_wide_vectors(const instruction_set *isa)
{
    return isa->vector_bytes >= 32;
}

static inline bool has_widest_vectors(const instruction_set *isa)
{
    return isa->vector_bytes >= 64;
}

#endif
