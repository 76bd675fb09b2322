/* Lanes as one cell of one device thread. */
#ifndef SEAHEAT_BACKEND_OPENMP_LANES_H
#define SEAHEAT_BACKEND_OPENMP_LANES_H

#include "kernel/curves/scalar.h"

#define lanes_max(a, b) ((lanes)((a) > (b) ? (a) : (b)))
#define lanes_min(a, b) ((lanes)((a) > (b) ? (b) : (a)))
#define THE_OTHER(a, b, larger) lanes_min(a, b)

#define LIST_STEP 64
#define NETWORK static __attribute__((noinline))
#define HAS_MANY_REGISTERS false
#define UNROLLED

#endif
