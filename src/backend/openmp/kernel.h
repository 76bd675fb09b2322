/* The sweep for each stored type, over memory that is resident on an OpenMP device. */
#ifndef SEAHEAT_BACKEND_OPENMP_KERNEL_H
#define SEAHEAT_BACKEND_OPENMP_KERNEL_H

#pragma omp declare target
#include "backend/device/packed.h"
#include "kernel/curves/plan.h"
#pragma omp end declare target

typedef void openmp_kernel(int device, const sweep *side, const slab *samples, const curves *result,
                           void *scratch);

openmp_kernel sweep_openmp_16, sweep_openmp_32, sweep_openmp_64;

#endif
