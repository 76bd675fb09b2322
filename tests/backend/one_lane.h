/* The devices' inflater as plain C, on a wave of one lane. */
#ifndef SEAHEAT_TESTS_BACKEND_ONE_LANE_H
#define SEAHEAT_TESTS_BACKEND_ONE_LANE_H

#include "backend/reverse_bits.h"

#define WAVE_LANES 1U
typedef uint32_t lane_set;

#define own_lane() 0U
#define wave_barrier() (void)0
#define wave_vote(condition) ((lane_set)(condition))
#define count_lanes(set) (set)
#define lowest_lane(set) ((uint32_t)__builtin_ctz(set))
#define from_lane(value, lane) (value)
#define ROLLED

#include "kernel/inflate/inflate.h"

#endif
