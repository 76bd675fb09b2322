/* Doubles side by side: a SIMD vector in the cpu back end's kernels, and one double elsewhere. The
 * arithmetic operators serve both. */
#ifndef SEAHEAT_KERNEL_REALS_H
#define SEAHEAT_KERNEL_REALS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__CUDACC__) || defined(__HIP__)
#define INLINE static __device__ __forceinline__
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#ifdef VECTOR_BYTES
#define REAL_COUNT (VECTOR_BYTES / 8)

#if REAL_COUNT >= 4
#include <immintrin.h>
#endif
typedef double reals __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t real_flags __attribute__((vector_size(VECTOR_BYTES)));

INLINE reals reals_of(double value)
{
    return value - (reals){0};
}

INLINE reals where(real_flags takes_first, reals first, reals second)
{
    return (reals)(((real_flags)first & takes_first) | ((real_flags)second & ~takes_first));
}

INLINE double real_at(reals values, int lane)
{
    return values[lane];
}

INLINE reals reals_at(const double *row, size_t cell)
{
    reals values;
    __builtin_memcpy(&values, row + cell, sizeof values);
    return values;
}

/* True in each lane whose bit is set. */
INLINE real_flags lanes_in(uint64_t bits)
{
    real_flags own_bit;
    for (int lane = 0; lane < REAL_COUNT; lane++) {
        own_bit[lane] = 1 << lane;
    }
    return (own_bit & (int64_t)bits) != 0;
}

/* The other way round. */
INLINE uint64_t lane_bits(real_flags flags)
{
#if defined(__x86_64__) && VECTOR_BYTES == 64
    return _mm512_movepi64_mask((__m512i)flags);
#elif defined(__x86_64__) && VECTOR_BYTES == 32
    return (uint64_t)_mm256_movemask_pd((__m256d)flags);
#else
    return (flags[0] & 1) | (flags[1] & 2);
#endif
}

INLINE reals magnitude(reals values)
{
    return (reals)((real_flags)values & INT64_MAX);
}

INLINE int first_lane(uint64_t bits)
{
    return __builtin_ctzll(bits);
}

/* Of a value from 0 to 2^31. From 2^52 on, doubles have no fraction. */
INLINE reals whole_part(reals value)
{
    const reals nearest = (value + 0x1p52) - 0x1p52;
    return nearest - where(nearest > value, reals_of(1), reals_of(0));
}

#else
#define REAL_COUNT 1
typedef double reals;
typedef int real_flags;

INLINE reals reals_of(double value)
{
    return value;
}

INLINE reals where(real_flags takes_first, reals first, reals second)
{
    return takes_first ? first : second;
}

INLINE double real_at(reals values, int lane)
{
    (void)lane;
    return values;
}

INLINE reals reals_at(const double *row, size_t cell)
{
    return row[cell];
}

INLINE real_flags lanes_in(uint64_t bits)
{
    return (int)(bits & 1);
}

INLINE uint64_t lane_bits(real_flags flags)
{
    return (uint64_t)flags;
}

INLINE reals magnitude(reals values)
{
    return fabs(values);
}

INLINE int first_lane(uint64_t bits)
{
    (void)bits;
    return 0;
}

INLINE reals whole_part(reals value)
{
    return (int32_t)value;
}
#endif

INLINE void put_reals(double *row, size_t cell, reals values)
{
#if REAL_COUNT > 1
    typedef reals unaligned_reals __attribute__((aligned(sizeof(double))));
    *(unaligned_reals *)(row + cell) = values;
#else
    row[cell] = values;
#endif
}

/* True in each lane that is not NaN. */
#define are_numbers(values) ((values) <= (double)INFINITY)

/* Compilers are told not to fuse a product with a sum. NVIDIA's driver cannot be told so about
 * GCC's offloaded code, but it leaves alone what is fused already. */
#if defined(_OPENMP) && !defined(VECTOR_BYTES)
#define product(a, b) __builtin_fma(a, b, -0.0)
#else
#define product(a, b) ((a) * (b))
#endif

#endif
