/* The sweep for each stored type. Any slab in device memory will do, land and all. */
#ifndef SEAHEAT_BACKEND_GPU_KERNEL_H
#define SEAHEAT_BACKEND_GPU_KERNEL_H

#include "backend/gpu/vendor.h"

typedef gpu_status gpu_kernel(gpu_stream stream, const sweep *job, const slab *samples,
                              const curves *result, void *scratch);

gpu_kernel sweep_gpu_16, sweep_gpu_32, sweep_gpu_64;

#endif
