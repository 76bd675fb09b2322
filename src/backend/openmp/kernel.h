/* The kernels for each stored type, over memory that is resident on an OpenMP device. */
#ifndef SEAHEAT_BACKEND_OPENMP_KERNEL_H
#define SEAHEAT_BACKEND_OPENMP_KERNEL_H

#pragma omp declare target
#include "backend/device/packed.h"
#include "kernel/baselines/year_steps.h"
#pragma omp end declare target

typedef void openmp_kernel(int device, const sweep *side, const slab *samples, const curves *result,
                           void *scratch);

openmp_kernel sweep_openmp_16, sweep_openmp_32, sweep_openmp_64;

typedef void openmp_yearly_kernel(int device, const yearly_pools *order);
openmp_yearly_kernel sweep_openmp_16_yearly, sweep_openmp_32_yearly, sweep_openmp_64_yearly;

#endif
