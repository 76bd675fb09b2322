/* Lanes as one SIMD vector of the instruction set that this file is compiled for. */
#ifndef SEAHEAT_BACKEND_CPU_LANES_H
#define SEAHEAT_BACKEND_CPU_LANES_H

#include "backend/algorithm/sample.h"

#if SAMPLE_BITS == 16
typedef int16_t lane_counter;
#define BY_TYPE(int16, float32, float64) int16
#elif SAMPLE_BITS == 32
typedef int32_t lane_counter;
#define BY_TYPE(int16, float32, float64) float32
#else
typedef int64_t lane_counter;
#define BY_TYPE(int16, float32, float64) float64
#endif

#if VECTOR_BYTES == 64
#include <immintrin.h>
typedef BY_TYPE(__m512i, __m512, __m512d) lanes;
#define lanes_max BY_TYPE(_mm512_max_epi16, _mm512_max_ps, _mm512_max_pd)
#define lanes_min BY_TYPE(_mm512_min_epi16, _mm512_min_ps, _mm512_min_pd)
#elif VECTOR_BYTES == 32
#include <immintrin.h>
typedef BY_TYPE(__m256i, __m256, __m256d) lanes;
#define lanes_max BY_TYPE(_mm256_max_epi16, _mm256_max_ps, _mm256_max_pd)
#define lanes_min BY_TYPE(_mm256_min_epi16, _mm256_min_ps, _mm256_min_pd)
#elif defined(__aarch64__)
#include <arm_neon.h>
typedef BY_TYPE(int16x8_t, float32x4_t, float64x2_t) lanes;
#define lanes_max BY_TYPE(vmaxq_s16, vmaxq_f32, vmaxq_f64)
#define lanes_min BY_TYPE(vminq_s16, vminq_f32, vminq_f64)
#else
typedef sample lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef lane_counter lane_bits __attribute__((vector_size(VECTOR_BYTES)));

INLINE lanes lanes_where(lane_bits takes_first, lanes first, lanes second)
{
    return (lanes)(((lane_bits)first & takes_first) | ((lane_bits)second & ~takes_first));
}

#define lanes_max(a, b) lanes_where((lane_bits)((a) > (b)), a, b)
#define lanes_min(a, b) lanes_where((lane_bits)((a) > (b)), b, a)
#endif

/* Intel's cores take the maximum of 512 bits of integers on one port, and logic on two. */
#if VECTOR_BYTES == 64 && SAMPLE_BITS == 16
#define THE_OTHER(a, b, larger) _mm512_ternarylogic_epi32(a, b, larger, 0x96)
#else
#define THE_OTHER(a, b, larger) lanes_min(a, b)
#endif

#define EXCHANGE(a, b)                                                                             \
    do {                                                                                           \
        const lanes exchanged = lanes_max(a, b);                                                   \
        (b) = THE_OTHER(a, b, exchanged);                                                          \
        (a) = exchanged;                                                                           \
    } while (0)

#define LANE_COUNT (VECTOR_BYTES * 8 / SAMPLE_BITS)
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name that is declared.
#define EACH_LANE(lane) _Pragma("omp simd") for (int lane = 0; lane < LANE_COUNT; lane++)
#define LIST_STEP 1
#define NETWORK static __attribute__((noinline))
#define HAS_MANY_REGISTERS false
#define UNROLLED
#define PREFETCH(address) __builtin_prefetch(address, 0, 2)

#endif
