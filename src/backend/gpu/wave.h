/* The lanes of a wave working together, in a block that is just one wave. All must come to each
 * barrier, vote and from_lane. */
#ifndef SEAHEAT_BACKEND_GPU_WAVE_H
#define SEAHEAT_BACKEND_GPU_WAVE_H

#include "backend/gpu/vendor.h"

#define own_lane() ((uint32_t)threadIdx.x)
#define reverse_bits __brev

#ifdef __HIP__
#define WAVE_LANES ((uint32_t)warpSize)
#define WAVE_SIZE_ATTRIBUTE hipDeviceAttributeWarpSize
#define WAVE_BOUNDS __launch_bounds__(64)
typedef uint64_t lane_set;

#define wave_barrier __syncthreads
#define wave_vote __ballot
#define count_lanes(set) ((uint32_t)__builtin_popcountll(set))
#define lowest_lane(set) ((uint32_t)__builtin_ctzll(set))
/* Unlike a shuffle this gives a scalar register. All lanes must name the same lane. */
#define from_lane(value, lane) ((uint32_t)__builtin_amdgcn_readlane((int)(value), (int)(lane)))
#else
#define WAVE_LANES 32U
#define WAVE_SIZE_ATTRIBUTE cudaDevAttrWarpSize
/* Holds it to 64 registers, with which the 32 blocks that a multiprocessor takes at most all fit.
 */
#define WAVE_BOUNDS __launch_bounds__(1024, 1)
typedef uint32_t lane_set;

#define wave_barrier __syncwarp
#define wave_vote(condition) __ballot_sync(UINT32_MAX, condition)
#define count_lanes(set) ((uint32_t)__popc(set))
#define lowest_lane(set) ((uint32_t)__clz(__brev(set)))
#define from_lane(value, lane) __shfl_sync(UINT32_MAX, value, lane)
#endif

/* For a loop of few turns. */
#define ROLLED _Pragma("unroll 1")

#endif
